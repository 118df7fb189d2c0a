"""Just under each of the bounds, the renderer works and its output is no larger than the job."""

import json

from support import tsc
from support.typescript import render_output
from wirepact.catalog import Catalog
from wirepact.schema.bounds import MAX_DEPTH, MAX_NODES, bounds_breach
from wirepact.typescript import render_typescript

# Each adds a level of schema, and so many levels of JSON.
WRAPPERS = {
    "arrays": (1, lambda inner: {"type": "array", "items": inner}),
    "maps": (1, lambda inner: {"additionalProperties": inner, "required": ["a"]}),
    "objects": (2, lambda inner: {"properties": {"a": inner}, "additionalProperties": {"type": "null"}}),
    "tuples": (2, lambda inner: {"type": "array", "prefixItems": [inner]}),
    "unions": (2, lambda inner: {"required": ["a"], "anyOf": [inner, {"type": "null"}]}),
    "conditions": (1, lambda inner: {"then": inner}),
    "edited named types": (1, lambda inner: {"title": "T", "additionalProperties": inner}),
}


def nested(name):
    levels, wrap = WRAPPERS[name]
    schema = {"type": "string"}
    for _ in range((MAX_DEPTH - 1) // levels):
        schema = wrap(schema)
    return schema


def chain(length, link, last):
    definitions = {f"d{number}": link({"$ref": f"#/$defs/d{number + 1}"}) for number in range(length)}
    return {"$ref": "#/$defs/d0", "$defs": definitions | {f"d{length}": last}}


def test_the_deepest_schemas_compile(tmp_path):
    constant = json.loads("[" * (MAX_DEPTH - 1) + "]" * (MAX_DEPTH - 1))
    schemas = {name: nested(name) for name in WRAPPERS} | {"constant": {"const": constant, "default": constant}}
    schemas["references"] = chain(MAX_DEPTH - 2, lambda ref: ref, {"type": "null"})
    for name, schema in schemas.items():
        assert bounds_breach(schema) is None
        text = render_typescript(Catalog([{"name": "it", "outputSchema": schema}], {"types": {"T": {}}}))
        assert len(text) < 200_000
        (tmp_path / f"{name}.ts").write_text(text, encoding="utf-8")
    assert tsc(tmp_path, *tmp_path.glob("*.ts")) == []


def test_the_widest_schema():
    schema = {"type": "object", "properties": {f"p{n}": {"type": "null"} for n in range(MAX_NODES - 1)}}
    assert bounds_breach(schema) is None
    assert render_output(schema).count("?: null;") == MAX_NODES - 1


def test_a_long_chain_of_references():
    schema = chain(5_000, lambda ref: {"items": {"allOf": [ref, {"required": ["a"]}]}}, {"type": "object"})
    assert bounds_breach(schema) is None
    assert render_output(schema).count("export type D") == 5_001


def test_two_long_chains_that_differ_only_at_the_end():
    chains = [chain(5_000, lambda ref: {"type": "array", "items": ref}, {"type": kind}) for kind in ("null", "string")]
    text = render_typescript(Catalog([{"name": "it", "inputSchema": chains[0], "outputSchema": chains[1]}]))
    assert "export type ItInputD0 = ItInputD1[];" in text
    assert "export type ItOutputD0 = ItOutputD1[];" in text


def test_references_that_double_at_each_level_are_written_once():
    schema = chain(17, lambda ref: {"type": "object", "properties": {"a": ref, "b": dict(ref)}}, {"type": "null"})
    assert bounds_breach(schema) is None
    assert len(render_output(schema)) < 2_000
