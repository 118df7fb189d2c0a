"""What the server's tests share: generated projects, an HTTP server on loopback, and a raw stdio client."""

import json
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager

import uvicorn

from support import ROOT
from wirepact.manifest import load_manifest
from wirepact.project.generate import generate

CURRENT, PREVIOUS = "2026-07-28", "2025-11-25"
ENVELOPE = {"io.modelcontextprotocol/protocolVersion": CURRENT, "io.modelcontextprotocol/clientCapabilities": {}}


@contextmanager
def importable(root, package):
    """Let a package below `root` be imported, and forget it afterwards."""
    sys.path.insert(0, str(root))
    try:
        yield root
    finally:
        sys.path[:] = [entry for entry in sys.path if not entry.startswith(str(root))]
        for name in [name for name in sys.modules if name.partition(".")[0] == package]:
            del sys.modules[name]


@contextmanager
def generated_project(name, folder):
    """A copy of tests/server/projects/NAME, generated and importable."""
    root = shutil.copytree(ROOT / "tests/server/projects" / name, folder / name)
    with importable(root, name):
        generate(load_manifest(root))
        yield root


@contextmanager
def over_http(app):
    """The address of an ASGI app, served from a thread."""
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=2))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        finally:
            server.should_exit = True
            thread.join()


def call_request(tool, arguments, request_id=1):
    """The bytes of a call in the current revision. `arguments` may be JSON text already."""
    held = arguments if isinstance(arguments, str) else json.dumps(arguments)
    params = f'{{"name": "{tool}", "arguments": {held}, "_meta": {json.dumps(ENVELOPE)}}}'
    return f'{{"method": "tools/call", "params": {params}, "jsonrpc": "2.0", "id": {request_id}}}'.encode()


def call_headers(tool):
    """The HTTP headers that go with `call_request`."""
    return {
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
        "MCP-Protocol-Version": CURRENT,
        "Mcp-Method": "tools/call",
        "Mcp-Name": tool,
    }


class RawStdio:
    """A server's process, spoken to in bytes."""

    def __init__(self, *arguments, cwd, env=None):
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, *arguments], cwd=cwd, env=env, stdin=-1, stdout=-1, stderr=self._log
        )

    def send(self, line):
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def receive(self):
        return json.loads(self.process.stdout.readline())

    def ask(self, line):
        self.send(line)
        return self.receive()

    def close(self):
        """End its input, and give the rest of its stdout, and its stderr."""
        rest, _ = self.process.communicate(timeout=60)
        with self._log:
            self._log.seek(0)
            return rest, self._log.read().decode()
