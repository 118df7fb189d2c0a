"""The tools that the official conformance suite calls."""

import warnings
from typing import Annotated

import anyio
from mcp.server.mcpserver import Audio, Context, Elicit, Image, Resolve, Sample
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CreateMessageResult, EmbeddedResource, SamplingMessage, TextContent, TextResourceContents
from pydantic import BaseModel

from conforming.contracts import Message, Prompt
from wirepact import Result, Server

IMAGE = Image(data=b"png", format="png")
RESOURCE = EmbeddedResource(resource=TextResourceContents(uri="test://note", mime_type="text/plain", text="A note."))


class User(BaseModel):
    username: str
    email: str


def sample(prompt: str) -> Sample:
    return Sample([SamplingMessage(role="user", content=TextContent(text=prompt))], max_tokens=100)


def ask(message: str) -> Elicit[User]:
    return Elicit(message, User)


def make_server(**options):
    server = Server("conforming.contracts", log_level=None, **options)
    server.handler("test_simple_text")(lambda: Result(text="Some text."))
    server.handler("test_image_content")(lambda: IMAGE)
    server.handler("test_audio_content")(lambda: Audio(data=b"wav", format="wav"))
    server.handler("test_embedded_resource")(lambda: RESOURCE)
    server.handler("test_multiple_content_types")(lambda: Result({"parts": 3}, content=[IMAGE, RESOURCE]))

    @server.handler("test_error_handling")
    def fail():
        raise ToolError("This tool always fails.")

    @server.handler("test_tool_with_logging")
    async def log(ctx: Context):
        with warnings.catch_warnings(action="ignore"):
            for step in ("started", "working", "done"):
                await ctx.info(step)
        return "Logged."

    @server.handler("test_tool_with_progress")
    async def progress(ctx: Context):
        for done in (0, 50, 100):
            await ctx.report_progress(done, 100)
            await anyio.sleep(0.05)
        return "Done."

    @server.handler("test_sampling")
    def sampling(args: Prompt, answer: Annotated[CreateMessageResult, Resolve(sample)]):
        return Result(text=f"LLM response: {answer.content.text}")

    @server.handler("test_elicitation")
    def elicitation(args: Message, user: Annotated[User, Resolve(ask)]):
        return user

    return server
