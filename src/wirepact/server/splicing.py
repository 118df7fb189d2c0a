"""Getting checked JSON onto the wire as it is.

The SDK takes a result as Python objects, copies them twice and encodes them. So when nothing of the user's can look
at the result, the SDK is handed small stand-ins, and the transport swaps the checked bytes in after it.
"""

from contextvars import ContextVar
from itertools import count
from secrets import token_hex
from typing import Any
from weakref import WeakValueDictionary

from mcp.server.context import ServerRequestContext
from pydantic_core import to_json
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# No client can put this into a frame, as none ever sees it.
_MARK = token_hex(16).encode()
_SERIALS = count()
_SERIAL_DIGITS = 16
_SCOPE_KEY = "wirepact.outbox"


class Outbox:
    """A transport's offer to splice results, and those that wait for their frames."""

    __slots__ = ("__weakref__", "params", "waiting")

    def __init__(self, params: object = None) -> None:
        self.params = params
        self.waiting: dict[bytes, bytes] = {}

    def hold(self, payload: bytes) -> tuple[Any, str]:
        """Keep the JSON, and give the stand-ins for it and for its text copy."""
        tag = b"%b%0*x" % (_MARK, _SERIAL_DIGITS, next(_SERIALS))
        self.waiting[tag] = payload
        return _stand_ins(tag, payload)

    def spliced(self, frame: bytes) -> bytes:
        """The frame, with the JSON and its text copy in the place of their stand-ins."""
        if not self.waiting or (start := frame.find(_MARK)) < 0:
            return frame
        tag = frame[start : start + len(_MARK) + _SERIAL_DIGITS]
        payload = self.waiting.pop(tag)
        value, text = map(to_json, _stand_ins(tag, payload))
        parts = frame.split(value)
        return payload.join(part.replace(text, to_json(payload)) if text in part else part for part in parts)


def _stand_ins(tag: bytes, payload: bytes) -> tuple[Any, str]:
    value, text = f"{tag.decode()}v", f"{tag.decode()}t"
    # An object for an object, as older revisions tell the two apart.
    return {value: 0} if payload.startswith(b"{") else value, text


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
    # In a session the SDK sends a reply to whichever request last had its id, as when a client gives up and retries.
    sessions: WeakValueDictionary[bytes, Outbox] = WeakValueDictionary()

    async def spliced_app(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] != "POST":
            return await app(scope, receive, send)
        session = next((held for name, held in scope["headers"] if name == b"mcp-session-id"), None)
        outbox = scope[_SCOPE_KEY] = Outbox() if session is None else sessions.setdefault(session, Outbox())
        start: Message | None = None

        async def spliced_send(message: Message) -> None:
            nonlocal start
            if message["type"] == "http.response.start":
                # A stream has no length to mend, and must not be held up.
                if outbox.waiting and any(name == b"content-length" for name, _ in message["headers"]):
                    start = message
                    return
            elif message["type"] == "http.response.body":
                message = {**message, "body": outbox.spliced(message.get("body", b""))}
                if start is not None:
                    await send(_with_length(start, len(message["body"])))
            await send(message)

        return await app(scope, receive, spliced_send)

    return spliced_app


def _with_length(start: Message, length: int) -> Message:
    headers = [(name, b"%d" % length if name == b"content-length" else held) for name, held in start["headers"]]
    return {**start, "headers": headers}
