"""The rules over the tools of 70 public servers."""

import json
from collections import Counter

import jsonschema
import pytest

from support import CORPUS
from support.rules import findings_of, invoke, taking
from wirepact import root_tool
from wirepact.rules.hosts import HOSTS

FILES = sorted((CORPUS / "tools").glob("*.json"))


@pytest.fixture(scope="module")
def tools():
    return [tool for file in FILES for tool in json.loads(file.read_bytes())["tools"]]


def test_the_counts_equal_those_of_a_separate_script(tools):
    report = json.loads(invoke("check", *FILES, "--format", "json").stdout)
    violations = [found for found in report["findings"] if found["severity"] == "violation"]
    assert report["checked"] == 964
    assert len({(found["file"], found["tool"]) for found in violations}) == 69
    assert Counter(found["rule"] for found in violations) == {"no-properties": 69, "input-not-object": 9}
    assert sum(found["rule"] == "undescribed-property" for found in report["findings"]) == 879
    assert sum(not root_tool.conforms(tool) for tool in tools) == 69
    assert sum(map(len, root_tool.report(tools).warnings.values())) == 879


def test_another_validator_rejects_each_default_that_is_reported(tools):
    reported = [(tool, found.path) for tool in tools for found in findings_of(tool) if found.rule == "invalid-default"]
    assert len(reported) == 87
    for node, path in reported:
        for key in path[:-1]:
            node = node[key]
        assert not jsonschema.Draft202012Validator(node).is_valid(node["default"])


def test_every_host_rule_runs_over_every_tool(tools):
    assert all(found.help and found.message for found in findings_of(*tools, hosts=HOSTS))


def test_no_schema_of_the_json_schema_suite_is_called_invalid():
    files = (CORPUS / "json-schema-suite").rglob("*.json")
    schemas = [group["schema"] for file in files for group in json.loads(file.read_bytes())]
    assert len(schemas) > 300
    findings = findings_of(*({**taking(), "outputSchema": schema} for schema in schemas), hosts=HOSTS)
    assert [found for found in findings if found.rule == "invalid-schema"] == []
