"""Getting checked JSON onto the wire as it is.

The SDK takes a result as Python objects, copies them twice and encodes them. So when nothing of the user's can look
at the result, the SDK is handed small stand-ins, and the transport swaps the checked bytes in after it.
"""

from contextvars import ContextVar
from secrets import token_hex
from typing import Any

from mcp.server.context import ServerRequestContext
from pydantic_core import to_json
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# No client can put these into a frame, as none ever sees them.
_MARK = token_hex(16)
TEXT_STAND_IN, _VALUE_STAND_IN = f"{_MARK}t", f"{_MARK}v"
_SCOPE_KEY = "wirepact.outbox"


class Outbox:
    """A transport's offer to splice one request's result."""

    __slots__ = ("params", "payload")

    def __init__(self, params: object = None) -> None:
        self.params = params
        self.payload: bytes | None = None

    def hold(self, payload: bytes) -> Any:
        """Keep the JSON, and give its stand-in: an object for an object, as older revisions tell the two apart."""
        self.payload = payload
        return {_VALUE_STAND_IN: 0} if payload.startswith(b"{") else _VALUE_STAND_IN

    def spliced(self, frame: bytes) -> bytes:
        """The frame, with the JSON and its text copy in the place of their stand-ins."""
        payload = self.payload
        if payload is None:
            return frame
        before, found, after = frame.partition(_OBJECT if payload.startswith(b"{") else _OTHER)
        if not found:
            return frame
        self.payload = None
        if _TEXT in before:
            head, _, tail = before.partition(_TEXT)
            return b"".join((head, to_json(payload), tail, payload, after))
        return b"".join((before, payload, after.replace(_TEXT, to_json(payload)) if _TEXT in after else after))


_TEXT, _OTHER, _OBJECT = to_json(TEXT_STAND_IN), to_json(_VALUE_STAND_IN), to_json({_VALUE_STAND_IN: 0})

line_outbox: ContextVar[Outbox | None] = ContextVar("line_outbox", default=None)
"""Set by a line transport for each request, whose task both runs the handler and writes the reply."""


def outbox_of(request: ServerRequestContext[Any, Any]) -> Outbox | None:
    """The outbox that the request's own transport offers, if any."""
    outbox: Outbox | None
    if request.request is not None:
        outbox = getattr(request.request, "scope", {}).get(_SCOPE_KEY)
        return outbox
    # A request that a handler makes in this process inherits the variable, but must get real values.
    outbox = line_outbox.get()
    return outbox if outbox and outbox.params is request.params else None


def splicing(app: ASGIApp) -> ASGIApp:
    """The SDK's HTTP transport, offering an outbox to each request."""

    async def spliced_app(scope: Scope, receive: Receive, send: Send) -> None:
        outbox = scope[_SCOPE_KEY] = Outbox()
        start: Message | None = None

        async def spliced_send(message: Message) -> None:
            nonlocal start
            if outbox.payload is not None:
                if message["type"] == "http.response.start":
                    # A stream has no length to mend, and must not be held up.
                    if any(name == b"content-length" for name, _ in message["headers"]):
                        start = message
                        return
                elif message["type"] == "http.response.body":
                    message = {**message, "body": outbox.spliced(message.get("body", b""))}
                    if start is not None:
                        await send(_with_length(start, len(message["body"])))
            await send(message)

        await app(scope, receive, spliced_send)

    return spliced_app


def _with_length(start: Message, length: int) -> Message:
    headers = [(name, b"%d" % length if name == b"content-length" else held) for name, held in start["headers"]]
    return {**start, "headers": headers}
