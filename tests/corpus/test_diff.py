import json

import pytest

from support import CORPUS
from support.diffing import INPUT, OUTPUT, judge, try_edits
from wirepact.catalog import Catalog
from wirepact.diff import diff_catalogs

SERVERS = sorted((CORPUS / "tools").glob("*.json"))


def tools_in(path):
    return json.loads(path.read_bytes())["tools"]


def history(server):
    old, new = (tools_in(CORPUS / "history" / server / name) for name in ("old.json", "new.json"))
    findings = diff_catalogs(Catalog(old), Catalog(new)).findings
    return {tool["name"]: tool for tool in old}, {tool["name"]: tool for tool in new}, findings


@pytest.mark.parametrize(("server", "removed"), [("github", 12), ("bicep", 3), ("dockerhub", 0)])
def test_a_history_shows_its_removed_tools_and_is_decided(server, removed):
    old, new, findings = history(server)
    assert {finding.tool for finding in findings if finding.rule == "tool-removed"} == old.keys() - new.keys()
    assert len(old.keys() - new.keys()) == removed
    assert "undecided" not in {finding.rule for finding in findings}
    assert len({finding.id for finding in findings}) == len(findings)
    for finding in filter(lambda finding: finding.example, findings):
        key = finding.path[0]
        verdicts = [judge(tools[finding.tool][key]).is_valid(finding.example.value) for tools in (old, new)]
        assert verdicts == [key == INPUT, key == OUTPUT]


def test_every_known_break_is_found():
    findings = history("github")[2]
    known = json.loads((CORPUS / "history/github/known-breaks.json").read_bytes())
    for entry, field in zip(known, ["query", "issue_number", "state", "state", "direction", "body"], strict=True):
        breaks = [f for f in findings if f.tool == entry["tool"] and f.severity == "violation" and f.example]
        assert any(f"`{field}`" in finding.message for finding in breaks), entry


def test_every_catalog_is_silent_against_itself_and_against_a_refactor():
    def refactored(schema):
        # It is no longer the same text, so all of it is compared.
        return {**dict(reversed(schema.items())), "$comment": "edited"}

    assert len(SERVERS) == 70
    for tools in map(tools_in, SERVERS):
        others = [tool | {key: refactored(tool[key]) for key in (INPUT, OUTPUT) if key in tool} for tool in tools]
        assert diff_catalogs(Catalog(tools), Catalog(tools)).findings == []
        assert diff_catalogs(Catalog(tools), Catalog(others[::-1])).findings == []


def test_no_edit_of_a_real_schema_called_safe_has_a_counterexample():
    tools = [tool for path in SERVERS for tool in tools_in(path)]
    tally = try_edits(1, [(key, tool[key]) for tool in tools for key in (INPUT, OUTPUT) if key in tool])
    assert min(tally["safe"], tally["break"], tally["examples"]) > 250
    assert tally["undecided"] < 0.02 * (tally["safe"] + tally["break"])
