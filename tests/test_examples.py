"""Each example passes the gates, and its wheel answers a client."""

import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

from support import ROOT
from support.app_host import AppHost, client_of
from support.projects import gate

UV = Path(sys.executable).with_name("uv")


def shipped(name, tmp_path):
    """A client of the example's console script, installed from its wheel once the project is gone."""
    products = shutil.ignore_patterns("node_modules", "dist", ".venv", "__pycache__", "*.app.html")
    root = shutil.copytree(ROOT / "examples" / name, tmp_path / name, ignore=products)
    (root / "node_modules").symlink_to(ROOT / "node_modules")
    for verb in ("test", "build"):
        assert gate(root, verb, "--strict") == (0, [])
    site = tmp_path / "site"
    subprocess.run([UV, "pip", "install", "-p", sys.executable, "--target", site, *root.glob("dist/*.whl")], check=True)
    shutil.rmtree(root)
    return client_of("env", f"PYTHONPATH={site}", site / "bin" / name, cwd=tmp_path)


def test_the_shop(tmp_path):
    with shipped("shop", tmp_path) as client:
        order = client.call_tool("place_order", {"quantities": {"tea": 2}, "handover": {"kind": "pickup"}})
    assert order["structuredContent"]["total"] == "9.00"


def test_the_tracker_and_its_board(tmp_path, browser, monkeypatch):
    monkeypatch.delenv("TRACKER_DB", raising=False)
    with shipped("tracker", tmp_path) as client:
        for number in range(20):
            client.call_tool("create_issue", {"title": f"<b>Chore {number}</b>"})
        [tool] = [tool for tool in client.list_tools()["tools"] if tool["name"] == "show_board"]
        host = AppHost(browser, client.call_tool)
        board = host.open(client.read_resource(tool["_meta"]["ui"]["resourceUri"])["contents"][0]["text"], tool)
        board.send("sendToolResult", client.call_tool("show_board", {}))
        to_do, _, done = (board.frame.locator("section").nth(index).locator("h3") for index in range(3))

        expect(to_do).to_have_count(20)
        board.frame.get_by_role("button", name="Show more").click()
        expect(to_do).to_have_count(21)
        board.frame.get_by_label("Move issue 23 to Done").click()
        expect(done).to_have_text(["#3 Crash on an empty file", "#23 <b>Chore 19</b>"])
        assert host.errors == []
