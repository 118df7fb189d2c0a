"""Reaching a server over HTTP. The SDK follows a redirect only within one origin, so headers reach no other."""

import re
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import asynccontextmanager
from typing import Any

import httpx2
from mcp import MCPError
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from mcp_types import JSONRPCError, jsonrpc_message_adapter

from wirepact.sources.client import Link, Trouble
from wirepact.sources.request import MAX_BYTES, MAX_BYTES_TEXT, Request, unreadable
from wirepact.sources.secrecy import label_of

_HEADER_NAME = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+")
_HEADER_VALUE = re.compile(r"[\t -~]*")
_CHECK_ADDRESS = "Check the address: most servers answer at /mcp."


def http_links(request: Request) -> Iterator[Link]:
    """Streamable HTTP first, then the HTTP+SSE of 2024-11-05 on the statuses that the protocol names for it."""
    _refuse_unsendable(request)
    streamable = _StreamableLink(request)
    yield streamable
    if streamable.reply is not None and streamable.reply.status_code in (400, 404, 405):
        yield _EventStreamLink(request, streamable.reply)


def _refuse_unsendable(request: Request) -> None:
    """httpx would refuse these too, but would quote them."""
    for name, value in request.headers.items():
        if not _HEADER_NAME.fullmatch(name):
            raise unreadable("A header's name is not valid in HTTP.", 'Write it as "Name: value".')
        if not _HEADER_VALUE.fullmatch(value):
            fix = "Look for a line break or a typographic quote in it."
            raise unreadable(f"The value of the header {name} is not plain ASCII on one line.", fix)
    try:
        url = httpx2.URL(request.text)
        is_valid = url.scheme in ("http", "https") and bool(url.host) and 0 <= (url.port or 0) <= 65535
    except (httpx2.InvalidURL, UnicodeError):
        is_valid = False
    if not is_valid:
        raise unreadable("The address is not valid.", "Write it as http(s)://HOST:PORT/mcp.", file=request.origin)


class _StreamableLink:
    mode = "auto"

    def __init__(self, request: Request, reply: httpx2.Response | None = None) -> None:
        self._request = request
        self.reply = reply
        """The reply to the last POST."""

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Any]:
        async with (
            self._client() as client,
            streamable_http_client(self._request.text, http_client=client, max_sse_event_size=MAX_BYTES) as streams,
        ):
            yield streams

    def explain(self, error: BaseException) -> Trouble | None:
        if isinstance(error, httpx2.ConnectError):
            return f"Cannot connect: {error}.", "Start the server, and check the address and its port."
        if isinstance(error, httpx2.HTTPStatusError) and error.response.status_code in (401, 403):
            return self._trouble_with(error.response)
        if isinstance(error, MCPError | httpx2.HTTPStatusError | httpx2.SSEError) and self.reply is not None:
            return self._trouble_with(self.reply)
        if isinstance(error, httpx2.HTTPError):
            return f"The connection failed: {str(error) or type(error).__name__}", "See the server's log."
        return None

    def evidence(self) -> str:
        return ""

    def _trouble_with(self, reply: httpx2.Response) -> Trouble | None:
        status = f"HTTP {reply.status_code} {httpx2.codes.get_reason_phrase(reply.status_code)}".rstrip()
        content_type = _content_type(reply)
        if reply.status_code in (401, 403):
            cause = "refused the credentials" if self._request.headers else "needs a login"
            fix = 'Send a valid token: --header "Authorization: Bearer TOKEN", or [headers] in the manifest.'
            return f"The server {cause} ({status}).", fix
        if reply.has_redirect_location:
            return (
                f"The server redirects to {label_of(reply.headers['location'])} ({status}), which is not followed.",
                "If that is the server that you mean, give its address. Headers go only to the origin that you name.",
            )
        if reply.is_error:
            body = _json_rpc_in(reply)
            said = f": {body.error.message}" if isinstance(body, JSONRPCError) else "."
            return f"The server answered {status}{said}", _CHECK_ADDRESS if reply.is_client_error else "See its log."
        if content_type not in ("application/json", "text/event-stream") and reply.status_code != 202:
            return f"The address gives {content_type or 'an untyped reply'}, which is not MCP.", _CHECK_ADDRESS
        if content_type == "application/json" and _json_rpc_in(reply) is None:
            return "The address gives something that is not a JSON-RPC reply.", _CHECK_ADDRESS
        return None

    def _client(self, *_: Any, **__: Any) -> httpx2.AsyncClient:
        # No timeout here: the caller's covers the whole exchange.
        return httpx2.AsyncClient(headers=self._request.headers, timeout=None, event_hooks={"response": [self._watch]})

    async def _watch(self, reply: httpx2.Response) -> None:
        if reply.request.method == "POST":
            self.reply = reply
        if reply.is_success and _content_type(reply) == "text/event-stream":
            return
        unbounded = reply.aiter_bytes

        async def bounded(chunk_size: int | None = None) -> AsyncGenerator[bytes, None]:
            size = 0
            async for chunk in unbounded(chunk_size):
                if (size := size + len(chunk)) > MAX_BYTES:
                    message = f"The server sent a reply larger than {MAX_BYTES_TEXT}."
                    raise unreadable(message, "Make it smaller, or send it in pages.", file=self._request.origin)
                yield chunk

        # httpx has no limit of its own, and only here are the bytes counted after they are decompressed.
        reply.aiter_bytes = bounded  # type: ignore[method-assign]


class _EventStreamLink(_StreamableLink):
    mode = "legacy"

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Any]:
        address = self._request.text
        async with sse_client(address, httpx_client_factory=self._client, max_sse_event_size=MAX_BYTES) as streams:
            yield streams

    def explain(self, error: BaseException) -> Trouble | None:
        # An event stream that never names its endpoint: the refusal that led us here says more.
        if isinstance(error, TimeoutError) and self.reply is not None and self.reply.is_error:
            return self._trouble_with(self.reply)
        return super().explain(error)


def _content_type(reply: httpx2.Response) -> str:
    return str(reply.headers.get("content-type", "")).partition(";")[0].strip().lower()


def _json_rpc_in(reply: httpx2.Response) -> object:
    try:
        return jsonrpc_message_adapter.validate_json(reply.content)
    except (httpx2.ResponseNotRead, ValueError):
        return None
