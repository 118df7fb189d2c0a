"""Each check of the running server, against a server that is broken in just that way."""

import json
import sys
from functools import partial

import pytest
from click.testing import CliRunner

from support import flawed_server, write_files
from wirepact.catalog import Catalog
from wirepact.cli import main
from wirepact.gates.live.capability import capability_findings
from wirepact.gates.live.contract import contract_findings
from wirepact.gates.live.plan import Plan
from wirepact.gates.live.probe import visit_server
from wirepact.gates.live.spec import spec_findings
from wirepact.gates.saved_calls import checked_fixtures, run_findings
from wirepact.sources import connect

FIXTURES = {
    "fixtures/double/two.json": '{"arguments": {"n": 2}, "result": {"n": 4}, "run": true, "exact": true}',
    "fixtures/wipe/saved.json": '{"arguments": {"n": 7}}',
}


def command(*flaws):
    return [sys.executable, "-S", flawed_server.__file__, *flaws]


def examine(root, *flaws, tools=flawed_server.TOOLS, is_ours=True, fixtures=FIXTURES):
    catalog = Catalog(tools)
    sound, problems = checked_fixtures(write_files(root, fixtures), catalog)
    assert not problems
    plan = Plan.of(catalog, sound, is_ours=is_ours)
    visits = visit_server(partial(connect, command(*flaws), root=root), plan)
    parts = contract_findings(visits, plan), spec_findings(visits), capability_findings(visits)
    return visits, [finding for part in (*parts, run_findings(visits, plan)) for finding in part]


def calls(root):
    return [json.loads(line) for line in (root / "calls.log").read_text().splitlines()]


@pytest.mark.parametrize("is_ours", [True, False])
def test_a_sound_server_passes_under_every_revision(tmp_path, is_ours):
    visits, findings = examine(tmp_path, is_ours=is_ours)
    assert findings == []
    assert [str(visit.audience) for visit in visits] == [
        "2026-07-28",
        "2026-07-28 with Apps",
        "2025-11-25",
        "2025-11-25 with Apps",
        "2025-06-18",
        "2025-03-26",
        "2024-11-05",
    ]


@pytest.mark.parametrize(("flaw", "revisions"), [("old-only", {"2025-06-18"}), ("modern-only", {"2026-07-28"})])
def test_only_the_revisions_that_are_offered_are_checked(tmp_path, flaw, revisions):
    visits, findings = examine(tmp_path, flaw, is_ours=False)
    assert findings == []
    assert {visit.audience.revision for visit in visits} == revisions
    assert any(visit.replies_to("resources/read") for visit in visits)


@pytest.mark.parametrize(
    ("flaw", "rule", "severity", "words"),
    [
        ("reworded", "served-differs", "violation", '"Twice.", where the catalog has "Double a number."'),
        ("needs-apps", "served-differs", "violation", "does not list the tool. (Under 2026-07-28, 2025-11-25, "),
        ("extra-tool", "outside-catalog", "warning", "not in the catalog"),
        ("boolean-as-text", "invalid-message", "violation", "tools[0].annotations.readOnlyHint"),
        ("array-output", "invalid-message", "violation", "outputSchema.type`: Input should be 'object'. (Under 2025-"),
        ("null-title", "invalid-message", "violation", "`tools[0].title` is null"),
        ("no-envelope", "invalid-message", "violation", "`resultType`: Field required. (Under 2026-07-28, 2026-07-28 "),
        ("no-content", "invalid-message", "violation", "`content`: Field required"),
        ("bad-notification", "invalid-message", "violation", "notifications/message is not valid: `params.level`"),
        ("unknown-wrong-code", "unknown-tool-error", "violation", "-32603"),
        ("unknown-as-result", "unknown-tool-error", "warning", "isError"),
        ("takes-anything", "bad-arguments-error", "violation", "a successful result"),
        ("bad-as-error", "bad-arguments-error", "warning", "2025-11-25, 2025-11-25 with Apps.)"),
        ("boasts-prompts", "broken-capability", "violation", "prompts/list gives error -32601"),
        ("boasts-logging", "broken-capability", "violation", "logging/setLevel"),
        ("boasts-completions", "broken-capability", "violation", "completion/complete"),
        ("hides-tools", "hidden-capability", "violation", "`tools` is not advertised"),
        ("hides-resources", "hidden-capability", "violation", "`resources` is not advertised"),
        ("hides-extensions", "hidden-capability", "violation", "io.modelcontextprotocol/ui"),
        ("app-missing", "unreadable-app", "violation", "error -32602"),
        ("app-mime", "unreadable-app", "violation", "no content of the type"),
        ("no-text", "app-only-answer", "violation", "nothing to read"),
        ("fails", "fixture-failed", "violation", "The call failed"),
        ("triples", "fixture-failed", "violation", "`result.n` is 6, where the fixture has 4."),
        ("breaks-schema", "fixture-failed", "violation", "breaks the output schema. `result.n`"),
        ("no-structuredContent", "fixture-failed", "violation", "no structured result"),
    ],
)
def test_each_flaw_is_found(tmp_path, flaw, rule, severity, words):
    _, findings = examine(tmp_path, flaw)
    assert [found for found in findings if (found.rule, found.severity) == (rule, severity) and words in found.message]


def test_a_call_that_never_ends_fails_its_fixture(tmp_path, monkeypatch):
    monkeypatch.setattr("wirepact.gates.live.probe.REPLY_SECONDS", 1.5)
    _, [finding] = examine(tmp_path, "hangs", "modern-only")
    assert finding.rule == "fixture-failed"
    assert "timed out" in finding.message.lower()


def test_no_valid_arguments_are_invented(tmp_path):
    examine(tmp_path)
    made = [(name, arguments) for name, arguments in calls(tmp_path) if name in ("double", "wipe")]
    assert {json.dumps(call) for call in made} == {'["double", {"n": 2}]', '["double", {"n": [[]]}]'}


@pytest.mark.parametrize("flaws", [(), ("old-only",), ("modern-only",)])
def test_a_fixture_of_a_tool_that_writes_runs_once_and_last(tmp_path, flaws):
    fixtures = {**FIXTURES, "fixtures/wipe/go.json": '{"arguments": {"n": 7}, "run": true}'}
    visits, findings = examine(tmp_path, *flaws, is_ours=False, fixtures=fixtures)
    assert findings == []
    assert [call for call in calls(tmp_path) if call[0] == "wipe"] == calls(tmp_path)[-1:] == [["wipe", {"n": 7}]]
    assert [fixture.tool for fixture, _ in visits[0].fixture_calls] == ["double", "wipe"]


def test_a_failed_fixture_comes_with_the_command_that_repeats_it(tmp_path):
    _, [finding] = examine(tmp_path, "fails", "modern-only")
    assert finding.help.endswith("""wirepact call double '{"n": 2}'""")


def test_an_adopted_tool_that_writes_gets_no_bad_arguments(tmp_path):
    _, findings = examine(tmp_path, tools=flawed_server.TOOLS[1:], is_ours=False, fixtures={})
    assert "wipe" not in {name for name, _ in calls(tmp_path)}
    assert "not-probed" in {finding.rule for finding in findings}


@pytest.mark.parametrize(
    ("schema", "read_only", "expected"),
    [
        ({"type": "object"}, True, None),
        ({"type": "object", "properties": {"any": {}}}, True, None),
        ({"type": "object", "properties": {"rows": {"type": "array"}}}, True, {"rows": {"wirepact_probe": []}}),
        ({"type": "object", "additionalProperties": False}, True, {"wirepact_probe": [[]]}),
        ({"type": "object", "additionalProperties": False}, False, None),
        (flawed_server.NUMBER, False, {"n": [[]]}),
    ],
)
def test_bad_arguments_are_sent_only_where_the_schema_refuses_them(schema, read_only, expected):
    tool = {"name": "t", "inputSchema": schema, "annotations": {"readOnlyHint": read_only}}
    assert Plan.of(Catalog([tool]), [], is_ours=True).bad_arguments.get("t") == expected


def adopted(root, *flaws):
    write_files(root, {**FIXTURES, "wirepact.toml": f'source = {json.dumps(command(*flaws))}\nout = "contracts"\n'})
    assert CliRunner().invoke(main, ["generate", "--dir", root]).exit_code == 0
    return CliRunner().invoke(main, ["test", "--dir", root])


def statuses(result):
    return {line[:12].strip(): line[12:21].strip() for line in result.stdout.splitlines()[:5]}


def test_an_adopted_server_goes_through_the_gate(tmp_path):
    result = adopted(tmp_path)
    assert result.exit_code == 0, result.output
    assert statuses(result) == dict.fromkeys(["contract", "spec", "capability", "fixtures"], "passed") | {
        "pytest": "skipped"
    }


def test_a_failed_part_is_named(tmp_path):
    result = adopted(tmp_path, "triples")
    assert result.exit_code == 1
    assert [part for part, status in statuses(result).items() if status == "failed"] == ["fixtures"]


def test_a_server_that_dies_fails_the_parts_that_need_it(tmp_path):
    result = adopted(tmp_path, "crashes")
    assert result.exit_code == 2
    assert list(statuses(result).values())[:4] == ["not run"] * 4
    assert "out of memory" in result.stdout
