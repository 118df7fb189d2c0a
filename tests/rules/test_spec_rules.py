import json
import random

import pytest

from support.rules import TEXT, findings_of, nested, taking, tool
from wirepact.rules.hosts import HOSTS
from wirepact.rules.registry import rules_of
from wirepact.schema.validator import DRAFT_07
from wirepact.text import format_path

P = "inputSchema.properties.p"
OLD = {"$schema": DRAFT_07}
COUNT = {"$defs": {"a/b c": {"type": "integer"}}}
COUNT_REF = "#/$defs/a~1b%20c"


def header(name, **schema):
    return {**TEXT, "x-mcp-header": name, **schema}


BROKEN = [
    ("name-format", "name", tool("get weather")),
    ("name-format", "name", tool("a" * 129)),
    ("malformed-field", "title", tool(title=3)),
    ("malformed-field", "outputSchema", tool(outputSchema=True)),
    ("malformed-field", "annotations.readOnlyHint", tool(annotations={"readOnlyHint": "true"})),
    ("malformed-field", "execution.taskSupport", tool(execution={"taskSupport": "always"})),
    ("malformed-field", "icons[0].src", tool(icons=[{}])),
    ("null-field", "_meta", tool(_meta=None)),
    ("null-field", "icons[0].theme", tool(icons=[{"src": "data:,", "theme": None}])),
    ("unsafe-icon", "icons[0].src", tool(icons=[{"src": "javascript:0"}])),
    ("meta-key-format", "_meta._mine", tool(_meta={"_mine": 1})),
    ("schema-bounds", None, taking(nested(60_000, lambda inner: {"not": inner}))),
    ("schema-bounds", None, taking({"default": nested(60_000, lambda inner: [inner])})),
    ("broken-reference", f"{P}.$ref", taking({"$ref": "#/$defs/Gone"})),
    ("broken-reference", f"{P}.$ref", taking({"$ref": "other.json"})),
    ("unknown-dialect", "inputSchema.$schema", taking(**{"$schema": "urn:mine"})),
    ("invalid-schema", "inputSchema.required", taking(required=None)),
    ("invalid-schema", f"{P}.type", taking({"type": "str"})),
    ("invalid-schema", f"{P}.items", taking({"type": "array", "items": [TEXT]})),
    ("invalid-schema", f"{P}.items.items.minimum", taking({"items": {"items": {"minimum": "1"}}}, **OLD)),
    ("invalid-schema", "outputSchema.required", tool(outputSchema={"type": "object", "required": True})),
    ("invalid-pattern", f"{P}.pattern", taking({"pattern": "(?P<year>a)"})),
    ("invalid-pattern", f"{P}.pattern", taking({"pattern": "[", "default": ""})),
    ("impossible-required", "inputSchema.required", taking(required=["q"], additionalProperties=False)),
    ("impossible-required", f"{P}.required", taking({"properties": {"a": False}, "required": ["a"]})),
    ("undeclared-required", "inputSchema.required", taking(required=["q"])),
    ("empty-range", f"{P}.minimum", taking({"minimum": 2, "maximum": 1})),
    ("empty-range", f"{P}.enum", taking({"enum": []})),
    ("invalid-default", f"{P}.default", taking({"type": "string", "default": None})),
    ("invalid-default", f"{P}.default", taking({"$ref": COUNT_REF, "default": "a"}, **COUNT)),
    ("invalid-default", f"{P}.default", taking({"$ref": COUNT_REF, "default": "a"}, **COUNT, **{"$id": "urn:a:b"})),
    ("invalid-default", f"{P}.default", taking({"allOf": [{"$ref": COUNT_REF}], "default": "a"}, **COUNT, **OLD)),
    ("invalid-default", f"{P}.default", taking({"items": [TEXT], "default": [1]}, **OLD)),
    ("invalid-default", f"{P}.default", taking({"anyOf": [{"const": n} for n in range(300)], "default": -1})),
    ("invalid-header", f"{P}.x-mcp-header", taking(header("a b"))),
    ("invalid-header", f"{P}.x-mcp-header", taking(header("A\n"))),
    ("invalid-header", f"{P}.x-mcp-header", taking(header("A", type="number"))),
    ("invalid-header", f"{P}.items.x-mcp-header", taking({"items": header("A")})),
    ("invalid-header", f"{P}.x-mcp-header", taking(properties={"a": header("Region"), "p": header("region")})),
    ("secret-header", "inputSchema.properties.api_key.x-mcp-header", taking(properties={"api_key": header("Key")})),
]

SOUND = [
    tool("a.b-c_D9", title="A", icons=[{"src": "https://example.com/a.png", "sizes": ["any"]}]),
    tool(_meta={"com.example/a-b": 1, "ui": nested(60_000, lambda inner: [inner])}),
    taking({"type": "array", "items": [TEXT], "default": ["a"]}, **OLD),
    taking({"$ref": COUNT_REF, "default": 1}, **COUNT),
    taking({"$ref": COUNT_REF, "minimum": 5, "default": 1}, **COUNT, **OLD),
    taking({"type": "string", "format": "date", "default": "today"}),
    taking({"properties": {"default": TEXT, "pattern": TEXT, "required": TEXT, "enum": TEXT}}),
    taking({"pattern": r"^(?<year>\d{4})(?!x)\p{L}$"}),
    taking(anyOf=[{"properties": {"a": TEXT}, "required": ["p"]}]),
    taking(required=["x1"], patternProperties={"^x": TEXT}, additionalProperties=False),
    taking(required=["q"], additionalProperties=TEXT),
    taking({"type": "object", "properties": {"page_token": header("Page")}}),
]


def spec_findings(*tools):
    return [found for found in findings_of(*tools) if found.rule in rules_of("spec")]


@pytest.mark.parametrize(("rule", "path", "definition"), BROKEN, ids=[case[0] for case in BROKEN])
def test_broken(rule, path, definition):
    [finding] = spec_findings(definition)
    assert finding.rule == rule
    assert path in (None, format_path(finding.path))


@pytest.mark.parametrize("definition", SOUND)
def test_sound(definition):
    assert spec_findings(definition) == []


def test_every_rule_has_a_case():
    assert {case[0] for case in BROKEN} | {"duplicate-name"} == set(rules_of("spec"))


def test_duplicates():
    found = spec_findings(tool("a"), tool("A"), tool("a"), tool(""), tool(""))
    assert [(finding.rule, finding.tool) for finding in found] == [("duplicate-name", "a")] * 2


def test_a_misspelt_required_key_gets_the_near_one():
    [finding] = findings_of(taking(properties={"query": TEXT}, required=["querry"]))
    assert finding.help == 'Did you mean "query"?'


def test_a_pattern_that_does_not_compile_hides_no_other_default():
    properties = {"a": {"pattern": "[", "default": ""}, "b": {"type": "integer", "default": ""}}
    properties["c"] = {"$ref": "#", "default": {}}
    found = [(each.rule, each.path[2]) for each in spec_findings(taking(properties=properties))]
    assert found == [("invalid-pattern", "a"), ("invalid-default", "b")]


def test_junk_anywhere_gives_findings_and_no_exception():
    keywords = """type properties required items prefixItems anyOf allOf enum const default pattern patternProperties
        format minimum maximum minItems maxItems description additionalProperties $ref $defs $id $schema x-mcp-header
        name title annotations icons src _meta execution inputSchema outputSchema""".split()  # noqa: SIM905
    leaves = [None, True, False, 0, -1.5, 10**40, "", "object", "array", "#", "(", "\ud800", DRAFT_07, [], {}]
    chance = random.Random(4)

    def junk(depth):
        if not depth or chance.random() < 0.35:
            return chance.choice(leaves)
        if chance.random() < 0.2:
            return [junk(depth - 1) for _ in range(2)]
        return {key: junk(depth - 1) for key in chance.sample(keywords, 3)}

    tools = [made for _ in range(1500) for made in (junk(3), tool(inputSchema=junk(3)), taking(junk(2)))]
    findings = findings_of(*json.loads(json.dumps(tools)), hosts=HOSTS)
    assert len({finding.rule for finding in findings}) > 30
    assert all(finding.message and finding.help for finding in findings)
