"""Calling one of a project's tools, as `wirepact call` does."""

import sys
from contextlib import AbstractAsyncContextManager, redirect_stdout
from typing import Any

import anyio
from mcp import Client, MCPError
from mcp.types import CallToolResult

from wirepact.errors import WirepactError
from wirepact.jsontext import parse_json
from wirepact.manifest import Manifest
from wirepact.server.in_process import connected_client
from wirepact.server.loading import load_server
from wirepact.text import nearest


def parse_arguments(content: bytes) -> dict[str, Any]:
    """A tool's arguments, from their JSON."""
    arguments = parse_json(content, "arguments")
    if not isinstance(arguments, dict):
        fix = """Name each one, as in '{"name": "Ada"}'."""
        raise WirepactError.of("invalid-arguments", "The arguments are not a JSON object.", help=fix)
    return arguments


def call_project_tool(manifest: Manifest, name: str, arguments: dict[str, Any]) -> CallToolResult:
    """Start the project's server, or reach the one that it adopts, and call one tool."""
    with redirect_stdout(sys.stderr):
        outcome = anyio.run(_call, _client(manifest), name, arguments)
    if isinstance(outcome, WirepactError):
        raise outcome
    return outcome


def _client(manifest: Manifest) -> AbstractAsyncContextManager[Client]:
    # The result is shown as it came. Judging it is the work of `wirepact test`.
    if manifest.source is None:
        server = load_server(manifest)
        server.settings.debug = True  # The log goes to whoever typed the arguments.
        return connected_client(server, validate_tool_results=False)
    from wirepact.sources import connect_adopted

    return connect_adopted(manifest, validate_tool_results=False)


async def _call(
    connection: AbstractAsyncContextManager[Client], name: str, arguments: dict[str, Any]
) -> CallToolResult | WirepactError:
    async with connection as client:
        try:
            return await client.call_tool(name, arguments)
        except MCPError as error:
            names = [tool.name for tool in (await client.list_tools()).tools]
            if name in names:
                fix = "A tool that asks the user or the model a question needs a host: try `wirepact dev`."
                return WirepactError.of("call-failed", f"The server refused the call: {error.message}", help=fix)
            near = nearest(name, names)
            fix = f"Did you mean {near!r}?" if near else f"The tools are: {', '.join(names[:20])}."
            return WirepactError.of("unknown-tool", f"The server has no tool {name!r}.", help=fix)
