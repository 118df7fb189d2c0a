"""The process that imports `module:name`: `python -m wirepact.sources.python_host list|serve REFERENCE`."""

import json
import os
import sys
from collections.abc import Mapping, ValuesView
from dataclasses import asdict
from typing import Any

from wirepact.errors import WirepactError
from wirepact.jsontext import parse_json
from wirepact.sources.request import unreadable
from wirepact.usercode import import_user_object, users_line


def print_tools(reference: str) -> None:
    """Print one line of JSON: the `document` that holds the tools, or the `findings` that say why there is none."""
    with os.fdopen(os.dup(1), "w") as answers:
        # Whatever the user's code prints is log, and a server that it starts on stdio finds nobody there.
        os.dup2(2, 1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        try:
            answer = {"document": _document_of(import_user_object(reference), reference)}
        except WirepactError as error:
            answer = {"findings": [asdict(finding) for finding in error.findings]}
        print(json.dumps(answer), file=answers)


def serve(reference: str) -> None:
    """Run the server on stdio."""
    server: Any = import_user_object(reference)
    if _is_a(server, "fastmcp", "FastMCP"):
        server.run("stdio", show_banner=False)
    elif _is_a(server, "mcp.server.mcpserver", "MCPServer"):
        server.run("stdio")
    elif _is_a(server, "mcp.server", "Server"):
        import anyio

        anyio.run(_serve_low_level, server)
    else:
        raise unreadable(f"`{reference}` is not a server.", "Name an SDK, FastMCP or wirepact server.")


async def _serve_low_level(server: Any) -> None:
    from mcp import stdio_server

    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())


def _is_a(value: object, module: str, name: str) -> bool:
    """`isinstance`, without importing a library that the user's code has not."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name, ()))


def _document_of(found: Any, reference: str) -> Any:
    servers = (("fastmcp", "FastMCP"), ("mcp.server.mcpserver", "MCPServer"), ("mcp.server", "Server"))
    if any(_is_a(found, *kind) for kind in servers):
        return _tools_of_server(found, reference)
    if not (isinstance(found, list | tuple | Mapping | ValuesView) or hasattr(found, "model_dump")):
        fix = "Name an SDK, FastMCP or wirepact server, or a list of tool definitions."
        if callable(found):
            fix = "wirepact does not call it. If it makes the server, assign its result to a name, and give that."
        raise unreadable(f"It is a {type(found).__name__}: neither a server nor tool definitions.", fix)
    try:
        text = json.dumps(found, default=_as_json, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise unreadable(f"The definitions are not JSON: {error}.", "Use only values that JSON can carry.") from None
    return parse_json(text.encode(), reference)


def _as_json(value: Any) -> Any:
    if hasattr(value, "to_mcp_tool"):
        return value.to_mcp_tool()
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", by_alias=True, exclude_none=True)
    if isinstance(value, Mapping | ValuesView):
        return dict(value) if isinstance(value, Mapping) else list(value)
    raise TypeError(f"they hold a {type(value).__name__}")


def _tools_of_server(server: Any, reference: str) -> list[Any]:
    import anyio

    from wirepact.sources.blocking import sole_error

    try:
        return anyio.run(_ask, server, reference)
    except Exception as group:
        error = sole_error(group)
        if isinstance(error, WirepactError):
            raise error from None
        error = error.__cause__ or error
        file, line = users_line(error)
        raise WirepactError.of(
            "unreadable-source",
            f"Listing the tools raised {type(error).__name__}: {str(error)[:1000]}",
            help="Mend the server: wirepact starts it, with its lifespan, and asks as a client does.",
            file=file,
            line=line,
        ) from None


async def _ask(server: Any, reference: str) -> list[Any]:
    """Through a client, so that the server's middleware and transforms have their say."""
    from mcp import Client

    from wirepact.sources.listing import Listing

    listing = Listing(reference)
    if _is_a(server, "fastmcp", "FastMCP"):
        from fastmcp.client.transports import FastMCPTransport

        options: Any = {"middleware": [listing.intercept]}
        async with FastMCPTransport(server).connect_session(**options) as session:
            await session.discover()
            return await listing.tools(session)
    async with Client(server, middleware=[listing.intercept], raise_exceptions=True) as client:
        return await listing.tools(client.session)


if __name__ == "__main__":
    _, verb, reference = sys.argv
    # Code that parses its command line on import must not find ours.
    del sys.argv[1:]
    try:
        {"list": print_tools, "serve": serve}[verb](reference)
    except WirepactError as error:
        sys.exit(str(error))
