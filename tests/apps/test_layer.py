"""The typed layer: what compiles, and what it makes of each kind of result, under the official bridge."""

import json
import re
import subprocess

import pytest
from playwright.sync_api import expect

from support import NODE_BIN, ROOT, tsc, write_files
from support.app_host import AppHost
from wirepact.apps import app_files
from wirepact.catalog import Catalog
from wirepact.manifest import load_manifest
from wirepact.typescript import render_typescript


def holding(**types):
    properties = {name: {"type": kind} for name, kind in types.items()}
    return {"type": "object", "properties": properties, "required": list(types), "additionalProperties": False}


TOOLS = {
    "card": {"inputSchema": holding(id="integer"), "outputSchema": holding(total="number")},
    "tags": {"inputSchema": holding(prefix="string"), "outputSchema": {"type": "array", "items": {"type": "string"}}},
    "maybe": {"inputSchema": holding(), "outputSchema": {"anyOf": [holding(result="string"), {"type": "null"}]}},
    "plain": {"inputSchema": holding()},
    "private": {"inputSchema": holding()},
    'odd "name"\u2028': {"inputSchema": holding()},
}
KEYS = {"card": 'ui = "a"', "tags": 'ui = "a"', "private": 'visibility = ["model"]'}

USES = """\
import { connect } from "./wirepact";

const host = await connect({
  onResult(result) {
    result.value; // refused
    if (result.status !== "ok") return;
    result.value.total; // refused
    if (result.tool === "card") {
      result.value.total satisfies number;
      result.input?.id satisfies number | undefined;
      result.value.totl; // refused
    }
    if (result.tool === "tags") result.value satisfies string[];
    if (result.tool === "maybe") return; // refused
  },
});
const card = await host.callTool("card", { id: 1 });
if (card.status === "ok") card.value.total satisfies number;
if (card.status === "ok") card.value.total satisfies string; // refused
card.value; // refused
host.callTool("plain");
host.callTool("cart", { id: 1 }); // refused
host.callTool("private"); // refused
host.callTool("card"); // refused
host.callTool("card", {}); // refused
host.callTool("card", { id: "1" }); // refused
host.callTool("card", { id: 1, extra: 2 }); // refused
host.callTool("plain", { extra: 2 }); // refused
declare const either: "card" | "tags";
host.callTool(either, { id: 1 }); // refused
"""

PAGE = """\
import { connect } from "./wirepact";
connect({
  onResult: (result) => (document.body.textContent = JSON.stringify(result)),
  onTeardown: () => document.body.append("Goodbye."),
  displayModes: ["inline", "pip"],
}).then((host) => Object.assign(window, { host }));
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("layer")
    entries = (
        f"[[tools]]\nname = {json.dumps(name)}\ninput = 'I'\n{KEYS.get(name, '')}\n"
        + ("output = 'O'\n" if "outputSchema" in tool else "")
        for name, tool in TOOLS.items()
    )
    manifest = "contracts = 'c'\n[[apps]]\nid = 'a'\ndir = 'web'\n" + "".join(entries)
    catalog = Catalog([{"name": name, **tool} for name, tool in TOOLS.items()])
    files = {"wirepact.toml": manifest, "c/contracts.ts": render_typescript(catalog), "web/index.html": ""}
    write_files(root, files | {"web/uses.ts": USES, "web/page.ts": PAGE})
    [(name, content)] = app_files(load_manifest(root), catalog, root / "c").items()
    (root / name).write_bytes(content)
    (root / "node_modules").symlink_to(ROOT / "node_modules")
    return root / "web"


def test_only_right_uses_compile(folder):
    errors = tsc(folder, "--skipLibCheck", "--noUnusedLocals", "--exactOptionalPropertyTypes", "uses.ts")
    refused = {f"uses.ts({number}" for number, line in enumerate(USES.splitlines(), 1) if "// refused" in line}
    assert {re.match("[^,]*", error)[0] for error in errors} == refused, "\n".join(errors)


@pytest.fixture(scope="module")
def html(folder):
    command = [NODE_BIN / "rolldown", "page.ts", "--format", "iife", "--platform", "browser", "--minify"]
    script = subprocess.run(command, cwd=folder, check=True, capture_output=True, encoding="utf-8").stdout
    return f"<html><head></head><body><script>{script}</script></body></html>"


@pytest.fixture(scope="module")
def replies():
    return []


@pytest.fixture(scope="module")
def host(browser, replies):
    return AppHost(browser, lambda name, arguments: replies.pop())


@pytest.fixture(scope="module")
def caller(host, html):
    body = host.open(html).frame.locator("body")
    return lambda tool: body.evaluate("(_, tool) => host.callTool(tool)", tool)


def result(*texts, **fields):
    return {"content": [{"type": "text", "text": text} for text in texts], **fields}


@pytest.mark.parametrize(
    ("tool", "sent", "value"),
    [
        ("card", result("Prose.", structuredContent={"total": 1}), {"total": 1}),
        ("card", result('{"total": 1}'), {"total": 1}),
        ("card", result(structuredContent={"result": 1}), {"result": 1}),
        ("tags", result('["a"]', structuredContent=["a"]), ["a"]),
        ("tags", result('["a"]', structuredContent={"result": ["a"]}), ["a"]),
        ("tags", result("2", '["a", "b"]'), ["a", "b"]),
        ("maybe", result("null", structuredContent=None), None),
        ("maybe", result("null", structuredContent={"result": None}), None),
        ("maybe", result('{"result": "x"}', structuredContent={"result": "x"}), {"result": "x"}),
        ("maybe", result('{"result": "x"}', structuredContent={"result": {"result": "x"}}), {"result": "x"}),
        ("plain", result("false"), False),
    ],
)
def test_the_value_is_found_in_each_form(caller, replies, tool, sent, value):
    replies.append(sent)
    outcome = caller(tool)
    assert (outcome["status"], outcome["value"]) == ("ok", value)


@pytest.mark.parametrize(
    ("sent", "outcome"),
    [
        (result(), {"status": "empty", "text": ""}),
        (result("Done."), {"status": "empty", "text": "Done."}),
        (result("42"), {"status": "empty", "text": "42"}),
        (result('{"total": 1}', isError=True), {"status": "error", "text": '{"total": 1}'}),
    ],
)
def test_there_is_no_value_without_a_result(caller, replies, sent, outcome):
    replies.append(sent)
    assert caller("card") == outcome


def test_a_call_that_the_host_garbles_is_an_error_outcome(caller, replies):
    replies.append({"content": "not a list"})
    assert caller("card")["status"] == "error"


def pushed(app):
    return json.loads(app.frame.get_by_text("status").text_content())


def test_a_pushed_result_names_its_tool_and_input(host, html):
    app = host.open(html, tool={"name": "tags", "inputSchema": {"type": "object"}})
    app.send("sendToolInput", {"arguments": {"prefix": "a"}})
    app.send("sendToolResult", result('["a"]', structuredContent={"result": ["a"]}))
    assert pushed(app) == {"status": "ok", "value": ["a"], "text": '["a"]', "tool": "tags", "input": {"prefix": "a"}}


def test_a_tool_that_the_host_does_not_name_is_not_guessed(host, html):
    app = host.open(html)
    app.send("sendToolResult", result(structuredContent={"total": 1}))
    assert pushed(app) == {"status": "ok", "value": {"total": 1}, "text": ""}


def test_a_push_of_the_apps_own_call_does_not_pass_for_the_shown_tools(host, html, replies):
    app = host.open(html)
    body = app.frame.locator("body")
    app.send("sendToolResult", result(structuredContent={"total": 1}))
    expect(body).to_contain_text("total")
    replies.append(result("false"))
    body.evaluate("() => host.callTool('plain')")
    app.send("sendToolResult", result(structuredContent={"other": 2}))
    app.send("teardownResource", {})
    assert "other" not in body.text_content()


def test_an_app_declares_its_display_modes_and_answers_its_teardown(host, html):
    app = host.open(html)
    capabilities = host.page.evaluate("(index) => bridges[index].getAppCapabilities()", app.index)
    assert capabilities["availableDisplayModes"] == ["inline", "pip"]
    app.send("teardownResource", {})
    assert app.frame.get_by_text("Goodbye.").count() == 1


def test_a_host_may_set_only_some_style_variables(host, html):
    app = host.open(html, styles={"variables": {"--font-sans": "serif"}})
    expect(app.frame.locator("html")).to_have_css("--font-sans", "serif")


def test_a_cancelled_call_is_an_error(host, html):
    app = host.open(html)
    app.send("sendToolCancelled", {"reason": "Stopped."})
    assert pushed(app) == {"status": "error", "text": "Stopped."}
