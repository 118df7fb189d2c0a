"""For the tests of `diff`: schemas in brief, random edits of them, and a judge that shares no code with it."""

import copy
import random
from collections import Counter

import jsonschema

from wirepact.catalog import Catalog
from wirepact.diff import diff_catalogs
from wirepact.schema.walk import walk

INPUT, OUTPUT = "inputSchema", "outputSchema"
STRING, INTEGER, NUMBER, NULL = ({"type": name} for name in ("string", "integer", "number", "null"))
DRAFT_07 = "http://json-schema.org/draft-07/schema#"


def obj(*required, closed=False, **properties):
    closing = {"additionalProperties": False} if closed else {}
    return {"type": "object", "properties": properties, "required": list(required), **closing}


def kind(tag, *required, **properties):
    return obj("kind", *required, kind={"const": tag}, **properties)


def array(items, **limits):
    return {"type": "array", "items": items, **limits}


def any_of(*arms):
    return {"anyOf": list(arms)}


def diff_tool(old, new, **options):
    return diff_catalogs(*(Catalog([{"name": "t", **tool}]) for tool in (old, new)), **options)


def judge(schema):
    validator = jsonschema.validators.validator_for(schema, jsonschema.Draft202012Validator)
    return validator(schema, format_checker=jsonschema.Draft202012Validator.FORMAT_CHECKER)


def diff_schema(key, old, new, **options):
    """The findings, once each example has been confirmed by the `jsonschema` package."""
    findings = diff_tool({key: old}, {key: new}, **options).findings
    sent, taken = map(judge, (old, new) if key == INPUT else (new, old))
    for finding in findings:
        if finding.example:
            assert sent.is_valid(finding.example.value), (finding, old, new)
            assert not taken.is_valid(finding.example.value), (finding, old, new)
    return findings


_SCALARS = [None, True, False, 0, 1, -1, 2, 3, 7, 101, 0.5, "", "a", "b", "ab", "abcd", "A 1", "2020-01-02"]
_LEAVES = [STRING, INTEGER, NUMBER, NULL, {"type": "boolean"}, {"enum": ["a", "b"]}, {"type": ["string", "null"]}, {}]
_LIMITS = [
    *({key: n} for key in ("minLength", "maxLength", "minItems", "maxItems", "minimum", "maximum") for n in (1, 3)),
    *({"pattern": pattern} for pattern in ("^a", "^[a-z]+$")),
    *({"additionalProperties": rest} for rest in (False, STRING)),
    *({"not": leaf} for leaf in (NULL, {"const": "a"})),
    {"multipleOf": 2},
    {"uniqueItems": True},
    {"format": "date"},
    {"minProperties": 2},
    {"maxProperties": 1},
    {"patternProperties": {"^x": INTEGER}},
    {"dependentRequired": {"a": ["b"]}},
    {"contains": INTEGER},
]


def random_schema(chance, depth=3):
    def inner():
        return random_schema(chance, depth - 1)

    def fields():
        names = chance.sample("abc", chance.randint(1, 3))
        return obj(*names[: chance.randint(0, 2)], closed=chance.random() < 0.4, **{name: inner() for name in names})

    makers = [
        fields,
        fields,
        lambda: array(inner()),
        lambda: {"type": "array", "prefixItems": [inner()], "items": chance.choice([False, INTEGER])},
        lambda: {chance.choice(["anyOf", "anyOf", "oneOf", "allOf"]): [inner(), inner()]},
        lambda: {chance.choice(["anyOf", "oneOf"]): [kind("a", a=inner()), kind("b", "b", b=inner())]},
        lambda: {"type": "object", "additionalProperties": inner()},
        lambda: {**fields(), "if": {"required": ["a"]}, "then": {"properties": {"b": inner()}}},
        lambda: array({"$ref": "#"}),
    ]
    schema = chance.choice(makers)() if depth and chance.random() < 0.8 else chance.choice(_LEAVES)
    return copy.deepcopy(schema | (chance.choice(_LIMITS) if chance.random() < 0.2 else {}))


def mutated(chance, schema):
    """A copy with one edit. A field that it adds has a name that no sample uses for anything else."""
    schema = copy.deepcopy(schema)
    path, node = chance.choice([(path, node) for path, node in walk(schema) if isinstance(node, dict)])
    droppable = sorted(node.keys() - {"$schema", "$defs", "definitions", "description", "title", "properties"})
    properties, arms = node.get("properties", {}), node.get("anyOf") or node.get("oneOf") or []
    edits = [
        lambda: node.update(copy.deepcopy(chance.choice(_LIMITS))),
        lambda: node.setdefault("properties", {}).update(added=dict(chance.choice(_LEAVES))),
    ]
    if path:
        edits.append(lambda: node.update(type=chance.choice(["string", "integer", "number", ["string", "null"]])))
        edits += [lambda: node.pop(chance.choice(droppable))] * 2 * bool(droppable)
    if properties:
        name = chance.choice(sorted(properties))
        edits.append(lambda: properties.pop(name))
        edits += [lambda: node.update(required=sorted({*node.get("required", ())} ^ {name}))] * 2
    if len(node.get("enum", ())) > 1:
        edits += [lambda: node["enum"].pop(), lambda: node["enum"].append("more")]
    if len(arms) > 1:
        edits += [arms.pop, arms.reverse, lambda: arms.append(dict(chance.choice(_LEAVES)))]
    chance.choice(edits)()
    return schema


def random_value(chance, schema, root, depth=5):
    """A value that often fits. Its keys are those that the schema names, and `x1`."""
    if not isinstance(schema, dict) or not depth or chance.random() < 0.03:
        return chance.choice([*_SCALARS, [], {}])
    if "$ref" in schema:
        target = root
        for key in schema["$ref"].split("/")[1:]:
            target = target[int(key) if isinstance(target, list) else key]
        return random_value(chance, target, root, depth - 1)
    for keyword in ("anyOf", "oneOf", "allOf"):
        if keyword in schema and chance.random() < 0.9:
            arm = chance.choice(schema[keyword])
            return random_value(chance, {k: v for k, v in schema.items() if k != keyword} | arm, root, depth)
    if "enum" in schema or "const" in schema:
        return chance.choice(schema.get("enum") or [schema.get("const")])
    types = schema.get("type", "object" if "properties" in schema else "any")
    chosen = chance.choice(types) if isinstance(types, list) else types
    if chosen == "object":
        fields = dict.fromkeys(schema.get("required", ()), True) | schema.get("properties", {})
        fields |= {"x1": schema.get("additionalProperties")} if chance.random() < 0.3 else {}
        keys = [key for key in fields if key in schema.get("required", ()) or chance.random() < 0.5]
        return {key: random_value(chance, fields[key], root, depth - 1) for key in keys}
    if chosen == "array":
        items = [*schema.get("prefixItems", ()), *[schema.get("items")] * 4][: chance.randint(0, 4)]
        return [random_value(chance, item, root, depth - 1) for item in items]
    wanted = {"string": (str,), "integer": (int,), "number": (int, float), "boolean": (bool,), "null": (type(None),)}
    return chance.choice([value for value in _SCALARS if type(value) in wanted.get(chosen, (type(value),))])


def try_edits(seed, schemas):
    """Edits each schema, and looks for a counterexample to each pair called safe. Counts the verdicts."""
    chance = random.Random(seed)
    tally = Counter()
    for key, schema in schemas:
        try:
            edited = mutated(chance, schema)
            old, new = chance.sample([schema, edited], 2)
            sent, taken = (old, new) if key == INPUT else (new, old)
            values = [random_value(chance, sent, sent) for _ in range(30)]
        except KeyError:
            tally["lost a reference's target"] += 1
            continue
        breaks = [finding for finding in diff_schema(key, old, new) if finding.severity == "violation"]
        tally["examples"] += sum(finding.example is not None for finding in breaks)
        if breaks:
            tally["undecided" if all(finding.rule == "undecided" for finding in breaks) else "break"] += 1
            continue
        tally["safe"] += 1
        sends, takes = judge(sent).is_valid, judge(taken).is_valid
        for value in values:
            if (key == OUTPUT or isinstance(value, dict)) and sends(value):
                tally["samples"] += 1
                assert takes(value), (key, old, new, value)
    return tally
