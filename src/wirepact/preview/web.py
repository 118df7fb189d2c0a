"""The HTTP side. It can run tools, so it answers only the page, at an address that holds this run's token."""

import inspect
import json
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from pathlib import Path
from typing import Any

import anyio
from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response, StreamingResponse
from starlette.routing import Route
from starlette.types import Message, Receive, Scope, Send

from wirepact.errors import WirepactError
from wirepact.jsontext import parse_json
from wirepact.preview.actions import Actions
from wirepact.preview.frames import Frames
from wirepact.preview.session import Session

STATIC = Path(__file__).with_name("static")
MAX_REQUEST_BYTES = 64 * 2**20

_LOOPBACK_HOSTS = ("127.0.0.1", "localhost")
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".txt": "text/plain"}
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; frame-src 'self'; "
        "img-src data:; media-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "cache-control": "no-store",
    # The page's address holds the token.
    "referrer-policy": "strict-origin",
    "x-content-type-options": "nosniff",
}


class Web:
    """The ASGI app."""

    def __init__(self, session: Session) -> None:
        self.token = secrets.token_urlsafe(24)
        self.ticket: str | None = secrets.token_urlsafe(24)
        """Leads to the page once. Other users can read a browser's command line, so the token is not put there."""
        self._board = session.board
        self._frames = Frames()
        methods = inspect.getmembers(Actions(session, self._frames), inspect.iscoroutinefunction)
        endpoints = {name.replace("_", "-"): _endpoint(method) for name, method in methods if name[0] != "_"}
        self._page = Starlette(
            routes=[
                Route("/{token}/api/events", self._events),
                *(Route(f"/{{token}}/api/{name}", endpoints[name], methods=["POST"]) for name in endpoints),
                Route("/{token}/{file:path}", _static),
            ]
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await self._app_for(Headers(scope=scope), scope["path"])(scope, receive, send_with_headers)

    def _app_for(self, headers: Headers, path: str) -> Callable[[Scope, Receive, Send], Awaitable[None]]:
        host = headers.get("host", "")
        # Any port, since an editor or SSH may forward it under another number.
        if host.partition(":")[0] not in _LOOPBACK_HOSTS:
            return PlainTextResponse("This is only served as 127.0.0.1 or localhost.", 403)
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("This is only served to its own page.", 403)
        first, _, rest = path.removeprefix("/").partition("/")
        if _is(first, self.token):
            return self._page
        if first == "frame" and (frame := self._frames.take(rest)):
            policy = f"{frame.policy}; frame-ancestors 'self'"
            return HTMLResponse(frame.html.encode(errors="replace"), headers={"content-security-policy": policy})
        if self.ticket and _is(first, self.ticket):
            self.ticket = None
            return RedirectResponse(f"/{self.token}/")
        return PlainTextResponse("Open the address that `wirepact dev` printed. Each run has a new one.", 403)

    async def _events(self, _: Request) -> Response:
        async def events() -> AsyncIterator[str]:
            async for changes in self._board.updates():
                yield f"data: {json.dumps(changes)}\n\n"

        return StreamingResponse(events(), media_type="text/event-stream")


def _is(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


async def _static(request: Request) -> Response:
    name = request.path_params["file"] or "index.html"
    path = next((path for path in STATIC.iterdir() if path.name == name and path.suffix in _TYPES), None)
    # The types are stated, since Windows may have been told that a script is plain text.
    return Response(path.read_bytes(), media_type=_TYPES[path.suffix]) if path else PlainTextResponse("Not found.", 404)


def _endpoint(action: Callable[..., Awaitable[Any]]) -> Callable[[Request], Awaitable[Response]]:
    parameters = inspect.signature(action).parameters

    async def answer(body: bytes) -> Response:
        try:
            given = parse_json(body, "request")
            if not (
                isinstance(given, dict)
                and given.keys() == parameters.keys()
                and all(isinstance(given[name], parameters[name].annotation) for name in given)
            ):
                return PlainTextResponse(f"Send a JSON object of text, with: {', '.join(parameters)}.", 400)
            return Response(json.dumps(await action(**given)), media_type="application/json")
        except WirepactError as error:
            lines = (" ".join(filter(None, [f.place and f"{f.place}:", f.message, f.help])) for f in error.findings)
            return PlainTextResponse("\n".join(lines).encode(errors="replace"), 422)

    async def endpoint(request: Request) -> Response:
        length = request.headers.get("content-length")
        if length is None or int(length) > MAX_REQUEST_BYTES:
            return PlainTextResponse(f"A request states its length, of {MAX_REQUEST_BYTES >> 20} MiB at most.", 413)
        body, response = await request.body(), Response(status_code=204)
        async with anyio.create_task_group() as tasks:

            async def cancel_on_disconnect() -> None:
                await request.receive()
                tasks.cancel_scope.cancel()

            tasks.start_soon(cancel_on_disconnect)
            response = await answer(body)
            tasks.cancel_scope.cancel()
        return response

    return endpoint
