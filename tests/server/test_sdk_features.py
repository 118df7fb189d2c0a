"""What the SDK documents still works, and none of it is bypassed."""

import asyncio
import json
import sqlite3
import threading
from contextlib import asynccontextmanager, closing

import anyio
import httpx2
import pytest
from mcp import Client
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings
from mcp.server.mcpserver import Context, Extension
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.streamable_http import EventStore
from mcp.types import ElicitRequest, ElicitRequestFormParams, ElicitResult, InputRequiredResult
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.routing import Mount

from support.serving import call_headers, call_request, over_http
from wirepact.testing import call_tool, connect

pytestmark = pytest.mark.anyio
both_revisions = pytest.mark.parametrize("mode", ["auto", "legacy"])
PLAIN = {"case": "plain"}


async def agree(context, params):
    return ElicitResult(action="accept", content={"sure": params.message == "Send a?"})


@both_revisions
@pytest.mark.parametrize("transport", ["lines", "http"])
async def test_a_handler_elicits_and_reports_progress(server, mode, transport):
    steps = []

    async def note(progress, total, message):
        steps.append((progress, total))

    with over_http(server.streamable_http_app()) as address:
        options = {"mode": mode, "elicitation_callback": agree}
        async with connect(server, **options) if transport == "lines" else Client(address, **options) as client:
            result = await client.call_tool("confirm", {"ref": "a"}, progress_callback=note)
    assert (result.content[0].text, steps) == ('"a: True"', [(1, 2), (2, 2)])


def test_a_handler_may_ask_for_input_itself(make_server):
    def word(args, ctx: Context) -> str | InputRequiredResult:
        if ctx.input_responses:
            return f"{ctx.request_state} {ctx.input_responses['q'].content['sure']}"
        schema = {"type": "object", "properties": {"sure": {"type": "boolean"}}}
        question = ElicitRequest(params=ElicitRequestFormParams(message="Send a?", requested_schema=schema))
        return InputRequiredResult(input_requests={"q": question}, request_state="asked")

    assert call_tool(make_server({"word": word}), "word", PLAIN, elicitation_callback=agree).structured_content == (
        "asked True"
    )


async def test_resources_prompts_lifespan_and_the_sdks_own_tools(make_server):
    events = []

    @asynccontextmanager
    async def lifespan(server):
        yield "a pool"
        events.append("closed")

    def word(args, ctx: Context) -> str:
        return ctx.request_context.lifespan_context

    server = make_server({"word": word}, lifespan=lifespan)
    server.resource("depot://map", name="map")(lambda: "north")
    server.prompt("hello")(lambda: "Hello.")

    @server.tool()
    def add(a: int) -> int:
        """Add one."""
        return a + 1

    async with connect(server) as client:
        assert (await client.list_tools()).tools[-1].name == "add"
        assert (await client.call_tool("add", {"a": 1})).content[0].text == "2"
        assert (await client.call_tool("word", PLAIN)).structured_content == "a pool"
        assert (await client.read_resource("depot://map")).contents[0].text == "north"
        assert (await client.get_prompt("hello")).messages[0].content.text == "Hello."
    assert events == ["closed"]


async def test_a_handler_publishes_on_the_bus_that_clients_listen_to(make_server):
    async def word(args, ctx: Context) -> str:
        await ctx.notify_tools_changed()
        return ""

    async with connect(make_server({"word": word})) as client, client.listen(tools_list_changed=True) as events:
        await client.call_tool("word", PLAIN)
        with anyio.fail_after(60):
            assert type(await anext(events)).__name__ == "ToolsListChanged"


def test_middleware_sees_and_changes_real_values_whenever_it_is_added(make_server):
    async def redact(request, call_next):
        result = await call_next(request)
        if request.method == "tools/call":
            assert json.loads(result["content"][0]["text"]) == result["structuredContent"] == ["a"]
            result["structuredContent"] = ["redacted"]
        return result

    server = make_server()
    assert call_tool(server, "tags", PLAIN).structured_content == ["a"]
    server.middleware.append(redact)
    assert call_tool(server, "tags", PLAIN).structured_content == ["redacted"]


class Interceptor(Extension):
    identifier = "test.depot/interceptor"

    async def intercept_tool_call(self, params, ctx, call_next):
        result = await call_next(ctx)
        self.seen = result.structured_content
        return result


class Layer(Extension):
    identifier = "test.depot/layer"

    def middleware_layers(self):
        async def watch(request, call_next):
            result = await call_next(request)
            self.seen = result.get("structuredContent", getattr(self, "seen", None))
            return result

        return [watch]


@pytest.mark.parametrize("kind", [Interceptor, Layer])
def test_an_extension_sees_real_values(make_server, kind):
    extension = kind()
    server = make_server(extensions=[extension])
    assert call_tool(server, "tags", PLAIN).structured_content == extension.seen == ["a"]
    assert "structured_content" in call_tool(server, "maybe", {"case": "none"}).model_fields_set


@pytest.mark.parametrize("patched", ["object", "class"])
def test_a_patch_of_call_tool_is_not_bypassed(make_server, monkeypatch, patched):
    async def deny(*_):
        raise ToolError("Denied.")

    server = make_server()
    monkeypatch.setattr(server if patched == "object" else type(server), "call_tool", deny)
    assert call_tool(server, "ping").content[0].text == "Denied."


def test_a_handler_that_calls_another_tool_gets_real_values(make_server):
    async def word(args, ctx: Context) -> str:
        direct = await ctx.mcp_server.call_tool("tags", PLAIN, ctx)
        async with Client(ctx.mcp_server) as client:
            return direct.structured_content[0] + (await client.call_tool("tags", PLAIN)).structured_content[0]

    assert call_tool(make_server({"word": word}), "word", PLAIN).structured_content == "aa"


async def test_a_stored_event_holds_the_real_value(server):
    class Store(EventStore):
        events = ()

        async def store_event(self, stream_id, message):
            self.events += (message,)
            return str(len(self.events))

        async def replay_events_after(self, last_event_id, send_callback):
            return None

    store = Store()
    with over_http(server.streamable_http_app(event_store=store)) as address:
        async with Client(address, mode="legacy", validate_tool_results=False) as client:
            await client.call_tool("tags", PLAIN)
    assert store.events[-1].result["structuredContent"] == {"result": ["a"]}


def test_auth_guards_a_server_mounted_behind_asgi_middleware(make_server):
    class Tokens:
        async def verify_token(self, token):
            return AccessToken(token=token, client_id="test", scopes=[]) if token == "good" else None

    auth = AuthSettings(issuer_url="http://127.0.0.1/issuer", resource_server_url=None)
    server = make_server(auth=auth, token_verifier=Tokens())
    app = Starlette(
        routes=[Mount("/", server.streamable_http_app())],
        middleware=[Middleware(GZipMiddleware, minimum_size=1)],
        lifespan=lambda _: server.session_manager.run(),
    )
    with over_http(app) as address, httpx2.Client(headers=call_headers("ping"), trust_env=False) as client:
        bad, good = (
            client.post(address, content=call_request("ping", {}), headers={"Authorization": f"Bearer {token}"})
            for token in ("bad", "good")
        )
    assert bad.status_code == 401
    assert (good.headers["content-encoding"], good.json()["result"]["structuredContent"]) == ("gzip", "pong")


async def test_a_call_before_the_handshake_is_refused(server):
    lines, replies, answered = (
        [b'{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"ping"}}\n'],
        [],
        anyio.Event(),
    )

    async def read():
        return lines.pop() if lines else await answered.wait() or b""

    async def write(frame):
        replies.append(json.loads(frame))
        answered.set()

    await server.serve_lines(read, write)
    assert "before initialization" in replies[0]["error"]["message"]


async def test_sync_handlers_block_no_other_call(make_server):
    """More of them wait than the 40 threads that the SDK shares between all its tools."""
    gate = threading.Barrier(61, timeout=60)
    server = make_server({"count": lambda args: gate.wait(), "flag": lambda args: gate.wait() >= 0})
    results = []

    async def call(tool):
        results.append(await client.call_tool(tool, PLAIN))

    async with connect(server, validate_tool_results=False) as client, anyio.create_task_group() as tasks:
        for _ in range(60):
            tasks.start_soon(call, "count")
        assert (await client.call_tool("even", {"number": 2})).structured_content == 2
        await call("flag")
    assert [result.is_error for result in results] == [False] * 61


@both_revisions
async def test_cancellation_reaches_an_async_handler(make_server, mode):
    started, cancelled = anyio.Event(), anyio.Event()

    async def word(args):
        started.set()
        try:
            await anyio.sleep_forever()
        finally:
            cancelled.set()

    async with connect(make_server({"word": word}), mode=mode) as client:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(client.call_tool, "word", PLAIN)
            await started.wait()
            tasks.cancel_scope.cancel()
        await cancelled.wait()
        assert (await client.call_tool("ping")).content[0].text == '"pong"'


async def test_only_a_real_cancellation_passes_for_one(make_server):
    async def word(args):
        other = asyncio.ensure_future(anyio.sleep_forever())
        if args.case == "stray":
            other.cancel()
        await other

    server = make_server({"word": word})
    async with connect(server) as client:
        assert (await client.call_tool("word", {"case": "stray"})).is_error
        assert (await client.call_tool("ping")).structured_content == "pong"
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(server.call_tool("word", PLAIN), 0.01)


def test_validators_and_generators_share_a_sync_handlers_thread(make_server):
    def tags(args):
        database = sqlite3.connect(":memory:")  # It refuses every other thread.

        def rows():
            with closing(database):
                yield from next(database.execute("select 'a', 'b'"))

        return rows()

    server = make_server({"tags": tags, "even": lambda args: int(args._validated_in is threading.current_thread())})
    assert call_tool(server, "tags", PLAIN).structured_content == ["a", "b"]
    assert call_tool(server, "even", {"number": 2}).structured_content == 1
