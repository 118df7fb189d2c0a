"""One tool that returns rows, served by wirepact, the SDK and FastMCP; and clients that cost little to run."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from benchmarks.measure import BIN

CURRENT, PREVIOUS = "2026-07-28", "2025-11-25"
_ENVELOPE = {"io.modelcontextprotocol/protocolVersion": CURRENT, "io.modelcontextprotocol/clientCapabilities": {}}
_HELLO = {"protocolVersion": PREVIOUS, "capabilities": {}, "clientInfo": {"name": "benchmark", "version": "1"}}

_MANIFEST = """contracts = "rows.contracts"
server = "with_wirepact:server"
""" + "".join(
    f'[[tools]]\nname = "{name}"\ndescription = "Rows."\ninput = "Query"\noutput = "Page"\n'
    for name in ("rows", "rows_sync")
)
_CONTRACTS = """
from pydantic import BaseModel

class Query(BaseModel):
    count: int
    label: str

class Row(BaseModel):
    id: int
    name: str
    price: float
    in_stock: bool
    tags: list[str]

class Page(BaseModel):
    label: str
    rows: list[Row]
"""
_PAGES = """
from functools import cache
from rows.contracts import Page, Row

@cache
def _rows(count):
    return [Row(id=n, name=f"Item {n}", price=n / 4, in_stock=n % 2 == 0, tags=["a", "b"]) for n in range(count)]

def page(count, label):
    return Page.model_construct(label=label, rows=_rows(count))
"""
_SERVER = """
import sys
from rows import page
from rows.contracts import Page, Query
{make}

@server.{register}("rows")
async def rows({parameters}) -> Page:
    "Rows."
    return page({arguments})

@server.{register}("rows_sync")
def rows_sync({parameters}) -> Page:
    "Rows."
    return page({arguments})

if __name__ == "__main__":
    server.run(*(["streamable-http"] if sys.argv[1:] else []), **dict(port=int(sys.argv[1])) if sys.argv[1:] else {{}})
"""
_FLAT = {"register": "tool", "parameters": "count: int, label: str", "arguments": "count, label"}
_SERVERS = {
    "wirepact": {
        "make": 'from wirepact import Server\nserver = Server("rows.contracts", log_level="WARNING")',
        "register": "handler",
        "parameters": "args: Query",
        "arguments": "args.count, args.label",
    },
    "SDK": {"make": 'from mcp.server import MCPServer\nserver = MCPServer("rows", log_level="WARNING")', **_FLAT},
    "FastMCP": {"make": 'from fastmcp import FastMCP\nserver = FastMCP("rows")', **_FLAT},
}
# FastMCP would otherwise look for a newer version of itself, print a banner and log each request.
_QUIET = {"FASTMCP_CHECK_FOR_UPDATES": "off", "FASTMCP_SHOW_SERVER_BANNER": "false", "FASTMCP_LOG_LEVEL": "WARNING"}


def write_project(root: Path) -> None:
    """A checkout with all three servers."""
    files = {"wirepact.toml": _MANIFEST, "rows/__init__.py": _PAGES, "rows/contracts/__init__.py": _CONTRACTS}
    files |= {f"with_{name.lower()}.py": _SERVER.format(**parts) for name, parts in _SERVERS.items()}
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    subprocess.run([BIN / "wirepact", "generate"], cwd=root, check=True, capture_output=True)


def command_of(server: str) -> list[str]:
    return [sys.executable, f"with_{server.lower()}.py"]


@contextmanager
def running(server: str, root: Path, *, http: bool) -> Iterator[tuple["subprocess.Popen[bytes]", int]]:
    """The server's process, and its port on loopback."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"} | _QUIET
    command = command_of(server) + [str(port)] * http
    with subprocess.Popen(command, cwd=root, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            while http and not _listens(port):
                assert process.poll() is None, f"{server} ended"
                time.sleep(0.1)
            yield process, port
        finally:
            process.kill()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Caller:
    """Calls a tool over stdio, or over one HTTP connection when given a port."""

    def __init__(self, process: "subprocess.Popen[bytes]", port: int | None, revision: str) -> None:
        self._process, self._revision = process, revision
        self._http = HTTPConnection("127.0.0.1", port, timeout=120) if port else None
        self._headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
        self.last_id = 0
        if revision == PREVIOUS:
            self._exchange({"id": 0, "method": "initialize", "params": _HELLO})
            self._exchange({"method": "notifications/initialized"})
        self._headers["MCP-Protocol-Version"] = revision

    def call(self, tool: str, arguments: dict[str, Any]) -> bytes:
        """The JSON of the reply."""
        self.last_id += 1
        params = {"name": tool, "arguments": arguments} | ({"_meta": _ENVELOPE} if self._revision == CURRENT else {})
        self._headers |= {"Mcp-Method": "tools/call", "Mcp-Name": tool}
        return self._exchange({"id": self.last_id, "method": "tools/call", "params": params})

    def _exchange(self, message: dict[str, Any]) -> bytes:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        if self._http is None:
            assert self._process.stdin and self._process.stdout
            self._process.stdin.write(body + b"\n")
            self._process.stdin.flush()
            return self._process.stdout.readline() if "id" in message else b""
        try:
            self._http.request("POST", "/mcp", body, self._headers)
            response = self._http.getresponse()
        except ConnectionError:  # The server closes a connection that has been idle.
            self._http.close()
            self._http.request("POST", "/mcp", body, self._headers)
            response = self._http.getresponse()
        if session := response.getheader("Mcp-Session-Id"):
            self._headers["Mcp-Session-Id"] = session
        content = response.read()
        return content[content.find(b"{") : content.rfind(b"}") + 1]
