"""The one place that knows which keywords hold subschemas, in draft-07 and 2020-12."""

from collections.abc import Callable, Iterator
from typing import Any

from wirepact.text import KeyPath

Schema = dict[str, Any] | bool

# A schema or an array of schemas: draft-07's `items` may be either.
_HOLD_SCHEMAS = frozenset(
    {
        "additionalItems",
        "additionalProperties",
        "allOf",
        "anyOf",
        "contains",
        "contentSchema",
        "else",
        "if",
        "items",
        "not",
        "oneOf",
        "prefixItems",
        "propertyNames",
        "then",
        "unevaluatedItems",
        "unevaluatedProperties",
    }
)
_HOLD_SCHEMAS_BY_NAME = frozenset(
    {"$defs", "definitions", "dependencies", "dependentSchemas", "patternProperties", "properties"}
)
_HOLDERS = _HOLD_SCHEMAS | _HOLD_SCHEMAS_BY_NAME
_SCHEMA_TYPES = (dict, bool)


def subschemas(schema: Any) -> Iterator[tuple[KeyPath, Schema]]:
    """The schemas directly inside one, each with its keys from there. Malformed parts are passed over."""
    if not isinstance(schema, dict):
        return
    for keyword, held in schema.items():
        if keyword in _HOLD_SCHEMAS_BY_NAME:
            if isinstance(held, dict):
                for name, child in held.items():
                    if isinstance(child, _SCHEMA_TYPES):
                        yield (keyword, name), child
        elif keyword in _HOLD_SCHEMAS:
            if isinstance(held, _SCHEMA_TYPES):
                yield (keyword,), held
            elif isinstance(held, list):
                for index, child in enumerate(held):
                    if isinstance(child, _SCHEMA_TYPES):
                        yield (keyword, index), child


def walk(schema: Schema, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Schema]]:
    """The schema and every schema inside it, in document order, with paths. References are not followed."""
    pending = [(path, schema)]
    while pending:
        path, schema = pending.pop()
        yield path, schema
        if isinstance(schema, dict) and not _HOLDERS.isdisjoint(schema):
            pending += reversed([(path + keys, child) for keys, child in subschemas(schema)])


def map_subschemas(schema: dict[str, Any], change: Callable[[Schema], Any]) -> dict[str, Any]:
    """A copy of the schema in which each schema directly inside it is replaced by `change` of it."""
    copy = dict(schema)
    for keys, child in subschemas(schema):
        keyword = str(keys[0])
        if len(keys) == 1:
            copy[keyword] = change(child)
            continue
        if copy[keyword] is schema[keyword]:
            copy[keyword] = schema[keyword].copy()
        copy[keyword][keys[1]] = change(child)
    return copy
