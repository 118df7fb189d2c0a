"""Showing an App in Chromium under the official `AppBridge`, and a client for the server behind it."""

import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from anyio.from_thread import start_blocking_portal

from support import NODE_BIN, ROOT


@cache
def _host_script():
    bundle = [NODE_BIN / "rolldown", Path(__file__).with_suffix(".js"), "--format", "iife", "--platform", "browser"]
    return subprocess.run(bundle, cwd=ROOT, check=True, capture_output=True, encoding="utf-8").stdout


class AppHost:
    """A page that shows Apps. `call_tool(name, arguments)` answers the calls that they make."""

    def __init__(self, browser, call_tool, **page_options):
        self.calls, self.errors = [], []
        self.page = browser.new_page(**page_options)
        self.page.set_default_timeout(20_000)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        self.page.expose_function("callTool", lambda *call: self.calls.append(call) or call_tool(*call))
        self.page.add_script_tag(content=_host_script())

    def open(self, html, tool=None, **context):
        """Start an App. `tool` is the definition that the host names as the one that ran."""
        context = {"theme": "light", "locale": "en-US", **({"toolInfo": {"tool": tool}} if tool else {}), **context}
        index = self.page.evaluate("([html, context]) => openApp(html, context)", [html, context])
        return ShownApp(self.page, index, self.page.frame_locator("iframe >> nth=" + str(index)))


@dataclass
class ShownApp:
    page: object
    index: int
    frame: object

    def send(self, method, params):
        """Call a method of the App's bridge, such as `sendToolResult`."""
        self.page.evaluate("([i, method, params]) => bridges[i][method](params)", [self.index, method, params])


class BlockingClient:
    """The official client, for tests that cannot be async. Results are as on the wire."""

    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def __getattr__(self, method):
        def call(*arguments):
            result = self._portal.call(getattr(self._client, method), *arguments)
            return result.model_dump(mode="json", by_alias=True, exclude_unset=True)

        return call


@contextmanager
def client_of(command, *arguments, cwd=None, **options):
    """A client of a stdio server."""
    from mcp import Client, StdioServerParameters

    server = StdioServerParameters(command=str(command), args=list(map(str, arguments)), cwd=cwd)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server, **options)) as client:
        yield BlockingClient(portal, client)


def project_client(root, **options):
    """A client of `wirepact serve`."""
    return client_of(sys.executable, "-m", "wirepact", "serve", "--dir", root, **options)
