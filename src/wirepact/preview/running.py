"""`wirepact dev` from start to end."""

import os
import signal
import socket
from collections.abc import Callable

import anyio
import uvicorn

from wirepact.errors import WirepactError
from wirepact.manifest import Manifest
from wirepact.preview.board import Board
from wirepact.preview.session import Session
from wirepact.preview.web import STATIC, Web
from wirepact.sources.blocking import sole_error


def run_dev(
    manifest: Manifest,
    *,
    port: int,
    on_listening: Callable[[str, str], None],
    progress: Callable[[str], None],
    show: Callable[[str], None],
) -> None:
    """Watch the project and serve the page, until a signal ends it. Port 0 is any free one.

    `on_listening` gets the page's address, and another that leads there once, for a browser's command line.
    """
    if not (STATIC / "index.html").is_file():
        raise WirepactError.of(
            "no-page",
            "wirepact was installed without the page of `wirepact dev`.",
            help="Install it again without WIREPACT_SKIP_PAGE. In a checkout, run `python hatch_build.py`.",
        )

    async def run(listener: socket.socket) -> None:
        session = Session(manifest, Board(manifest.name, progress, show))
        web, origin = Web(session), f"http://127.0.0.1:{listener.getsockname()[1]}"
        # First, since a script may send a signal as soon as it has the address.
        server = _stoppable_server(web)
        on_listening(f"{origin}/{web.token}/", f"{origin}/{web.ticket}")
        await _serve(session, server, listener)

    with _listen(port) as listener:
        try:
            anyio.run(run, listener)
        except* WirepactError as group:
            raise sole_error(group) from None


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        message = f"Cannot listen on port {port}: {os.strerror(error.errno or 0)}."
        raise WirepactError.of("no-port", message, help="Pass another --port, or none for a free one.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _stoppable_server(web: Web) -> uvicorn.Server:
    config = uvicorn.Config(
        web, lifespan="off", ws="none", log_config=None, log_level="error", timeout_graceful_shutdown=3
    )
    server = uvicorn.Server(config)

    def stop(*_: object) -> None:
        server.should_exit = True

    # uvicorn takes two of these while it runs, and then raises them again, when the processes are still to be ended.
    for number in (number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")):
        # `nohup` is obeyed. A shell's background job ignores SIGINT too, but whoever sends it one means it.
        if number.name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, stop)
    return server


async def _serve(session: Session, server: uvicorn.Server, listener: socket.socket) -> None:
    async def serve() -> None:
        with anyio.CancelScope(shield=True):
            await server.serve([listener])

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(serve)
        tasks.start_soon(session.run)
        try:
            while not server.should_exit:
                await anyio.sleep(0.1)
        finally:
            server.should_exit = True
            session.board.close()
            tasks.cancel_scope.cancel()
