"""JSON-RPC messages, one on each line of a byte stream, as the pair of streams that the SDK reads and writes.

The SDK's own stdio transport moves every line between threads, and has no limit on its size.
"""

import re
from codecs import BOM_UTF8
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Self

from anyio import BrokenResourceError, EndOfStream
from anyio.lowlevel import checkpoint
from mcp.server.transport_security import DEFAULT_MAX_REQUEST_BODY_SIZE
from mcp.shared.message import SessionMessage
from mcp.types import (
    INVALID_REQUEST,
    PARSE_ERROR,
    ErrorData,
    JSONRPCError,
    JSONRPCMessage,
    JSONRPCNotification,
    JSONRPCRequest,
    JSONRPCResponse,
)
from pydantic import ValidationError
from pydantic_core import from_json

from wirepact.server.splicing import Outbox, line_outbox

ReadBytes = Callable[[], Awaitable[bytes]]
WriteBytes = Callable[[bytes], Awaitable[None]]

MAX_REQUEST_BYTES = DEFAULT_MAX_REQUEST_BODY_SIZE
_EDGE_BYTES = 1024
# Clients write the id before or after the params, so it can be read even when they cannot.
_ID = rb'"id"\s*:\s*(-?[1-9]\d{0,18}|0|"[ !#-\[\]-~]*")\s*'
_MEMBER = rb'"(?:jsonrpc|method)"\s*:\s*"[^"\\]*"\s*'
_LEADING_ID = re.compile(rb"\s*\{\s*(?:%b,\s*)*%b[,}]" % (_MEMBER, _ID))
_TRAILING_ID = re.compile(rb",\s*%b(?:,\s*%b)*\}\s*\Z" % (_ID, _MEMBER))


class LineChannel:
    """Both streams of one connection. A line that is no message is answered with an error, and passed over."""

    def __init__(self, read: ReadBytes, write: WriteBytes, *, limit: int | None = None) -> None:
        self._read = read
        self._write = write
        self._limit = limit
        self._lines: deque[bytes] = deque()
        self._partial = bytearray()

    async def receive(self) -> SessionMessage:
        while True:
            line = (await self._next_line()).removeprefix(BOM_UTF8)
            if self._limit and len(line) > self._limit:
                await self._refuse(line, INVALID_REQUEST, f"The request is larger than {self._limit:,} bytes.")
            elif line and not line.isspace():
                try:
                    message = _message(from_json(line))
                except ValidationError:
                    await self._refuse(line, INVALID_REQUEST, "The line is not a JSON-RPC 2.0 message.")
                except ValueError as error:
                    cause = str(error).replace("recursion limit exceeded", "nested too deeply")
                    await self._refuse(line, PARSE_ERROR, f"The line cannot be read as JSON: {cause}.")
                else:
                    line_outbox.set(Outbox(message.params) if type(message) is JSONRPCRequest else None)
                    return SessionMessage(message)

    async def send(self, item: SessionMessage, /) -> None:
        message = item.message
        frame = message.__pydantic_serializer__.to_json(message, by_alias=True, exclude_unset=True) + b"\n"
        if type(message) is not JSONRPCResponse:
            await checkpoint()  # A handler that only reports progress can be cancelled too.
        elif outbox := line_outbox.get():
            frame = outbox.spliced(frame)
        await self._write(frame)

    async def _next_line(self) -> bytes:
        while not self._lines:
            chunk = await self._read()
            if not chunk and not self._partial:
                raise EndOfStream
            *ended, rest = (chunk or b"\n").split(b"\n")
            if ended and self._partial:
                ended[0] = b"".join((self._partial, ended[0]))
                self._partial.clear()
            self._lines += ended
            self._partial += rest
            if self._limit:
                # Of a line past the limit, keep enough to know that it is, and its end for the id.
                del self._partial[self._limit + _EDGE_BYTES : -_EDGE_BYTES]
        return self._lines.popleft()

    async def _refuse(self, line: bytes, code: int, message: str) -> None:
        head, tail = line[:_EDGE_BYTES], line[-_EDGE_BYTES:]
        # The id of the client's answer to a request of ours is not one of the client's own.
        found = b'"method"' in head + tail and (_LEADING_ID.match(head) or _TRAILING_ID.search(tail))
        request_id = from_json(found[1]) if found else None
        reply = JSONRPCError(jsonrpc="2.0", id=request_id, error=ErrorData(code=code, message=message))
        if not found:
            reply.model_fields_set.remove("id")  # The protocol's schema has no null id, unlike JSON-RPC's.
        with suppress(BrokenResourceError):
            await self.send(SessionMessage(reply))

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> SessionMessage:
        try:
            return await self.receive()
        except EndOfStream:
            raise StopAsyncIteration from None

    async def aclose(self) -> None:
        """The bytes are their owner's to close."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()


def _message(parsed: Any) -> JSONRPCMessage:
    if not isinstance(parsed, dict):
        return JSONRPCRequest.model_validate(parsed)
    if "method" not in parsed:
        return (JSONRPCError if "error" in parsed else JSONRPCResponse).model_validate({"id": None} | parsed)
    # Some clients give a notification a null id.
    is_request = "id" in parsed and (parsed["id"] is not None or not str(parsed["method"]).startswith("notifications/"))
    return (JSONRPCRequest if is_request else JSONRPCNotification).model_validate(parsed)
