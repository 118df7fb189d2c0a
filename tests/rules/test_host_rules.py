from datetime import date

import pytest

from support.rules import TEXT, findings_of, nested, taking, tool
from wirepact.rules.hosts import HOSTS
from wirepact.rules.registry import rules_of
from wirepact.schema.validator import DRAFT_07, DRAFT_2020_12

V, W = "violation", "warning"
REF = {"$ref": "#/$defs/A"}
DEFS = {"$defs": {"A": TEXT}}
OBJECT = {"type": "object"}


def linked(**more):
    return taking(REF, **{"$defs": {"A": {**OBJECT, "properties": {"next": REF}, **more}}})


def levels(count):
    return taking(nested(count - 1, lambda inner: {"properties": {"a": inner}}))


def many(count):
    return [tool(f"t{number}") for number in range(count)]


# The rule, the host, the severity there, what trips it, and the nearest thing that does not.
CASES = [
    ("name-characters", "claude-ai", V, tool("a.b"), tool("a-b")),
    ("name-characters", "codex", W, tool("a-b"), tool("a_b")),
    ("name-start", "gemini-parameters", V, tool("1a"), tool("_1")),
    ("name-length", "bedrock", V, tool("a" * 65), tool("a" * 64)),
    ("name-length", "cursor", V, tool("a" * 54), tool("a" * 53)),
    ("parameter-name", "anthropic", V, taking(properties={"ids[]": TEXT}), taking({"properties": {"ids[]": TEXT}})),
    ("reserved-parameter", "gemini-cli", W, taking(properties={"wait_for_previous": TEXT}), tool()),
    ("array-items", "openai", V, taking({"type": ["array"], "prefixItems": [TEXT]}), taking({"items": {}})),
    ("missing-properties", "openai", V, tool(inputSchema=OBJECT), taking(properties={})),
    ("boolean-property", "opencode", V, tool(outputSchema={"properties": {"a": True}}), taking(items=False)),
    ("untyped-parameter", "claude-code", W, taking({}), taking({"enum": [1]})),
    ("dialect", "anthropic", V, taking({"items": [TEXT]}, **{"$schema": DRAFT_07}), taking(**{"$schema": DRAFT_07})),
    ("dialect", "vscode", V, taking({"additionalItems": 1}), taking({"prefixItems": [TEXT]})),
    ("output-dialect", "claude-code", V, tool(outputSchema={"$schema": DRAFT_07}), tool(outputSchema=OBJECT)),
    ("output-root", "typescript-sdk-1", V, tool(outputSchema={"type": "array"}), tool(outputSchema=OBJECT)),
    ("undeclared-required", "vscode", W, taking(required=["q"]), taking(required=["p"])),
    ("open-object", "openai-strict", V, tool(), taking(additionalProperties=False)),
    ("optional-property", "openai-strict", V, tool(), taking(required=["p"])),
    ("recursion", "anthropic-strict", V, linked(), taking(REF, **DEFS)),
    ("recursion", "gemini", V, linked(required=["next"]), linked()),
    ("root-keyword", "anthropic", V, taking(anyOf=[OBJECT]), taking({"anyOf": [OBJECT]})),
    ("root-keyword", "claude-code", W, taking(oneOf=[OBJECT]), taking(**{"not": TEXT})),
    ("root-keyword", "openai", V, taking(**{"not": TEXT}), tool()),
    ("keyword", "copilot-studio", V, taking(REF, **DEFS), taking(properties={"$ref": TEXT})),
    ("dropped-keyword", "codex", W, taking({"minimum": 1}), taking({"enum": [1]})),
    (
        "undeclared-dialect",
        "gemini-cli",
        W,
        taking({"prefixItems": [TEXT]}),
        taking({"prefixItems": [TEXT]}, **{"$schema": DRAFT_2020_12}),
    ),
    ("reference-siblings", "gemini", V, taking({**REF, "title": "A"}, **DEFS), taking(REF, **DEFS)),
    ("reference-in-all-of", "anthropic-strict", V, taking({"allOf": [REF]}, **DEFS), taking({"anyOf": [REF]}, **DEFS)),
    ("type-array", "cursor", W, taking({"type": ["string", "null"]}), tool()),
    ("enum", "gemini-parameters", V, taking({"type": "integer", "enum": [1]}), taking({**TEXT, "enum": ["a"]})),
    ("misplaced-properties", "gemini-parameters", V, taking({**TEXT, "properties": {}}), tool()),
    ("exclusive-minimum", "copilot-studio", V, taking({"type": "integer", "exclusiveMinimum": 0}), tool()),
    ("min-items", "anthropic-strict", V, taking({"minItems": 2}), taking({"minItems": 1})),
    ("format", "openai-strict", V, taking({**TEXT, "format": "uri"}), taking({**TEXT, "format": "uuid"})),
    ("pattern", "openai", V, taking({"pattern": r"^(?!\.)"}), taking({"pattern": r"\(?=[(?!](?<a>b)\b"})),
    ("pattern", "anthropic-strict", V, taking({"pattern": r"(a)\1"}), taking({"pattern": r"\\1[\b]"})),
    ("description-length", "claude-code", W, tool(description="a" * 4097), tool(description="a" * 4096)),
    ("inner-description-length", "vscode", W, taking({"description": "a" * 1025}), tool(description="a" * 1025)),
    ("empty-description", "bedrock", V, tool(description=""), tool(description=None)),
    ("schema-size", "codex", W, taking({"description": "é" * 2500}), taking({"examples": ["a" * 5000]})),
    ("schema-size", "claude-ai", V, taking({"title": "a" * 16_384}), taking({"title": "a" * 16_000})),
    ("schema-size", "openai-strict", V, levels(11), levels(10)),
    ("schema-size", "openai-strict", V, taking({"enum": list(range(1001))}), taking({"enum": list(range(1000))})),
    ("tool-size", "chatgpt", W, tool(description="a" * 21_000), tool(description="a" * 19_000)),
    ("list-size", "openai", V, many(129), many(128)),
    ("list-size", "anthropic-strict", V, taking(properties=dict.fromkeys(map(str, range(25)), TEXT)), many(20)),
    ("missing-hint", "chatgpt", W, tool(), tool(annotations={"readOnlyHint": False})),
    ("unlabelled-tool", "anthropic-directory", V, tool(title="A"), tool(title="A", annotations={"readOnlyHint": True})),
]

BY_DEFAULT = {
    "name-characters",
    "name-length",
    "parameter-name",
    "root-keyword",
    "array-items",
    "boolean-property",
    "dialect",
    "output-dialect",
}


def severities(rule, tools, **options):
    findings = findings_of(*(tools if isinstance(tools, list) else [tools]), **options)
    return [found.severity for found in findings if found.rule == f"host-{rule}"]


@pytest.mark.parametrize(("rule", "host", "severity", "trips", "fits"), CASES, ids=[f"{c[0]}-{c[1]}" for c in CASES])
def test_a_named_host(rule, host, severity, trips, fits):
    assert severities(rule, trips, hosts=[host]) == [severity]
    assert severities(rule, fits, hosts=[host]) == []


def test_with_no_host_named_only_the_common_faults_speak_and_only_warn():
    spoken = {(rule, severity) for rule, _, _, trips, _ in CASES for severity in severities(rule, trips)}
    assert spoken == {(rule, W) for rule in BY_DEFAULT}


def test_every_rule_has_a_case_and_every_limit_its_hosts_and_dated_source():
    rules = rules_of("host")
    assert {f"host-{case[0]}" for case in CASES} == set(rules)
    limits = [limit for rule in rules.values() for limit in rule.limits]
    assert {host for limit in limits for host in limit.hosts} == set(HOSTS)
    assert all(limit.source.where and date.fromisoformat(limit.source.date) for limit in limits)


def test_hosts_that_trip_alike_share_a_finding():
    [finding] = findings_of(tool("a.b"), hosts=["openai", "vscode"])
    assert finding.message == (
        'The name holds ".". On claude-ai, claude-desktop: all of the server\'s tools vanish. '
        "On openai: every model request fails. On vscode: it is replaced by `_`."
    )


def test_lengths_count_the_servers_name():
    long = tool("a" * 47)
    assert severities("name-length", long, hosts=["vscode"]) == []
    assert severities("name-length", long, hosts=["vscode"], server_name="s" * 40) == [W]
    assert severities("name-length", tool("a" * 46), hosts=["vscode"], server_name="s" * 40) == []
