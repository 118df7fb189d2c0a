"""A client of a server in this process, joined to it by the bytes that stdio would carry."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from math import inf
from typing import Any

import anyio
from anyio.streams.memory import MemoryObjectReceiveStream
from mcp import Client

from wirepact.server.calls import ungrouped
from wirepact.server.core import Server
from wirepact.server.lines import LineChannel, ReadBytes


@asynccontextmanager
async def connected_client(server: Server[Any], **options: Any) -> AsyncIterator[Client]:
    """The SDK's client, with the server running for as long as it is open."""
    server.check()
    try:
        async with Client(_transport(server), **options) as client:
            yield client
    except BaseExceptionGroup as group:
        error = ungrouped(group)
        raise error from error.__cause__


@asynccontextmanager
async def _transport(server: Server[Any]) -> AsyncIterator[tuple[LineChannel, LineChannel]]:
    to_server, from_client = anyio.create_memory_object_stream[bytes](inf)
    to_client, from_server = anyio.create_memory_object_stream[bytes](inf)
    stopped = anyio.Event()

    async def serve() -> None:
        try:
            await server.serve_lines(_reader(from_client), to_client.send)
        finally:
            stopped.set()

    with to_server, from_client, to_client, from_server:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(serve)
            channel = LineChannel(_reader(from_server), to_server.send)
            try:
                yield channel, channel
            finally:
                # The end of its input stops the server as a real client would, so that its lifespan ends in order.
                to_server.close()
                await stopped.wait()


def _reader(stream: MemoryObjectReceiveStream[bytes]) -> ReadBytes:
    async def read() -> bytes:
        return await anext(stream, b"")

    return read
