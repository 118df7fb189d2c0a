"""From what a handler returned to the protocol's result."""

from collections.abc import Mapping
from typing import Any

from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.mcpserver import Audio, Image
from mcp.types import CallToolResult, ContentBlock, InputRequiredResult, TextContent
from mcp_types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import RootModel
from pydantic_core import from_json, to_json

from wirepact.contracts.codec import ABSENT, ContractBreach, ToolCodec
from wirepact.result import Result
from wirepact.server.splicing import TEXT_STAND_IN, Outbox

Reply = CallToolResult | InputRequiredResult

# The SDK leaves out a field that is None, but not one that only encodes as null.
_PRESENT_NULL = RootModel[None](None)
_NULL_COPY = {"type": "text", "text": "null"}
_COPY_STAND_IN = TextContent(text=TEXT_STAND_IN)


def error_reply(text: str) -> CallToolResult:
    """A tool error, for the model to read."""
    return CallToolResult(content=[TextContent(text=text.encode(errors="replace").decode())], is_error=True)


def reply_for(returned: Any, codec: ToolCodec, outbox: Outbox | None) -> Reply:
    """The result to send. Raises ContractBreach when the value is not what the tool promised."""
    kind = type(returned)
    if issubclass(kind, Result):
        return _of_result(returned, codec, outbox)
    if kind is InputRequiredResult:
        return returned  # type: ignore[no-any-return]
    if kind is CallToolResult:
        return _of_sdk_result(returned, codec)
    if codec.output_type is ABSENT:
        if returned is None:
            return CallToolResult(content=[])
        if isinstance(returned, Image | Audio | ContentBlock):
            return _of_result(Result(content=[returned]), codec, outbox)
    value, copy = _value_and_copy(codec.encode(returned), outbox)
    return CallToolResult(content=[copy], structured_content=value)


def _value_and_copy(payload: bytes, outbox: Outbox | None) -> tuple[Any, TextContent]:
    if outbox is None:
        return from_json(payload), TextContent(text=payload.decode())
    return outbox.hold(payload), _COPY_STAND_IN


def _of_result(result: Result[Any], codec: ToolCodec, outbox: Outbox | None) -> CallToolResult:
    texts = [] if result.text is None else [TextContent(text=result.text)]
    blocks = [_block(block) for block in result.content]
    meta = None if result.meta is None else dict(result.meta)
    reply = _sendable(CallToolResult(content=[*texts, *blocks], is_error=result.is_error, _meta=meta))
    if result.structured is None and not result.structured_present:
        return reply
    if result.is_error:
        if not texts:
            reply.content.insert(0, TextContent(text=_error_json(result.structured, codec).decode()))
        return reply
    payload = codec.encode(result.structured)
    reply.structured_content, copy = _value_and_copy(payload, outbox)
    if not texts or not payload.startswith(b"{"):
        reply.content.insert(len(texts), copy)
    return reply


def _of_sdk_result(result: CallToolResult, codec: ToolCodec) -> CallToolResult:
    reply = _sendable(CallToolResult(content=result.content, is_error=result.is_error, _meta=result.meta))
    if result.structured_content is not None and not result.is_error:
        reply.structured_content = from_json(codec.encode(result.structured_content))
    return reply


def _block(block: Any) -> Any:
    if isinstance(block, Image):
        return block.to_image_content()
    return block.to_audio_content() if isinstance(block, Audio) else block


def _sendable(reply: CallToolResult) -> CallToolResult:
    """Raises here, where only this call fails, on what would fail in the transport."""
    reply.model_dump_json()
    return reply


def _error_json(value: Any, codec: ToolCodec) -> bytes:
    try:
        return codec.encode(value)
    except ContractBreach:
        # An error has a shape of its own, which no schema describes.
        return to_json(value, inf_nan_mode="strings")


def wire_result(reply: CallToolResult, output_schema: Mapping[str, Any] | None, revision: str) -> dict[str, Any]:
    """The result as the SDK should send it: null kept, and wrapped for a revision that takes only objects."""
    result = reply.model_dump(by_alias=True, mode="json", exclude_none=True, exclude={"structured_content"})
    if reply.is_error or "structured_content" not in reply.model_fields_set:
        return result
    value = reply.structured_content
    # The same test by which the SDK wraps the schema in `tools/list`.
    is_object = isinstance(value, dict) if output_schema is None else output_schema.get("type") == "object"
    if not is_object and revision not in MODERN_PROTOCOL_VERSIONS:
        value = {"result": value}
    result["structuredContent"] = _PRESENT_NULL if value is None else value
    return result


async def restore_null(request: ServerRequestContext[Any, Any], call_next: CallNext) -> HandlerResult:
    """Middleware for a server whose extensions have layers: the SDK drops a null value from what a layer returns."""
    result = await call_next(request)
    may_be_null = request.method == "tools/call" and request.protocol_version in MODERN_PROTOCOL_VERSIONS
    if (
        may_be_null
        and isinstance(result, dict)
        and not result.get("isError")
        and _NULL_COPY in result.get("content", ())
    ):
        result.setdefault("structuredContent", None)
    return result
