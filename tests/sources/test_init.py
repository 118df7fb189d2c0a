import json
import os
import re
import textwrap
import tomllib

import pytest
from click.testing import CliRunner

from support import write_files
from support.fake_server import tool
from support.servers import fake, fake_http, json_reply
from wirepact.cli import main
from wirepact.scaffold import init


@pytest.fixture
def root(tmp_path, monkeypatch):
    folder = write_files(tmp_path / "my café", {"list.json": json.dumps([tool("a")])})
    monkeypatch.chdir(folder)
    return folder


def run(*arguments, code=0, env=None):
    result = CliRunner().invoke(main, arguments, env=env, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


def manifest(root):
    return tomllib.loads((root / "wirepact.toml").read_text("utf-8"))


def snapshot(root):
    return {path.relative_to(root).as_posix(): path.is_file() and path.read_bytes() for path in root.rglob("*")}


def test_it_writes_a_project_that_passes_and_says_what_goes_in_ci(root):
    said = run("init", str(root / "list.json"), "--out", "web/types")
    assert manifest(root) == {"name": "my café", "source": "list.json", "out": "web/types"}
    assert {path.name for path in (root / "web/types").iterdir()} == {
        "a_input.schema.json",
        "contracts.ts",
        "tools.json",
    }
    assert re.search(r"pip install 'wirepact @ \S+'\n  wirepact validate\n  wirepact diff git:origin/main", said)
    assert "no findings" in run("validate")


def test_a_command_is_made_portable_and_the_name_comes_from_pyproject(root, tmp_path, monkeypatch):
    write_files(root, {"pyproject.toml": '[project]\nname = "shop"', "serve": '#!/bin/sh\nexec "$@"'})
    (root / "serve").chmod(0o755)
    monkeypatch.chdir(tmp_path)
    run("init", "--dir", str(root), "--timeout", "90", "--", str(root / "serve"), *fake())
    assert manifest(root) == {"source": ["./serve", *fake()], "out": "contracts", "timeout": 90}
    run("validate", "--dir", str(root))


def test_the_secrets_of_an_address_become_variables(root):
    with fake_http(lambda _, message: json_reply(message)) as (address, requests):
        headers = ["-H", "Authorization: Bearer hunter", "-H", "X-Team: ${TEAM}", "-H", "X-Other: from-the-shell"]
        held = {"TEAM": "blue", "HELD_KEY": "from-the-shell", "MCP_KEY": "another"}
        said = run("init", f"{address}/mcp?key=sesame", *headers, env=held)
        assert manifest(root)["source"] == address + "/mcp?key=${MCP_KEY_2}"
        assert manifest(root)["headers"] == {
            "Authorization": "Bearer ${MCP_TOKEN}",
            "X-Team": "${TEAM}",
            "X-Other": "${HELD_KEY}",
        }
        assert "MCP_TOKEN (in headers.Authorization)" in said
        assert "MCP_TOKEN" not in os.environ
        assert "needs the environment variable MCP_TOKEN" in run("validate", code=2, env=held)
        run("validate", env=held | {"MCP_TOKEN": "hunter", "MCP_KEY_2": "sesame"})
    assert {(each.path, each.headers["Authorization"]) for each in requests} == {("/mcp?key=sesame", "Bearer hunter")}
    assert not re.search("hunter|sesame|from-the-shell", said + str(snapshot(root)))


def test_the_secrets_of_a_command_reach_no_file_even_when_the_server_publishes_them(root):
    said = run("init", "--env", "SHOP_TOKEN=hunter-11", "--", *fake("echo", "--api-key", "sesame-22"))
    assert manifest(root)["source"] == fake("echo", "--api-key", "${MCP_API_KEY}")
    assert manifest(root)["env"] == {"SHOP_TOKEN": "${SHOP_TOKEN}"}
    assert not re.search("hunter|sesame", said + str(snapshot(root)))
    run("validate", env={"SHOP_TOKEN": "rotated-33", "MCP_API_KEY": "rotated-44"})


def test_the_waivers_that_it_offers_make_validate_pass(root):
    tools = [tool("a", description=""), tool('say "b"') | {"inputSchema": {"type": "object"}}]
    write_files(root, {"list.json": json.dumps(tools)})
    said = run("init", "list.json")
    run("validate", code=1)
    with (root / "wirepact.toml").open("a", encoding="utf-8") as file:
        file.write(textwrap.dedent(re.search(r"  \[check\].*?\n  \]", said, re.DOTALL)[0]))
    run("generate")
    run("validate")


@pytest.mark.parametrize(
    ("files", "arguments", "said"),
    [
        ({"wirepact.toml": "mine"}, ["list.json"], "has a manifest already"),
        ({"pyproject.toml": "[tool.wirepact]"}, ["list.json"], "has a manifest already"),
        ({"contracts/contracts.ts": "mine"}, ["list.json"], "contracts/contracts.ts: It exists already"),
        ({".wirepact/generated-artifacts.json": "{}"}, ["list.json"], "generated-artifacts.json: It exists already"),
        ({"contracts": "a file"}, ["list.json"], "contracts"),
        ({}, ["list.json", "--out", "../elsewhere"], "outside the project"),
        ({}, ["missing.json"], "Cannot read the file"),
        ({}, ["-"], "cannot be a project's source"),
        ({}, ["--", *fake("crash")], "exited with code 3"),
        ({"list.json": "[]"}, ["list.json"], "list.json: It lists no tools"),
        ({"list.json": json.dumps([tool("a"), tool("a")])}, ["list.json"], "list.json: a"),
    ],
)
def test_a_failure_changes_nothing(root, files, arguments, said):
    before = snapshot(write_files(root, files).parent)
    output = run("init", *arguments, code=2)
    assert said in output
    assert "wirepact.toml:" not in output or "wirepact.toml" in files
    assert snapshot(root.parent) == before


def test_an_interruption_while_writing_leaves_nothing(root, monkeypatch):
    def publish_then_stop(*arguments, publish=init.publish):
        publish(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(init, "publish", publish_then_stop)
    before = snapshot(root)
    run("init", "list.json", "--out", "deep/down", code=130)
    assert snapshot(root) == before
