"""Reaching a server over its standard input and output.

The SDK's own transport reads a line of any length, keeps the exit code to itself, and leaves a server's children
running when the server exits in good order.
"""

import codecs
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

import anyio
from anyio.streams.buffered import BufferedByteReceiveStream
from anyio.streams.memory import MemoryObjectReceiveStream, MemoryObjectSendStream
from mcp import ConnectionClosedError, MCPError
from mcp.shared.message import SessionMessage
from mcp_types import PARSE_ERROR, ErrorData, JSONRPCError, jsonrpc_message_adapter
from pydantic import ValidationError

from wirepact.sources.client import Link, Trouble
from wirepact.sources.listing import parse_reply
from wirepact.sources.process import Child
from wirepact.sources.request import MAX_BYTES, MAX_BYTES_TEXT, Request, unreadable
from wirepact.sources.secrecy import Mask

_BROKEN_REPLY = ErrorData(code=PARSE_ERROR, message="Its reply is not a JSON-RPC message.")
_CLOSED = (anyio.BrokenResourceError, anyio.ClosedResourceError, anyio.IncompleteRead, OSError)


def stdio_links(command: Sequence[str], request: Request) -> Iterator[Link]:
    """The current revision first. Some older servers exit on its opening request, and are started again."""
    first = _StdioLink(Child(command, request), request, mode="auto")
    yield first
    if first.has_ended:
        yield _StdioLink(Child(command, request), request, mode="legacy")


class _StdioLink:
    def __init__(self, child: Child, request: Request, mode: str) -> None:
        self.mode = mode
        self.has_ended = False
        self._child = child
        self._request = request
        self._stray_line = b""

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Any]:
        deliver, incoming = anyio.create_memory_object_stream[SessionMessage | Exception]()
        outgoing, collect = anyio.create_memory_object_stream[SessionMessage]()
        with deliver, incoming, outgoing, collect:
            async with self._child.running(), anyio.create_task_group() as pumps:
                pumps.start_soon(self._read, deliver)
                pumps.start_soon(self._write, collect)
                yield incoming, outgoing
                pumps.cancel_scope.cancel()

    def explain(self, error: BaseException) -> Trouble | None:
        if isinstance(error, MCPError) and error.error == _BROKEN_REPLY:
            return _BROKEN_REPLY.message, "Its `result` must be an object, or its `error` a `code` and a `message`."
        if not isinstance(error, ConnectionClosedError):
            return None
        return (
            f"The server {self._child.ending()} before it answered.",
            "Run the command by itself: it must keep running, and speak MCP on stdin and stdout.",
        )

    def evidence(self) -> str:
        stray = Mask(self._request).in_text(self._stray_line.decode(errors="replace"))[:200]
        return (f" Its stdout held a line that is not MCP: `{stray}`." if stray else "") + self._child.last_words()

    async def _read(self, deliver: MemoryObjectSendStream[SessionMessage | Exception]) -> None:
        stdout = BufferedByteReceiveStream(self._child.stdout)
        with deliver, suppress(*_CLOSED):
            while True:
                if message := self._message_in(await self._next_line(stdout)):
                    await deliver.send(message)

    async def _next_line(self, stdout: BufferedByteReceiveStream) -> bytes:
        try:
            return (await stdout.receive_until(b"\n", MAX_BYTES)).removeprefix(codecs.BOM_UTF8).strip()
        except anyio.IncompleteRead:
            self.has_ended = True
            raise
        except anyio.DelimiterNotFound:
            message = f"The server sent a message larger than {MAX_BYTES_TEXT}."
            raise unreadable(message, "Make it smaller, or send it in pages.", file=self._request.origin) from None

    def _message_in(self, line: bytes) -> SessionMessage | None:
        """Clients pass over a line of log. But a broken reply is never sent again, so to wait would be to hang."""
        parsed = parse_reply(line, self._request.origin) if line.startswith(b"{") and b'"jsonrpc"' in line else {}
        if "jsonrpc" in parsed:
            with suppress(ValidationError):
                return SessionMessage(jsonrpc_message_adapter.validate_python(parsed, by_name=False))
            if "method" not in parsed and type(parsed.get("id")) in (int, str):
                return SessionMessage(JSONRPCError(jsonrpc="2.0", id=parsed["id"], error=_BROKEN_REPLY))
        self._stray_line = self._stray_line or line
        return None

    async def _write(self, collect: MemoryObjectReceiveStream[SessionMessage]) -> None:
        async for sent in collect:
            # Once the server has gone, the reader says so.
            with suppress(*_CLOSED):
                text = sent.message.model_dump_json(by_alias=True, exclude_unset=True)
                await self._child.stdin.send(f"{text}\n".encode())
