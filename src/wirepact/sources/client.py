"""The SDK's client, connected in bounded time, with each failure put in plain words."""

import logging
import math
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from textwrap import shorten
from typing import Any, Protocol

import anyio
from mcp import Client, MCPError
from mcp.client import Transport
from mcp_types import METHOD_NOT_FOUND
from pydantic import ValidationError

from wirepact.catalog import Catalog
from wirepact.errors import WirepactError
from wirepact.sources.blocking import run_blocking, sole_error
from wirepact.sources.listing import Listing
from wirepact.sources.request import Request, unreadable
from wirepact.sources.secrecy import Mask
from wirepact.text import format_path

Trouble = tuple[str, str]
"""The cause and the fix."""

_GOODBYE_SECONDS = 2

# With no handler, the SDK's log would reach the terminal: tracebacks, and a server's text unescaped.
for _logger in ("mcp", "client"):
    logging.getLogger(_logger).addHandler(logging.NullHandler())


class Link(Protocol):
    """One attempt to reach a server. A kind of source yields these in turn, for as long as another may help."""

    mode: str
    """How the SDK's client agrees on a protocol revision."""

    def open(self) -> Transport:
        """The streams to the server."""

    def explain(self, error: BaseException) -> Trouble | None:
        """What went wrong, where this link knows better than the error says."""

    def evidence(self) -> str:
        """What else the server said, to follow the cause; or nothing."""


def read_server(links: Iterable[Link], request: Request) -> Catalog:
    """The catalog of a running server. The request's timeout covers all of it."""

    async def read() -> list[Any]:
        listing = Listing(request.origin)
        deadline = anyio.current_time() + request.timeout
        async with connected(links, request, deadline=deadline, middleware=[listing.intercept]) as client:
            return await listing.tools(client.session)

    return Catalog(Mask(request).in_definitions(run_blocking(read)), origin=request.origin)


@asynccontextmanager
async def connected(
    links: Iterable[Link], request: Request, *, deadline: float = math.inf, **options: Any
) -> AsyncIterator[Client]:
    """A client on the first link that works. Connecting takes at most the timeout, and its use ends at `deadline`."""
    connect_by = anyio.current_time() + request.timeout
    for link in links:
        is_connected = is_finished = False
        failure: BaseException = TimeoutError()
        keywords: dict[str, Any] = {"mode": link.mode, **options}
        try:
            with anyio.CancelScope(deadline=connect_by) as scope:
                async with Client(link.open(), **keywords) as client:
                    is_connected, scope.deadline = True, deadline
                    yield client
                    is_finished, scope.deadline = True, anyio.current_time() + _GOODBYE_SECONDS
        except Exception as error:
            failure = sole_error(error)
        if is_finished:
            return
        if is_connected or isinstance(failure, TimeoutError | WirepactError):
            break

    trouble = link.explain(failure)
    is_callers_own = is_connected and not (trouble or scope.cancelled_caught or isinstance(failure, MCPError))
    if is_callers_own or isinstance(failure, WirepactError):
        raise failure
    cause, fix = trouble or _trouble(failure, request, is_connected=is_connected)
    cause = shorten(Mask(request).in_text(cause), 600, placeholder="...")
    raise unreadable(cause + link.evidence(), fix, file=request.origin)


def _trouble(error: BaseException, request: Request, *, is_connected: bool) -> Trouble:
    if isinstance(error, TimeoutError):
        return (
            f"The server did not {'list all its tools' if is_connected else 'answer'} within {request.timeout:g} s.",
            "Check that it speaks MCP. If it is slow, raise --timeout (before any `--`) or the manifest's `timeout`.",
        )
    if isinstance(error, MCPError) and is_connected and error.code == METHOD_NOT_FOUND:
        return "The server offers no tools: it does not know tools/list.", "Check that this is the right server."
    if isinstance(error, MCPError):
        return f"The server answered with error {error.code}: {error.message}", "See the server's log."
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return (
            f"The server's reply breaks the protocol at `{format_path(first['loc'])}`: {first['msg']}.",
            "Mend the server's reply to `initialize`.",
        )
    return f"Cannot talk to the server: {str(error) or type(error).__name__}", "Check that it is an MCP server."
