"""Running a project's server, as `wirepact serve` does."""

import gc
import socket
from collections.abc import Callable, Sequence
from pathlib import Path

from mcp.server.transport_security import TransportSecuritySettings

from wirepact.errors import WirepactError
from wirepact.manifest import load_manifest
from wirepact.server.loading import load_server
from wirepact.server.stdio import claim_stdio

_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
_SHUTDOWN_SECONDS = 5


def serve_stdio(directory: Path | None) -> None:
    """Serve until stdin ends."""
    claim_stdio()  # Before the user's code is imported, as that may print.
    gc.freeze()  # As `run` does, which comes too late for the checks at the start.
    load_server(load_manifest(directory)).run()


def serve_http(
    directory: Path | None, *, host: str, port: int, allowed_hosts: Sequence[str], progress: Callable[[str], None]
) -> None:
    """Serve Streamable HTTP at /mcp until interrupted. Host and Origin are checked whatever the address."""
    import uvicorn

    gc.freeze()
    server = load_server(load_manifest(directory))
    name = f"[{host}]" if ":" in host else host
    hosts = [form for known in (*_LOOPBACK, name, *allowed_hosts) for form in (known, f"{known}:*")]
    origins = [f"{scheme}://{known}" for known in hosts for scheme in ("http", "https")]
    security = TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins)
    app = server.streamable_http_app(transport_security=security)
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, server_header=False, timeout_graceful_shutdown=_SHUTDOWN_SECONDS
    )
    with _listener(host, port) as listener:
        progress(f"Serving {server.name} at http://{name}:{listener.getsockname()[1]}/mcp")
        uvicorn.Server(config).run([listener])


def _listener(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        message = f"Cannot listen on {host}, port {port}: {str(error.strerror).partition(' (while')[0]}."
        raise WirepactError.of("cannot-listen", message, help="Choose another --port or --host.") from None
    # Connections inherit this. Without it each reply waits for the client's delayed acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
