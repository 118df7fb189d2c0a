"""From what a handler returned to the protocol's result."""

from collections.abc import Mapping
from typing import Any

from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.mcpserver import Audio, Image
from mcp.types import CallToolResult, ContentBlock, InputRequiredResult, TextContent
from mcp.types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import RootModel
from pydantic_core import from_json, to_json

from wirepact.contracts.codec import ABSENT, ContractBreach, ToolCodec
from wirepact.result import Result
from wirepact.server.splicing import Outbox

Reply = dict[str, Any]
"""A result in its wire form. Building the SDK's models, only to dump them, would add a tenth to a small call."""

# The SDK leaves out a field that is None, but not one that only encodes as null.
_PRESENT_NULL = RootModel[None](None)
_VALUE = "structuredContent"
_BLOCKS = Image | Audio | ContentBlock


def error_reply(text: str) -> Reply:
    """A tool error, for the model to read."""
    return _reply([_text(text.encode(errors="replace").decode())], is_error=True)


def reply_for(returned: Any, codec: ToolCodec, outbox: Outbox | None) -> Reply:
    """The result to send. Raises ContractBreach when the value is not what the tool promised."""
    if isinstance(returned, Result):
        return _of_result(returned, codec, outbox)
    if isinstance(returned, InputRequiredResult):
        return dumped(returned)
    if isinstance(returned, CallToolResult):
        return _of_sdk_result(returned, codec)
    if codec.output_type is ABSENT:
        if returned is None:
            return _reply([])
        items = returned if isinstance(returned, list | tuple) else [returned]
        if isinstance(returned, str) or any(issubclass(kind, _BLOCKS) for kind in set(map(type, items))):
            blocks = [TextContent(text=item) if isinstance(item, str) else item for item in items]
            return _of_result(Result(content=blocks), codec, outbox)
    value, copy = _value_and_copy(codec.encode(returned), outbox)
    return _reply([copy]) | {_VALUE: value}


def dumped(result: CallToolResult | InputRequiredResult) -> Reply:
    """One of the SDK's models as a reply. What would fail in the transport fails here, for this call alone."""
    reply: Reply = from_json(result.model_dump_json(by_alias=True, exclude_none=True))
    if "structured_content" in result.model_fields_set and not reply["isError"]:
        reply.setdefault(_VALUE, None)
    return reply


def modelled(reply: Reply) -> CallToolResult | InputRequiredResult:
    """A reply as one of the SDK's models."""
    return (CallToolResult if "content" in reply else InputRequiredResult).model_validate(reply, by_name=False)


def _reply(content: list[dict[str, str]], *, is_error: bool = False) -> Reply:
    return {"content": content, "isError": is_error, "resultType": "complete"}


def _text(text: str) -> dict[str, str]:
    return {"type": "text", "text": text}


def _value_and_copy(payload: bytes, outbox: Outbox | None) -> tuple[Any, dict[str, str]]:
    value, text = outbox.hold(payload) if outbox else (from_json(payload), payload.decode())
    return value, _text(text)


def _of_result(result: Result[Any], codec: ToolCodec, outbox: Outbox | None) -> Reply:
    texts = [] if result.text is None else [TextContent(text=result.text)]
    blocks = [_block(block) for block in result.content]
    meta = None if result.meta is None else dict(result.meta)
    reply = dumped(CallToolResult(content=[*texts, *blocks], is_error=result.is_error, _meta=meta))
    if result.structured is None and not result.structured_present:
        return reply
    if result.is_error:
        if not texts:
            reply["content"].insert(0, _text(_error_json(result.structured, codec).decode()))
        return reply
    payload = codec.encode(result.structured)
    reply[_VALUE], copy = _value_and_copy(payload, outbox)
    if not texts or not payload.startswith(b"{"):
        reply["content"].insert(len(texts), copy)
    return reply


def _of_sdk_result(result: CallToolResult, codec: ToolCodec) -> Reply:
    reply = dumped(CallToolResult(content=result.content, is_error=result.is_error, _meta=result.meta))
    if result.structured_content is not None and not result.is_error:
        reply[_VALUE] = from_json(codec.encode(result.structured_content))
    return reply


def _block(block: Any) -> Any:
    if isinstance(block, Image):
        return block.to_image_content()
    return block.to_audio_content() if isinstance(block, Audio) else block


def _error_json(value: Any, codec: ToolCodec) -> bytes:
    try:
        return codec.encode(value)
    except ContractBreach:
        # An error has a shape of its own, which no schema describes.
        return to_json(value, inf_nan_mode="strings")


def for_revision(reply: Reply, output_schema: Mapping[str, Any] | None, revision: str) -> Reply:
    """The reply as the SDK should get it: null kept, and wrapped for a revision that takes only objects."""
    if _VALUE not in reply or reply.get("isError"):
        return reply
    value = reply[_VALUE]
    # The same test by which the SDK wraps the schema in `tools/list`.
    is_object = isinstance(value, dict) if output_schema is None else output_schema.get("type") == "object"
    if not is_object and revision not in MODERN_PROTOCOL_VERSIONS:
        return reply | {_VALUE: {"result": value}}
    return reply | {_VALUE: _PRESENT_NULL} if value is None else reply


async def restore_null(ctx: ServerRequestContext[Any, Any], call_next: CallNext) -> HandlerResult:
    """Middleware for a server whose extensions have layers: the SDK drops a null value from what a layer returns."""
    result = await call_next(ctx)
    if ctx.method != "tools/call" or ctx.protocol_version not in MODERN_PROTOCOL_VERSIONS:
        return result
    if isinstance(result, dict) and not result.get("isError") and _text("null") in result.get("content", ()):
        result.setdefault(_VALUE, None)
    return result
