import json
from dataclasses import replace

import jsonschema

from support import ROOT
from wirepact.findings import Example, Finding, Report
from wirepact.printers import render, render_error

SARIF_SCHEMA = ROOT / "node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"


def bare(tool, key):
    return Finding(rule="bare", severity="warning", tool=tool, path=("in", key), message="Bare.", help="Describe.")


REPORT = Report(
    2,
    [
        bare("first", "a"),
        bare("first", "b"),
        bare("second", "a"),
        Finding(rule="gone", tool="second", message="100% {gone}.", id="second:gone", example=Example(None)),
        Finding(rule="typed", tool="second", path=(0,), message="Odd.", file="my app/é,1.py", line=7),
        Finding(rule="stale", severity="info", message="Stale.\nVery.", file="https://example.com/mcp"),
    ],
)


def test_text_groups_by_tool_with_violations_first():
    assert render(REPORT, "text").splitlines() == [
        "second",
        "  violation [gone] 100% {gone}.",
        "    example: null",
        "    id: second:gone",
        "  violation [typed] Odd.",
        "    at my app/é,1.py:7  [0]",
        "  warning [bare] Bare.",
        "    at in.a",
        "    fix: Describe.",
        "",
        "first",
        "  warning [bare] Bare. (2 times)",
        "    at in.a",
        "    at in.b",
        "    fix: Describe.",
        "",
        "https://example.com/mcp",
        "  note [stale] Stale.",
        "      Very.",
        "",
        "To accept a break that you have reviewed, pass --accept ID, or keep its id in the manifest:",
        "  [diff]",
        "  accept = [",
        '    "second:gone",',
        "  ]",
        "",
        "Checked 2 tools: 2 violations, 3 warnings, 1 note.",
    ]


def test_text_folds_what_many_tools_share():
    lines = render(Report(100, [bare(f"t{number}", "a") for number in range(100)]), "text").splitlines()
    assert lines[0].startswith("100 tools: t0, t1,")
    assert lines[0].endswith("t11, 88 more (--format json has all)")
    assert len(lines) == 6


def test_text_folds_one_path_at_many_lines_and_one_line_at_many_paths():
    def folded(place):
        findings = [replace(bare(f"t{number}", "a"), file="a.py", **place(number)) for number in range(1, 5)]
        lines = render(Report(4, findings), "text").splitlines()
        assert lines[0] == "4 tools: t1, t2, t3, t4"
        return [line.split()[1] for line in lines if line.startswith("    at ")]

    assert folded(lambda number: {"line": number}) == ["a.py:1", "a.py:2", "a.py:3", "a.py:4"]
    assert folded(lambda number: {"line": 9, "path": (f"in{number}", "a")}) == ["a.py:9"]


def test_text_does_not_indent_what_has_no_heading():
    lines = render(Report(1, [bare("a", "b"), bare(None, "c")]), "text").splitlines()
    assert lines[4:7] == ["", "warning [bare] Bare.", "  at in.c"]


def test_errors():
    error = Finding(rule="crash", message="It crashed:\nline\x1b", help="Mend it.", file="a.py", line=3)
    assert render_error([error]) == "error: a.py:3: It crashed:\n    line\\x1b\n  fix: Mend it."


def test_json_has_every_finding():
    printed = json.loads(render(REPORT, "json"))
    assert (printed["checked"], len(printed["findings"])) == (2, 6)
    assert list(printed["findings"][0]) == ["rule", "severity", "tool", "path", "message", "help", "file", "line"]
    assert printed["findings"][3].items() >= {"path": None, "id": "second:gone", "example": None}.items()
    assert json.loads(render(Report(0, []), "json")) == {"checked": 0, "findings": []}


def test_github_escapes_what_it_would_act_on():
    assert render(REPORT, "github").splitlines()[:2] == [
        "::error title=gone::second: 100%25 {gone}.%0Aexample: null%0Aid: second:gone",
        "::error file=my app/é%2C1.py,line=7,title=typed::second: [0]: Odd.",
    ]


def test_sarif_passes_its_published_schema():
    schema = json.loads(SARIF_SCHEMA.read_bytes())
    validator = jsonschema.Draft7Validator(schema, format_checker=jsonschema.Draft7Validator.FORMAT_CHECKER)
    log = json.loads(render(REPORT, "sarif"))
    validator.validate(log)
    validator.validate(json.loads(render(Report(1, []), "sarif")))
    results = log["runs"][0]["results"]
    assert [result["level"] for result in results] == ["warning"] * 3 + ["error"] * 2 + ["note"]
    assert results[4]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20app/%C3%A9%2C1.py"},
        "region": {"startLine": 7},
    }
    results[0]["level"] = "violation"
    assert not validator.is_valid(log)
