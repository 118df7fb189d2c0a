import json
import re
import shlex

import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

from support import ROOT, write_files
from support.diffing import INPUT, STRING, diff_tool, obj
from wirepact.cli import main
from wirepact.findings import Finding, Report
from wirepact.printers import render

PAGE = (ROOT / "docs" / "diff.md").read_text(encoding="utf-8")


def run(*arguments):
    return CliRunner().invoke(main, ["diff", *arguments], catch_exceptions=False)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Holds the two files of the page's example."""
    monkeypatch.chdir(tmp_path)
    return write_files(tmp_path, dict(re.findall(r"`(\w+\.json)`:\n\n```json\n(.*?)```", PAGE, re.DOTALL)))


def test_the_pages_example(folder):
    [(command, output)] = re.findall(r"```console\n\$ wirepact diff (.*?)\n(.*?)```", PAGE, re.DOTALL)
    result = run(*shlex.split(command))
    assert (result.exit_code, result.stdout) == (1, output)


def test_files_that_hold_no_tools_or_no_schemas_do_not_pass(folder):
    dumped = {
        f"{kind}.json": json.dumps([{"name": "a", "input_schema": {"type": kind}}]) for kind in ("object", "null")
    }
    write_files(folder, {"ids.json": "[1, 2]", **dumped})
    assert run("ids.json", "ids.json").exit_code == 2
    assert run("object.json", "null.json").exit_code == 1


def test_a_break_is_accepted_by_option_or_by_manifest(folder):
    findings = json.loads(run("old.json", "new.json", "--format", "json").stdout)["findings"]
    [accepted] = [finding["id"] for finding in findings if finding["severity"] == "violation"]
    assert run("old.json", "new.json", "--accept", accepted).exit_code == 0
    write_files(
        folder, {"wirepact.toml": f'name = "x"\nsource = "new.json"\nout = "out"\n[diff]\naccept = ["{accepted}"]'}
    )
    result = run("old.json", "new.json")
    assert result.exit_code == 0
    assert "Accepted: " in result.stdout
    assert "bump: major" in result.stdout


def test_a_change_that_tools_share_is_printed_once_and_accepted_by_one_paste(folder):
    for file, field in (("old.json", "title"), ("new.json", "summary")):
        output = obj(**{field: STRING | {"description": "What it is about."}})
        output |= {"required": [field], "additionalProperties": False}
        (folder / file).write_text(json.dumps([{"name": name, "outputSchema": output} for name in "abcde"]))
    printed = run("old.json", "new.json").stdout
    assert (printed.count("violation ["), "5 violations" in printed) == (1, True)
    [block] = re.findall(r"  \[diff\].*?\n  \]", printed, re.DOTALL)
    write_files(folder, {"wirepact.toml": f'source = "new.json"\nout = "out"\n{block}'})
    accepted = run("old.json", "--format", "markdown")
    assert accepted.exit_code == 0
    assert accepted.stdout.splitlines()[:3:2] == [
        "### Accepted breaking changes",
        "- `a`: `title` is no longer sent; it was probably renamed to `summary`.",
    ]


def test_new_defaults_to_the_project(folder):
    assert run("old.json").exit_code == 2
    write_files(folder, {"wirepact.toml": 'name = "x"\nsource = "new.json"\nout = "out"'})
    assert run("old.json").exit_code == 1
    assert run("new.json").stdout == "Checked 1 tool: no findings.\n"


def test_markdown_lists_breaks_first_and_ends_with_the_bump(folder):
    lines = run("old.json", "new.json", "--format", "markdown").stdout.splitlines()
    assert lines[0] == "### Breaking changes"
    assert lines[2] == '- `list_orders`: `state` no longer accepts `"all"`.'
    assert lines[-1].startswith("Suggested version bump: major")


@pytest.mark.parametrize(
    "text",
    [
        "<img src=x>",
        "[a](b)",
        "`<b>` ``<i>",
        "a\n\n# b",
        "*a* _b_ ~~c~~",
        "@all #1 www.example.com",
        '"`"<b>\\',
        "&lt;",
    ],
)
def test_a_servers_text_stays_text_in_markdown(text):
    findings = diff_tool({INPUT: obj(**{text: STRING}, e={"enum": [text, 1]})}, {INPUT: obj(e={"const": 1})}).findings
    page = render(Report(1, [*findings, Finding(rule="r", tool=text, message=text, help=text)]), "markdown")
    blocks = MarkdownIt("commonmark").enable("strikethrough").parse(page)
    inline = [token for block in blocks for token in block.children or ()]
    assert {token.type for token in inline} == {"text", "code_inline"}
    assert [block.tag for block in blocks if block.type == "heading_open"] == ["h3"]
    assert not re.search(r"[@#<&]|www\.", "".join(token.content for token in inline if token.type == "text"))
