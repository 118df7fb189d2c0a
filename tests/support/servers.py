"""Servers to read tools from: fakes that misbehave, and real ones on a local port."""

import json
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from support import ROOT, fake_server
from wirepact.errors import WirepactError
from wirepact.sources import read_source

EVERYTHING = ["node", str(ROOT / "node_modules/@modelcontextprotocol/server-everything/dist/index.js")]


def fake(*behaviours):
    """The command of a fake stdio server."""
    return [sys.executable, "-S", fake_server.__file__, *behaviours]


def names(catalog):
    return [tool["name"] for tool in catalog.tools]


def refusal(source, **options):
    """The one finding of a source that cannot be read."""
    with pytest.raises(WirepactError) as caught:
        read_source(source, **options)
    [finding] = caught.value.findings
    assert finding.help
    return finding


def json_reply(message, *behaviours):
    """The status, headers and body with which a fake server answers over HTTP."""
    reply = fake_server.reply_to(message, behaviours)
    return (200, {"Content-Type": "application/json"}, json.dumps(reply).encode()) if reply else (202, {}, b"")


@contextmanager
def fake_http(answer):
    """The address of a server that answers with `answer(request, message)`, and the requests that it has had."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(self)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, headers, content = answer(self, json.loads(body) if body else {"method": "none"})
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_POST

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()


@contextmanager
def listening(start):
    """The address of the process that `start(port)` describes by its command and environment, once it listens."""
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
    command, env = start(port)
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while not _is_open(port):
                assert process.poll() is None, f"{command} exited"
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def _is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
