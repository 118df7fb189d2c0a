"""What each kind of schema becomes, judged by the compiler and by an independent validator."""

import jsonschema
import pytest

from support.typescript import assignment, compile_statements, render_output

OUTPUT = 'Tools["it"]["output"]'
DRAFT_07 = "http://json-schema.org/draft-07/schema#"
STRING, NUMBER, NULL = {"type": "string"}, {"type": "number"}, {"type": "null"}
TYPELESS = {"properties": {"a": STRING}}


def record(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


# Each has a schema, values that it accepts, and values that it refuses.
CASES = {
    "integer": ({"type": "integer"}, [1], ["1", None]),
    "type array": ({"type": ["string", "null"]}, ["a", None], [1]),
    "no type": ({"properties": {"a": STRING}}, [{"a": "x"}, 1, [], None], [{"a": 1}]),
    "no type, used as an object and as any value": (
        {**record(other=ref("a")), **ref("a"), "$defs": {"a": TYPELESS}},
        [{"a": "x", "other": 1}, {"other": {"a": "x"}}],
        [1, [], {"a": 1}, {"other": {"a": 1}}],
    ),
    "enum": (
        {"enum": ["a", -1.5, 1e21, 1e-7, True, None, [1], {"k": {}}]},
        ["a", -1.5, 1e21, 1e-7, [1], {"k": {}}],
        ["b", False, [2], {"k": 1}],
    ),
    "whole float": ({"const": 2.0}, [2, 2.0], [3]),
    "boolean schemas": (record(any=True, none=False), [{"any": [1]}], [{"none": 1}]),
    "tuple": (
        {"type": "array", "prefixItems": [NUMBER, STRING], "items": {}, "minItems": 2, "maxItems": 2},
        [[1, "a"]],
        [["a", 1], [1], [1, "a", 2]],
    ),
    "open tuple": (
        {"type": "array", "prefixItems": [{"type": ["number", "null"]}], "items": STRING},
        [[], [None], [1, "a", "b"]],
        [["a"], [1, 2]],
    ),
    "draft-07 tuple": (
        {"$schema": DRAFT_07, "type": "array", "items": [NUMBER, STRING], "additionalItems": False},
        [[1], [1, "a"]],
        [[1, "a", 2]],
    ),
    "draft-07 has no prefixItems": ({"$schema": DRAFT_07, "type": "array", "prefixItems": [NUMBER]}, [["a"]], [1]),
    "draft-07 ignores what is beside $ref": (
        {"$schema": DRAFT_07, **record(a={"$ref": "#/definitions/n", **STRING}), "definitions": {"n": NUMBER}},
        [{"a": 1}],
        [{"a": "x"}],
    ),
    "2020-12 applies what is beside $ref": (
        {**ref("base"), **record(["b"], b=NUMBER), "$defs": {"base": record(["a"], a=STRING)}},
        [{"a": "x", "b": 1}],
        [{"a": "x"}, {"b": 1}],
    ),
    "map": ({"type": "object", "additionalProperties": NUMBER}, [{}, {"a": 1}], [{"a": "x"}, 1]),
    "map with declared keys": (
        {**record(["a", "d"], a=STRING, b=record(c=NULL)), "additionalProperties": NUMBER},
        [{"a": "x", "b": {"c": None}, "d": 2, "z": 1}],
        [{"a": 1, "d": 2}, {"a": "x"}, {"a": "x", "d": 2, "z": True}],
    ),
    "patterns": (
        {"type": "object", "patternProperties": {"^n": NUMBER, "^s": STRING}, "additionalProperties": False},
        [{"n1": 1, "s1": "a"}],
        [{"n1": None}],
    ),
    "patterns, open": ({"type": "object", "patternProperties": {"^n": NUMBER}}, [{"n": 1, "other": None}], [1]),
    "no keys": ({"type": "object", "additionalProperties": False}, [{}], [{"a": 1}, 1, "a", None]),
    "one of two keys": (
        {**record(a=STRING, b=STRING), "anyOf": [{"required": ["a"]}, {"required": ["b"]}]},
        [{"a": "x"}, {"a": "x", "b": "y"}],
        [{}, {"a": 1}],
    ),
    "one of two keys, open": (
        {"type": "object", "anyOf": [{"required": ["a"]}, {"required": ["b"]}]},
        [{"a": 1, "z": 2}],
        [{"z": 2}],
    ),
    "allOf": (
        {"allOf": [ref("base"), {"properties": {"b": NUMBER}}], "$defs": {"base": record(["a"], a=STRING)}},
        [{"a": "x", "b": 1}],
        [{"b": 1}, {"a": "x", "b": "y"}],
    ),
    "oneOf": (
        {"type": "object", "oneOf": [{"properties": {"k": {"const": k}}, "required": ["k"]} for k in "ab"]},
        [{"k": "a"}],
        [{"k": "c"}, 1],
    ),
    "keys under a condition": (
        {**record(k=STRING), "if": record(k={"const": "a"}), "then": ref("more"), "$defs": {"more": record(n=NUMBER)}},
        [{"k": "a", "n": 1}, {"k": "b", "n": "anything"}],
        [{"k": 1}],
    ),
    "pointer": (
        record(a=record(["n"], n=NUMBER), b={"$ref": "#/properties/a"}, c={"$ref": "#"}),
        [{"b": {"n": 1}, "c": {"a": {"n": 2}}}],
        [{"b": {}}, {"c": {"a": 1}}],
    ),
    "anchor": ({"$ref": "#n", "$defs": {"a/b c": {"$anchor": "n", **NUMBER}}}, [1], ["a"]),
    "outside the keywords": ({"$ref": "#/components/Pet", "components": {"Pet": STRING}}, ["a"], [1]),
    "any JSON": (
        {
            "anyOf": [
                STRING,
                {"type": "array", "prefixItems": [{"$ref": "#"}], "items": {"$ref": "#"}},
                {"type": "object", "additionalProperties": {"$ref": "#"}},
            ]
        },
        [{"a": ["b", {"c": []}]}],
        [{"a": ["b", {"c": 1}]}],
    ),
    "recursion in a tuple's optional item": (
        {"type": "array", "prefixItems": [STRING, {"type": "array", "items": {"$ref": "#"}}], "minItems": 1},
        [["a"], ["a", [["b", []]]]],
        [["a", [[1]]]],
    ),
    "recursion in a tuple's rest": (
        {"type": "array", "prefixItems": [STRING], "items": {"type": "array", "items": {"$ref": "#"}}},
        [["a", [["b"]], []]],
        [["a", [[1]]]],
    ),
    "recursion in both": (
        {"type": "array", "prefixItems": [{"type": "array", "items": {"$ref": "#"}}], "items": {"$ref": "#"}},
        [[[[]], []]],
        [[[], 1]],
    ),
    "odd keys": (
        record(["a-b"], **dict.fromkeys(["a-b", "", "1", "new", 'q"\\\n\u2028', "é", "$ref", "__proto__"], NUMBER)),
        [{"a-b": 1, "": 2, "1": 3, "new": 4, 'q"\\\n\u2028': 5, "é": 6, "$ref": 7, "__proto__": 8}],
        [{"a-b": 1, 'q"\\\n\u2028': "x"}],
    ),
    "keys that every object has": (record(constructor=STRING, valueOf=NUMBER), [{}, {"valueOf": 1}], [{"valueOf": ""}]),
    "many unions at once": (
        {"type": "object", "allOf": [{"anyOf": [{"required": [f"{k}{n}"]} for k in "abcdefghijk"]} for n in range(6)]},
        [],
        [{}],
    ),
}

# Each has a schema, and whether a field that it does not declare may be read.
READS = {
    "declared, open": (record(a=STRING), False),
    "declared, closed": ({**record(a=STRING), "additionalProperties": False}, False),
    "none declared, closed": ({**record(), "additionalProperties": False}, False),
    "declared in arms": ({"type": "object", "anyOf": [record(a=STRING), record(b=STRING)]}, False),
    "declared by reference": ({**record(), **ref("a"), "$defs": {"a": record(a=STRING)}}, False),
    "declared by a reference with no type": ({"type": "object", **ref("a"), "$defs": {"a": TYPELESS}}, False),
    "declared in arms with no type": ({"type": "object", "oneOf": [ref("a")], "$defs": {"a": TYPELESS}}, False),
    "none declared, open": ({"type": "object"}, True),
    "said to be open": ({**record(a=STRING), "additionalProperties": True}, True),
    "patterns": ({**record(a=STRING), "patternProperties": {"^x": STRING}}, True),
}
READ = f"(value: {OUTPUT}) => value.undeclared;"
FIT = f"(value: {OUTPUT}): Record<string, unknown> => value;"

# The rules report these. Their types only have to compile.
MALFORMED = [
    {"type": "text"},
    {"type": [{}], "enum": 1, "description": 2, "title": []},
    {"type": "object", "properties": [], "required": True, "patternProperties": 1},
    {"type": "object", "properties": {"a": "string", "b": None, "c": {"required": [1, {}]}}},
    {"type": "array", "items": 1, "prefixItems": {}, "minItems": "1", "maxItems": -1},
    {"anyOf": {}, "allOf": [1], "oneOf": [], "$ref": 1, "if": 1, "examples": 1},
]


@pytest.fixture(scope="module")
def failures(tmp_path_factory):
    modules = {
        name: (render_output(schema), [assignment(value, OUTPUT) for value in accepted + refused])
        for name, (schema, accepted, refused) in CASES.items()
    }
    modules |= {("read", name): (render_output(schema), [READ, FIT]) for name, (schema, _) in READS.items()}
    modules |= {number: (render_output(schema), []) for number, schema in enumerate(MALFORMED)}
    return compile_statements(tmp_path_factory.mktemp("schemas"), modules)


@pytest.mark.parametrize("name", CASES)
def test_the_type_agrees_with_the_schema(name, failures):
    schema, accepted, refused = CASES[name]
    validator = jsonschema.validators.validator_for(schema)(schema)
    for value in accepted:
        assert validator.is_valid(value)
        assert failures.get((name, assignment(value, OUTPUT))) is None
    for value in refused:
        assert not validator.is_valid(value)
        assert (name, assignment(value, OUTPUT)) in failures


@pytest.mark.parametrize("name", READS)
def test_an_undeclared_field_is_read_only_where_the_schema_invites_it(name, failures):
    assert ((("read", name), READ) not in failures) == READS[name][1]
    assert (("read", name), FIT) not in failures


@pytest.mark.parametrize(
    ("schema", "expected"),
    [
        ({"type": "text"}, "unknown"),
        ({"type": "string", "nullable": True}, "string | null"),
        ({"type": "string", "oneOf": [{"const": "a"}, {"const": "b"}]}, '"a" | "b"'),
        ({"type": "string", "anyOf": [{"minLength": 3}, {"maxLength": 1}]}, "string"),
        ({"type": ["integer", "number"]}, "number"),
        ({"type": "array", "items": {"type": ["string", "null"]}}, "(string | null)[]"),
        ({"type": "array", "prefixItems": [NUMBER, STRING], "minItems": 2, "maxItems": 2}, "[number, string]"),
        ({"enum": []}, "never"),
        ({"not": STRING}, "unknown"),
    ],
)
def test_the_type_is_written_plainly(schema, expected):
    assert f"export type ItOutput = {expected};" in render_output(schema)
