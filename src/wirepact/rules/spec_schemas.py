"""What the specification asks of a tool's schemas, and the mistakes that a valid schema can hold."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Any
from urllib.parse import quote

from jsonschema_rs import Validator

from wirepact.rules.metaschema import dialect_name
from wirepact.rules.quoting import quoted
from wirepact.rules.rule import Hit, each_schema, each_tool, rule
from wirepact.rules.subjects import Node, Tool, ToolSchema, object_at
from wirepact.schema import bounds
from wirepact.schema.refs import REFERENCE_KEYWORDS
from wirepact.schema.validator import DIALECTS, validator_for
from wirepact.schema.walk import walk
from wirepact.text import KeyPath, nearest


@rule(
    "schema-bounds",
    each_tool,
    summary="A schema is too large, too deep or too costly to validate against.",
    why="The specification tells validators to bound their work, so hosts may refuse it. The bounds here are "
    f"{bounds.MAX_BYTES:,} bytes, {bounds.MAX_DEPTH} levels of JSON, {bounds.MAX_NODES:,} subschemas, and "
    f"{bounds.MAX_REFERENCE_WORK:,} subschemas with references expanded. No other rule looks into such a schema.",
    fix="Flatten the schema, or split the tool.",
)
def schema_bounds(tool: Tool) -> Iterator[Hit]:
    return _breaches(tool, "schema-bounds")


@rule(
    "broken-reference",
    each_tool,
    summary="A `$ref` points at nothing, or outside the schema.",
    why="Clients must not fetch what a reference names, and should reject a schema that they cannot resolve. "
    "No other rule looks into such a schema.",
    fix="Put the target under `$defs` in the same schema.",
)
def broken_reference(tool: Tool) -> Iterator[Hit]:
    return _breaches(tool, "broken-reference")


def _breaches(tool: Tool, rule_id: str) -> Iterator[Hit]:
    for key, breach in tool.breaches.items():
        if breach.rule == rule_id:
            yield Hit((key, *breach.path), breach.message, breach.help)


@rule(
    "unknown-dialect",
    each_schema,
    summary="`$schema` names no published draft of JSON Schema.",
    why="A client must give an error for a dialect that it does not support. "
    f"The known ones are {', '.join(map(dialect_name, DIALECTS))}.",
    fix="Remove `$schema`, which makes the dialect 2020-12.",
)
def unknown_dialect(schema: ToolSchema) -> Iterator[Hit]:
    if schema.dialect is None:
        yield Hit((schema.key, "$schema"), f"`$schema` is {quoted(schema.root['$schema'])}, which is no known draft.")


@rule(
    "invalid-schema",
    each_schema,
    summary="A schema is not valid in its own dialect.",
    why="The specification requires it. The dialect is that of `$schema`, or else 2020-12. Hosts drop the tool, "
    "and over some mistakes, such as `required: null`, the whole server.",
    fix="Give the keyword a value that its dialect allows, or leave it out.",
)
def invalid_schema(schema: ToolSchema) -> Iterator[Hit]:
    for path, cause in schema.errors_in(schema.dialect).items():
        yield Hit(path, f"Not valid in {dialect_name(str(schema.dialect))}: {cause}.", _FIXES.get(path[-1]))


_FIXES: dict[str | int, str] = {
    "required": "Write `required` as an array of distinct names, beside `properties`, or leave it out.",
    "items": "Write `items` as one schema. In 2020-12 a tuple's members go under `prefixItems`.",
    "exclusiveMinimum": "Give `exclusiveMinimum` the bound itself, not `true` beside `minimum`.",
    "exclusiveMaximum": "Give `exclusiveMaximum` the bound itself, not `true` beside `maximum`.",
}


@rule(
    "invalid-pattern",
    each_schema,
    severity="warning",
    summary="A pattern is not a regular expression of JavaScript in Unicode mode.",
    why="That is the syntax of JSON Schema. A client that cannot compile the pattern cannot check a call, and "
    "often refuses it. `(?P<name>`, `(?i)`, `\\A`, `\\Z` and `[[:alpha:]]` belong to other languages.",
    fix="Write the pattern so that `new RegExp(pattern, 'u')` takes it.",
)
def invalid_pattern(schema: ToolSchema) -> Iterator[Hit]:
    patterns = [((*path, "pattern"), node["pattern"]) for path, node in schema.having("pattern")]
    for path, node in schema.having("patternProperties"):
        patterns += (((*path, "patternProperties", key), key) for key in object_at(node, "patternProperties"))
    for path, pattern in patterns:
        if _refuses(_regex_validator(), pattern):
            yield Hit(path, f"JavaScript does not take the pattern {quoted(pattern)}.")


@cache
def _regex_validator() -> Validator:
    return validator_for({"format": "regex"}, formats=True)


@rule(
    "impossible-required",
    each_schema,
    summary="`required` names a key that the same schema forbids.",
    why="No value can both have the key and lack it, so none is valid.",
    fix="Declare the key under `properties`, or take it out of `required`.",
)
def impossible_required(schema: ToolSchema) -> Iterator[Hit]:
    for path, node, key in schema.unmatched_required:
        declared = object_at(node, "properties")
        if key in declared or (node.get("additionalProperties") is False and "patternProperties" not in node):
            yield Hit((*path, "required"), f"{quoted(key)} is required, yet forbidden.", _near(key, declared))


_DECLARE_ELSEWHERE = (*REFERENCE_KEYWORDS, "allOf", "anyOf", "oneOf", "if", "dependentSchemas", "patternProperties")
_SHARE_A_VALUE = frozenset({"allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas", "dependencies"})


@rule(
    "undeclared-required",
    each_schema,
    severity="warning",
    summary="`required` names a key that `properties` does not declare.",
    why="Mostly the key is misspelt, or was renamed. The model is told to send it, and not what it is.",
    fix="Declare the key under `properties`, or take it out of `required`.",
)
def undeclared_required(schema: ToolSchema) -> Iterator[Hit]:
    for path, node, key in schema.unmatched_required:
        declared = object_at(node, "properties")
        if declared and key not in declared and _declares_all_its_keys(path, node):
            yield Hit((*path, "required"), f"{quoted(key)} is required, but not declared.", _near(key, declared))


def _declares_all_its_keys(path: KeyPath, node: dict[str, Any]) -> bool:
    is_a_part = not _SHARE_A_VALUE.isdisjoint(path[-2:]) and path[-2] != "properties"
    has_parts = any(keyword in node for keyword in _DECLARE_ELSEWHERE)
    return not is_a_part and not has_parts and node.get("additionalProperties", True) in (True, {})


def _near(key: str, declared: dict[str, Any]) -> str | None:
    # Each search reads every key, so a wide object would take quadratic time.
    near = nearest(key, map(str, declared)) if len(declared) <= 100 else None
    return f"Did you mean {quoted(near)}?" if near and near != key else None


_RANGES = (
    ("minimum", "maximum"),
    ("minLength", "maxLength"),
    ("minItems", "maxItems"),
    ("minProperties", "maxProperties"),
)


@rule(
    "empty-range",
    each_schema,
    severity="warning",
    summary="A lower bound is above its upper bound, or an `enum` is empty.",
    why="No value fits, so the property can never be sent.",
    fix="Mend the bounds, or list the values.",
)
def empty_range(schema: ToolSchema) -> Iterator[Hit]:
    for lower, upper in _RANGES:
        for path, node in schema.having(upper):
            least, most = node.get(lower), node[upper]
            if isinstance(least, int | float) and isinstance(most, int | float) and least > most:
                yield Hit((*path, lower), f"`{lower}` is {quoted(least)}, above `{upper}`, which is {quoted(most)}.")
    for path, node in schema.having("enum"):
        if node["enum"] == []:
            yield Hit((*path, "enum"), "`enum` is empty.")


@rule(
    "invalid-default",
    each_schema,
    severity="warning",
    summary="A `default` is rejected by the schema that holds it.",
    why="Models copy a default into their call, and some clients fill it in. The call is then refused.",
    fix="Use a default that the schema accepts, widen the schema, or remove the default.",
)
def invalid_default(schema: ToolSchema) -> Iterator[Hit]:
    nodes = schema.having("default")
    if not nodes or schema.dialect is None or schema.errors_in(schema.dialect):
        return
    try:
        rejected = _rejected_defaults(_by_position(schema, nodes), nodes)
    except ValueError:
        rejected = list(_rejected_one_by_one(schema, nodes))
    for path, node in rejected:
        yield Hit((*path, "default"), f"The default is {quoted(node['default'])}, which its schema rejects.")


def _rejected_defaults(by_position: dict[str, Any], nodes: Sequence[Node]) -> list[Node]:
    validator = validator_for(by_position)
    return [found for at, found in enumerate(nodes) if _refuses(validator, {str(at): found[1]["default"]})]


def _rejected_one_by_one(schema: ToolSchema, nodes: Sequence[Node]) -> Iterator[Node]:
    """For a schema of which some part, such as a pattern, does not compile: what can be judged without that part."""
    for found in nodes:
        inside = [node for _, node in islice(walk(found[1]), _MAX_NODES_TO_COPY + 1)]
        has_reference = any(isinstance(node, dict) and node.keys() & REFERENCE_KEYWORDS for node in inside)
        if len(inside) <= _MAX_NODES_TO_COPY and not has_reference:
            with suppress(ValueError):
                yield from _rejected_defaults({"$schema": schema.dialect, "properties": {"0": found[1]}}, [found])


_MAX_NODES_TO_COPY = 200


def _by_position(schema: ToolSchema, nodes: Sequence[Node]) -> dict[str, Any]:
    """One schema that has each node as a property, so that all are compiled at once."""
    # Copies compile faster than references, until large nodes lie inside one another.
    if len(schema.nodes) <= _MAX_NODES_TO_COPY and not any(map(schema.having, REFERENCE_KEYWORDS)):
        return {"$schema": schema.dialect, "properties": {str(at): node for at, (_, node) in enumerate(nodes)}}
    # References mean what they did only while the whole schema stays a resource of its own.
    address = str(schema.root.get("$id", "")).partition("#")[0] or "https://wirepact.invalid/schema"
    return {
        "$defs": {"whole": {**schema.root, "$id": address, "$schema": schema.dialect}},
        "properties": {str(at): {"$ref": f"{address}#{_pointer(path[1:])}"} for at, (path, _) in enumerate(nodes)},
    }


def _pointer(path: KeyPath) -> str:
    return "".join(f"/{quote(str(key).replace('~', '~0').replace('/', '~1'))}" for key in path)


def _refuses(validator: Validator, value: Any) -> bool:
    try:
        return not validator.is_valid(value)
    except ValueError:
        return False  # It is not JSON text, which `invalid-schema` reports.
