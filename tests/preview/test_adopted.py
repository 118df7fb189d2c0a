"""One run of `dev` on a plain SDK server, whose App asks for more than it may have."""

import json
import sys

import pytest
from playwright.sync_api import expect

from support import write_files
from support.dev import Dev, fetch

SERVER = """
    import subprocess
    import sys
    from pathlib import Path

    import anyio
    from mcp.server import MCPServer
    from mcp.server.apps import Apps

    apps = Apps()
    apps.add_html_resource("ui://probe/app.html", Path("app.html").read_text())
    helper = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(999)"], stdout=subprocess.DEVNULL)

    @apps.tool(resource_uri="ui://probe/app.html")
    def add(left: int, right: int) -> int:
        "Add two numbers."
        return left + right

    @apps.tool(resource_uri="ui://probe/app.html", visibility=["model", "model"])
    def hidden(text: str) -> str:
        "Not for Apps."
        return text

    server = MCPServer("sums", extensions=[apps])

    @server.tool()
    async def wait(seconds: int) -> str:
        "Take a while."
        try:
            print("waiting", file=sys.stderr)
            await anyio.sleep(seconds)
        finally:
            print("\\x1b[31mgave up", file=sys.stderr)
        return "done"

    server.run()
"""
APP = """
    <!doctype html>
    <p id="result"></p><p id="reply"></p>
    <script>
      const send = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
      addEventListener("message", ({ data }) => {
        if (data.id === 1) send({ method: "ui/notifications/initialized" });
        if (data.id === 2) reply.textContent = JSON.stringify(data.error ?? data.result.structuredContent);
        if (data.method?.endsWith("tool-result")) result.textContent = data.params.structuredContent?.result;
        if (data.method === "ui/resource-teardown") reply.textContent = "told of its end";
      });
      const params = { appInfo: { name: "probe", version: "1" }, appCapabilities: {}, protocolVersion: "2026-01-26" };
      send({ id: 1, method: "ui/initialize", params });
      window.callTool = (name, given) => send({ id: 2, method: "tools/call", params: { name, arguments: given } });
    </script>
"""


@pytest.fixture(scope="module")
def dev(tmp_path_factory):
    manifest = f'source = {json.dumps([sys.executable, "server.py"])}\nout = "contracts"'
    opener = '#!/bin/sh\necho "Opened $1" >&2\n'
    files = {"wirepact.toml": manifest, "server.py": SERVER, "app.html": APP, "opener": opener}
    root = write_files(tmp_path_factory.mktemp("adopted"), files)
    (root / "opener").chmod(0o755)
    with Dev(root, "--port", "0", env={"BROWSER": str(root / "opener")}) as dev:
        assert dev.state["errors"] == {}, dev.terminal
        yield dev
        assert dev.stop() == []
    assert "wirepact/preview" not in dev.terminal


@pytest.fixture
def app(page):
    page.get_by_label("left").fill("2")
    page.get_by_label("right").fill("3")
    page.get_by_role("button", name="Call").click()
    expect(page.frame_locator("iframe").locator("#result")).to_have_text("5")
    return page.main_frame.child_frames[0]


def test_the_browser_is_opened_by_an_address_that_works_once(dev):
    opened = dev.until_printed(r"Opened (\S+)\n")[1]
    assert not opened.startswith(dev.address.rstrip("/"))
    status, _, text = fetch(opened)
    assert (status, text) == (200, fetch(dev.address)[2])
    assert fetch(opened)[0] == 403


def test_the_apps_frame_cannot_reach_dev(page, app, dev):
    token = dev.address.split("/")[-2]
    assert token not in app.evaluate("JSON.stringify([location, document.referrer, document.baseURI, name])")
    assert app.evaluate("origin") == "null"
    assert app.evaluate("() => { try { return parent.location.href } catch (error) { return error.name } }") == (
        "SecurityError"
    )
    # Even if it knew the token.
    assert app.evaluate("(url) => fetch(url).then(() => 'reached', () => 'blocked')", dev.address) == "blocked"
    expect(page.locator(".messages")).to_contain_text("connect-src blocked")
    assert fetch(app.url)[0] == 403


def test_an_app_writes_only_with_the_users_leave(page, app):
    app.evaluate("callTool('hidden', {text: 'a'})")
    expect(app.locator("#reply")).to_contain_text("No tool hidden is open to Apps")
    for button, reply in [("Refuse", "The user refused"), ("Allow", '{"result":42}')]:
        app.evaluate("callTool('add', {left: 40, right: 2})")
        page.get_by_role("button", name=button).click()
        expect(app.locator("#reply")).to_contain_text(reply)


def test_an_app_gets_errors_too_and_is_told_of_its_end(page, app):
    page.get_by_text("JSON", exact=True).click()
    page.get_by_label("Arguments as JSON").fill("[]")
    page.get_by_role("button", name="Call").click()
    expect(app.locator("#reply")).to_have_text("told of its end")

    expect(page.locator(".summary")).to_contain_text("Arguments are a JSON object")
    page.get_by_label("Arguments as JSON").fill("")
    page.get_by_role("button", name="Call").click()
    expect(page.locator(".summary")).to_contain_text("Tool error")
    expect(page.frame_locator("iframe").locator("#result")).to_be_empty()
    expect(page.locator(".messages")).to_contain_text("tool-result")


def test_a_large_integer_is_not_rounded_on_its_way_to_a_fixture(page, dev):
    page.get_by_text("JSON", exact=True).click()
    page.get_by_label("Arguments as JSON").fill(f'{{"left": {2**53}, "right": 1}}')
    page.get_by_role("button", name="Call").click()
    page.get_by_label("Fixture name").fill("../large")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("button", name="../large")).to_be_visible()
    [saved] = (dev.root / "fixtures/add").iterdir()
    assert json.loads(saved.read_text()) == {
        "arguments": {"left": 2**53, "right": 1},
        "result": {"result": 2**53 + 1},
        "run": False,
    }


def test_cancelling_reaches_the_handler_and_its_log_stays_text(page, dev):
    page.get_by_role("link", name="wait").click()
    page.get_by_label("seconds").fill("999")
    page.get_by_role("button", name="Call").click()
    dev.until_printed("waiting")
    page.get_by_role("button", name="Cancel").click()
    dev.until_printed("gave up")
    expect(page.locator(".summary")).to_have_text("Cancelled.")
    assert "\x1b" not in dev.terminal


def test_a_save_regenerates_and_restarts_and_an_error_keeps_the_last_server(page, dev):
    dev.save("server.py", "Add two numbers.", "Sum them.")
    expect(page.locator(".description")).to_have_text("Sum them.")
    assert "Sum them." in (dev.root / "contracts/contracts.ts").read_text()

    dev.save("server.py", "apps = Apps()", "apps = Oops()")
    expect(page.get_by_role("alert")).to_contain_text('server.py", line 9')
    assert dev.call("add", left=1, right=1)["structuredContent"] == {"result": 2}
    page.get_by_role("button", name="Restart").click()
    expect(page.get_by_text("No server is running.")).to_be_visible()
