import json
import re
import shlex
import subprocess
import sys

import pytest
import yaml

from support import ROOT, write_files
from support.rules import invoke, taking, tool
from wirepact.catalog import Catalog
from wirepact.gates.reference import reference_page

PING = tool("ping", inputSchema={"type": "object"})


@pytest.mark.parametrize(
    ("tools", "options", "exit_code"),
    [
        ([tool()], ["--strict"], 0),
        ([], [], 1),
        ([PING], [], 1),
        ([PING], ["--ignore", "no-properties:ping"], 0),
        (Catalog([PING], {"ignore": ["no-properties:ping"]}).document(), [], 0),
        ([tool("a.b")], [], 0),
        ([tool("a.b")], ["--strict"], 1),
        ([tool("a.b")], ["--host", "claude-ai"], 1),
        ([tool("a" * 30)], ["--host", "cursor", "--server-name", "s" * 30], 1),
        ([tool()], ["--static", "--host", "cursor"], 2),
    ],
)
def test_exit_codes(tools, options, exit_code):
    assert invoke("check", "-", *options, tools=tools).exit_code == exit_code


@pytest.mark.parametrize(
    ("arguments", "near"),
    [
        (["check", "absent.json", "--ignore", "no-property:ping"], "no-properties"),
        (["check", "absent.json", "--host", "claude_code"], "claude-code"),
        (["explain", "cross-chek"], "cross-check"),
    ],
)
def test_an_unknown_name_suggests_the_near_one(arguments, near):
    result = invoke(*arguments)
    assert result.exit_code == 2
    assert f"Did you mean `{near}`?" in result.stderr


def test_each_source_is_a_server_of_its_own(tmp_path, monkeypatch):
    write_files(tmp_path, {"a.json": json.dumps([tool()]), "b.json": json.dumps([tool(), tool("")])})
    monkeypatch.chdir(tmp_path)
    report = json.loads(invoke("check", "a.json", "b.json", "--format", "json").stdout)
    assert report["checked"] == 3
    assert [(found["file"], found["tool"]) for found in report["findings"]] == [("b.json", "<unnamed #2>")]
    assert invoke("check", "c.json", "a.json", "d.json").stderr.count("error:") == 2


@pytest.mark.parametrize("format", ["text", "json", "github", "sarif"])
def test_control_characters_never_reach_the_terminal(format):
    text = "a\x1b[2J\r\n::error::\x9b\x7f\u202e\ud800"
    tools = [{**taking(properties={text: {"type": text}}, required=[f"{text}!"]), "name": text}, {**PING, "name": text}]
    output = invoke("check", "-", "--format", format, tools=tools).output
    assert all(line.isprintable() and not line.strip().startswith("::error::") for line in output.split("\n"))


def test_checking_a_file_imports_neither_the_sdk_nor_pydantic():
    command = [sys.executable, "-X", "importtime", "-m", "wirepact", "check", "-"]
    done = subprocess.run(command, input=json.dumps([tool()]), capture_output=True, text=True, check=True)
    assert not re.search(r"\| +(mcp|pydantic)\b", done.stderr)


def test_explain():
    assert "no_arguments = true" in " ".join(invoke("explain", "no-properties").output.split())
    assert "Source: evoila/meho#2745" in invoke("explain", "host-name-length").output
    assert {"blank-name", "cross-check", "tool-removed", "claude-code"} <= set(invoke("explain").output.split())


def test_the_reference_is_what_the_rules_generate():
    page = (ROOT / "docs" / "rules.md").read_text(encoding="utf-8")
    assert page == reference_page() + "\n", "Run: python -m wirepact.gates.reference > docs/rules.md"
    ids = re.findall(r"^### (.+)", page, re.MULTILINE)
    assert len(ids) == len(set(ids))


def test_the_hooks_entries_run(tmp_path, monkeypatch):
    hooks = {hook["id"]: hook for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_bytes())}
    bad = "from wirepact.root_tool import def_root_tool\ndef_root_tool({})"
    monkeypatch.chdir(write_files(tmp_path, {"plain.py": "", "bad.py": bad, "tools.json": json.dumps([PING])}))

    def run(hook, *files):
        return invoke(*shlex.split(hooks[hook]["entry"])[1:], *files)

    assert [run("wirepact-static", file).exit_code for file in ("plain.py", "bad.py")] == [0, 1]
    assert re.search(hooks["wirepact-check"]["files"], "contracts/tools.json")
    assert run("wirepact-check", "tools.json").exit_code == 1
    assert "No wirepact.toml" in run("wirepact-validate").stderr


def test_the_manuals_examples(tmp_path, monkeypatch):
    page = (ROOT / "docs" / "checking.md").read_text(encoding="utf-8")
    files = dict(re.findall(r'```\w+ title="(.+?)"\n(.*?)```', page, re.DOTALL))
    monkeypatch.chdir(write_files(tmp_path, files))
    sessions = re.findall(r"```console\n\$ wirepact (.+?)\n(.*?)```", page, re.DOTALL)
    assert len(sessions) == 3
    for command, output in sessions:
        assert invoke(*shlex.split(command)).output == output
    command = [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload"]
    assert "1 passed" in subprocess.run(command, capture_output=True, text=True).stdout


def test_the_examples_catalog_has_no_finding():
    [catalog] = (ROOT / "examples" / "shop" / "src").rglob("tools.json")
    assert invoke("check", catalog).output.endswith(" tools: no findings.\n")
