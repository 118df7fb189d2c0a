"""One run of `dev` in a project without an App: from the installed wheel, with no Node on PATH, as `nohup ... &`."""

import json
import shutil
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from playwright.sync_api import expect

from support import write_files
from support.dev import Dev, fetch
from support.git import commit_all

CONTRACTS, SERVER = "shop/contracts/__init__.py", "shop/server.py"
PROJECT = {
    "wirepact.toml": """
        contracts = "shop.contracts"
        server = "shop.server:server"

        [[tools]]
        name = "greet"
        description = "Greet <img src=x onerror=alert(1)> someone."
        input = "Visitor"
        output = "Greeting"
        read_only = true

        [[tools]]
        name = "order"
        description = "Place an order."
        input = "Order"
    """,
    ".gitignore": "__pycache__\n*.log\n",
    "shop/__init__.py": "",
    CONTRACTS: '''
        from typing import Literal

        from pydantic import BaseModel


        class Visitor(BaseModel):
            name: str
            """Whom to greet."""
            times: int = 1
            """How often."""


        class Greeting(BaseModel):
            text: str


        class Card(BaseModel):
            kind: Literal["card"]
            number: str


        class Voucher(BaseModel):
            kind: Literal["voucher"]
            cents: int


        class Part(BaseModel):
            name: str
            parts: list["Part"] = []


        class Order(BaseModel):
            payment: Card | Voucher
            """How to pay."""
            items: list[str]
            """What to buy."""
            gift: bool = True
            """Whether to wrap it."""
            weight: float | None = None
            note: str | None = None
            """For the packer."""
            cell: tuple[int, str] | None = None
            """Where it is kept."""
            labels: dict[str, int] = {}
            """Anything else."""
            part: Part | None = None
            """What it is made of."""
    ''',
    SERVER: """
        import os
        import time
        from pathlib import Path

        from shop.contracts import Greeting, Order, Visitor
        from wirepact import Server

        server = Server("shop.contracts")


        def note(tool):
            with open("calls.log", "a") as log:
                print(tool, file=log)


        @server.handler("greet")
        def greet(args: Visitor) -> Greeting:
            note("greet")
            if args.name == "crash":
                raise KeyError(args.name)
            if args.name == "exit":
                os._exit(3)
            while args.name == "slow" and not Path("go.log").exists():
                time.sleep(0.02)
            return Greeting(text=f"Hello {args.name}" * args.times)


        @server.handler("order")
        def order(args: Order):
            note("order")
            return args.model_dump(mode="json", exclude_unset=True)


        @server.tool()
        def plain(text: str) -> str:
            "A tool in the SDK's own way."
            return str(os.getpid()) if text == "pid" else text
    """,
}


@pytest.fixture(scope="module")
def dev(tmp_path_factory, wheel):
    root = write_files(tmp_path_factory.mktemp("the café"), PROJECT)
    installed, programs = tmp_path_factory.mktemp("installed"), tmp_path_factory.mktemp("bin")
    shutil.unpack_archive(wheel, installed, "zip")
    (programs / "git").symlink_to(shutil.which("git"))
    in_background = ["/bin/sh", "-c", 'trap "" INT HUP; exec "$@"', "sh"]
    with Dev(root, env={"PYTHONPATH": str(installed), "PATH": str(programs)}, launcher=in_background) as dev:
        dev.process.send_signal(signal.SIGHUP)
        assert dev.state["errors"] == {}, dev.terminal
        assert "Nothing to compare with" in dev.state["uncompared"]
        commit_all(root)
        dev.until(lambda state: state["uncompared"] is None)
        yield dev
        assert dev.process.poll() is None
        assert dev.stop() == []
    assert dev.process.returncode == 0
    assert "wirepact/preview" not in dev.terminal


@pytest.fixture
def calls(dev):
    """Gives the tools whose handlers have run in this test."""
    log = dev.root / "calls.log"
    log.write_text("")
    return lambda: log.read_text().split()


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def call(page):
    page.get_by_role("button", name="Call").click()


def test_the_page_shows_each_tool_as_text_and_calls_nothing(page, calls):
    expect(page.locator("nav code")).to_have_text(["greet", "order", "plain"])
    expect(page.locator(".description")).to_have_text("Greet <img src=x onerror=alert(1)> someone.")
    page.get_by_role("tab", name="Schemas").click()
    expect(region(page, "Input schema")).to_contain_text('"description": "Whom to greet."')
    page.get_by_role("tab", name="TypeScript").click()
    expect(region(page, "contracts.ts")).to_contain_text("export type Greeting = {")
    expect(region(page, "contracts.ts")).not_to_contain_text("Voucher")
    page.get_by_role("link", name="Findings and changes").click()
    expect(region(page, "Findings")).to_contain_text("undescribed-property")
    expect(region(page, "Findings")).to_contain_text(f"{CONTRACTS}:")
    assert page.locator("img").count() == 0
    assert calls() == []


def test_the_form_sends_what_was_entered_and_nothing_else(page):
    page.get_by_role("link", name="order").click()
    page.get_by_role("combobox", name="payment").select_option(label="voucher")
    page.get_by_label("cents").fill("250")
    page.get_by_role("button", name="Add an item").click()
    page.get_by_role("group", name="items").get_by_role("textbox").fill("007")
    page.get_by_label("gift").select_option(label="false")
    page.get_by_label("weight").press_sequentially("1.05")
    page.get_by_label("note").fill("then erased")
    page.get_by_label("note").fill("")
    page.get_by_label("labels").fill('{"a": 1}')
    cell, part = (page.get_by_role("group", name=name).first for name in ("cell", "part"))
    cell.get_by_role("button", name="Set").click()
    cell.get_by_role("textbox").first.fill("3")
    cell.get_by_role("textbox").last.fill("b")
    part.get_by_role("button", name="Set").click()
    part.get_by_label("name").fill("lid")
    call(page)
    expect(page.locator(".summary")).to_contain_text("ms")
    assert json.loads(region(page, "The model gets").locator("pre").inner_text()) == {
        "payment": {"kind": "voucher", "cents": 250},
        "items": ["007"],
        "gift": False,
        "weight": 1.05,
        "cell": [3, "b"],
        "labels": {"a": 1},
        "part": {"name": "lid"},
    }


def test_raw_json_reaches_the_server_and_errors_say_why(page):
    page.get_by_text("JSON", exact=True).click()
    for text, shown in [
        ('{"name": "Ada",\nx}', "arguments:2"),
        ("[]", "Arguments are a JSON object"),
        ('{"name": "\\ud83d"}', "half of a surrogate pair"),
        ('{"nane": "Ada"}', "Tool error"),
        ('{"name": "crash"}', "KeyError: 'crash'"),
        ('{"name": "Ada", "times": 2}', "structuredContent · 29 B"),
    ]:
        page.get_by_label("Arguments as JSON").fill(text)
        call(page)
        expect(page.get_by_role("tabpanel")).to_contain_text(shown)
    page.get_by_text("form", exact=True).click()
    expect(page.get_by_label("times")).to_have_value("2")


def test_by_keyboard_alone_a_call_is_made_saved_and_shown_again(page, dev, calls):
    def tab_to(target):
        for _ in range(20):
            page.keyboard.press("Tab")
            if target.evaluate("(element) => element === document.activeElement"):
                return
        raise AssertionError(f"Tab never reaches {target}")

    page.keyboard.type("/e")
    page.keyboard.press("Enter")
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("heading", level=1)).to_have_text("order")
    page.keyboard.press("ArrowUp")
    tab_to(page.get_by_role("tab", name="Call"))
    page.keyboard.press("ArrowRight")
    expect(region(page, "Output schema")).to_be_visible()
    page.keyboard.press("ArrowLeft")
    tab_to(page.get_by_label("name"))
    page.keyboard.type("Ada\n")
    expect(region(page, "The App gets")).to_contain_text('"text": "Hello Ada"')

    tab_to(page.get_by_label("Fixture name"))
    page.keyboard.type("first\n")
    expect(region(page, "Fixtures")).to_contain_text("Saved fixtures/greet/first.json")
    saved = json.loads((dev.root / "fixtures/greet/first.json").read_text())
    assert saved == {"arguments": {"name": "Ada"}, "result": {"text": "Hello Ada"}, "run": True}
    page.keyboard.type("first\n")
    expect(region(page, "Fixtures")).to_contain_text("Choose another name")

    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".summary")).to_contain_text("The handler was not called")
    before = dev.state
    after = dev.save("fixtures/greet/first.json", '"Hello Ada"', "7")
    expect(region(page, "The App gets")).to_contain_text('"text": 7')
    expect(page.get_by_role("tabpanel")).to_contain_text("output-mismatch")
    assert (after["server"], after["generation"]) == (before["server"], before["generation"])
    assert calls() == ["greet"]


def test_a_contract_is_edited_broken_and_mended(page, dev, calls):
    page.get_by_label("name").fill("Ada")
    call(page)
    expect(region(page, "The App gets")).to_contain_text("Hello Ada")

    dev.save(CONTRACTS, "times: int = 1", "times: int = 2")
    expect(page.get_by_label("times")).to_have_attribute("placeholder", "integer, default 2")
    expect(region(page, "The App gets")).to_contain_text("Hello AdaHello Ada")
    assert calls() == ["greet", "greet"]

    dev.save(CONTRACTS, "times: int = 2", "times: int = = 2")
    for shown in ("Generating failed", f"{CONTRACTS}:9", "SyntaxError", "The last good server is still running"):
        expect(page.get_by_role("alert")).to_contain_text(shown)
        dev.until_printed(shown)
    assert dev.call("greet", name="Bo")["structuredContent"] == {"text": "Hello BoHello Bo"}

    dev.save(CONTRACTS, "times: int = = 2", "times: Literal[1] = 1")
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(region(page, "The App gets")).to_contain_text('"Hello Ada"')
    page.get_by_role("tab", name="Findings").click()
    expect(region(page, "Changes since the last commit")).to_contain_text("breaking")
    commit_all(dev.root)
    expect(region(page, "Changes since the last commit")).to_contain_text("No changes.")


def test_a_handlers_save_restarts_the_server_validates_and_repeats_no_write(page, dev, calls):
    page.get_by_role("link", name="order").click()
    page.get_by_label("number").fill("1")
    call(page)
    expect(page.locator(".summary")).to_contain_text("Success")
    before = dev.settled()
    with ThreadPoolExecutor() as pool:
        under_way = pool.submit(dev.call, "greet", name="slow")
        while "greet" not in calls():
            page.wait_for_timeout(10)
        by_hand = """\nfrom wirepact.root_tool import def_root_tool\nlambda: def_root_tool({"name": " "})\n"""
        after = dev.save(SERVER, 'Hello {args.name}" * args.times)', 'Howdy {args.name}")' + by_hand)
        assert dev.call("greet", name="Bo")["structuredContent"] == {"text": "Howdy Bo"}
        (dev.root / "go.log").touch()
        assert under_way.result()["structuredContent"] == {"text": "Hello slow"}
    assert (after["server"], after["generation"]) == (before["server"] + 1, before["generation"])
    assert "blank-name" in {finding["rule"] for finding in after["findings"]}
    expect(page.locator(".summary")).to_contain_text("From before the last reload")
    assert calls() == ["order", "greet", "greet"]


def test_a_server_that_hangs_fails_or_dies_is_recovered_from(page, dev):
    made = 'server = Server("shop.contracts")'
    start = len(dev.terminal)
    dev.edit(SERVER, made, 'print("stuck"); time.sleep(999)')
    dev.until_printed("stuck", start)
    dev.save(SERVER, 'print("stuck"); time.sleep(999)', "os._exit(4)")
    expect(page.get_by_role("alert")).to_contain_text("exited with code 4")
    dev.save(SERVER, "os._exit(4)", made.replace(")", ", lifespan=lambda _: 1 / 0)"))
    expect(page.get_by_role("alert")).to_contain_text(f"{SERVER}:8")
    expect(page.get_by_role("alert")).to_contain_text("ZeroDivisionError")

    page.get_by_label("name").fill("exit")
    call(page)
    expect(page.get_by_role("alert")).to_contain_text("The server stopped")
    page.goto(f"{dev.address}#tool/order")
    assert dev.save(SERVER, ", lifespan=lambda _: 1 / 0", "")["errors"] == {}
    assert dev.call("plain", text="back")["content"][0]["text"] == "back"


def test_a_hidden_tab_lets_go_of_its_connection(page):
    set_hidden = """(value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    with page.expect_event("requestfailed", lambda request: request.url.endswith("api/events")):
        page.evaluate(set_hidden, True)
    with page.expect_response("**/api/events"):
        page.evaluate(set_hidden, False)


def test_only_the_page_is_answered(dev, calls):
    body = json.dumps({"tool": "greet", "arguments": '{"name": "Eve"}'}).encode()
    port = int(dev.origin.rpartition(":")[2])
    for address, headers in [
        (f"{dev.origin}/", {}),
        (f"{dev.origin}/wrong/", {}),
        (dev.address, {"Host": f"rebound.example:{port}"}),
        (dev.address, {"Host": f"localhost.example:{port}"}),
        (dev.address, {"Origin": "null"}),
        (dev.address, {"Origin": f"http://127.0.0.1:{port + 1}"}),
    ]:
        for route, sent in [("", None), ("api/events", None), ("api/call", body)]:
            assert fetch(address + route, sent, **headers)[0] == 403
    assert fetch(f"{dev.address}api/call")[0] == 404
    assert fetch(f"{dev.address}..%2Fweb.py")[0] == 404
    assert calls() == []

    assert fetch(f"{dev.address}api/call", body, Host="localhost:1234", Origin="http://localhost:1234")[0] == 200
    assert "unsafe" not in fetch(dev.address)[1]["Content-Security-Policy"]
    sockets = psutil.Process(dev.process.pid).net_connections()
    assert [tuple(each.laddr) for each in sockets if each.status == "LISTEN"] == [("127.0.0.1", port)]


@pytest.mark.parametrize("body", [b"", b"[]", b'{"tool": 1, "arguments": "{}"}', b'{"tool": "greet"}', b"[" * 100_000])
def test_a_malformed_request_is_refused(dev, body):
    assert fetch(f"{dev.address}api/call", body)[0] in (400, 422)


def test_a_server_that_dies_between_calls_is_missed_at_once(dev):
    psutil.Process(int(dev.call("plain", text="pid")["content"][0]["text"])).kill()
    assert list(dev.until(lambda state: state["errors"])["errors"]) == ["The server"]


def test_a_port_that_is_taken_is_an_error(tmp_path):
    from click.testing import CliRunner

    from wirepact.cli import main

    write_files(tmp_path, PROJECT)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = CliRunner().invoke(main, ["dev", "--dir", str(tmp_path), "--port", str(taken.getsockname()[1])])
    assert done.exit_code == 2
    assert "Pass another --port" in done.output
