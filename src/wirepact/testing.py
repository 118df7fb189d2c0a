"""Testing a server without a process or a network. The SDK is imported only once a client is made."""

from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, Any

from wirepact.rules.pytest_maker import root_tools_test

if TYPE_CHECKING:
    from mcp import Client
    from mcp.types import CallToolResult

    from wirepact.server import Server

__all__ = ["call_tool", "connect", "root_tools_test"]


def connect(server: "Server[Any]", **options: Any) -> AbstractAsyncContextManager["Client"]:
    """The SDK's client, connected in this process through the very bytes that stdio would carry.

    `options` are those of `mcp.Client`; `mode="legacy"` speaks the previous protocol revision.
    """
    from wirepact.server.in_process import connected_client

    return connected_client(server, **options)


def call_tool(
    server: "Server[Any]", name: str, arguments: dict[str, Any] | None = None, **options: Any
) -> "CallToolResult":
    """Start the server, call one tool through `connect`, and stop it. For tests that are not async."""
    import anyio

    async def call() -> "CallToolResult":
        async with connect(server, **options) as client:
            return await client.call_tool(name, arguments)

    return anyio.run(call)
