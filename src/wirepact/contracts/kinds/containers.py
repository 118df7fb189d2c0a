"""Lists, sets, tuples and mappings."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence, Set
from itertools import chain, repeat
from typing import Any, get_args

from pydantic_core import to_json

from wirepact.contracts.cores import SEQUENCES
from wirepact.contracts.hints import arguments
from wirepact.contracts.kinds.as_string import as_string
from wirepact.contracts.kinds.scalars import ANY_OUTPUT
from wirepact.contracts.reading import Reading
from wirepact.contracts.shape import REFUSAL_KEY, Core, JsonSchema, Shape, bare, encoder, resolved

_ANY: Core = {"type": "any"}
_LISTABLE: Any = (*SEQUENCES, Iterator)


def read_inside(reading: Reading, core: Core | None, hint: Any) -> Shape:
    """The shape of an item or an arm, where OmitEmpty has no field to leave out."""
    scope = reading.scope
    may_omit, scope.may_omit = scope.may_omit, False
    shape = reading.read(core or _ANY, hint)
    scope.may_omit = may_omit
    return shape


def _sizes(core: Core, noun: str) -> JsonSchema:
    return {end + noun: core[f"{end}_length"] for end in ("min", "max") if core.get(f"{end}_length") is not None}


def _untyped(holds: type, items: Core) -> Core | None:
    """A container of `Any` is encoded in one call, rather than one for each item."""
    if items.get("serialization") is not ANY_OUTPUT["serialization"]:
        return None
    return ANY_OUTPUT | {"metadata": {"holds": holds}}


def read_list(reading: Reading, core: Core, hint: Any) -> Shape:
    kind, items = core["type"], read_inside(reading, core.get("items_schema"), *arguments(hint, 1))
    schema = {"type": "array", "items": items.schema, **_sizes(core, "Items")}
    if kind in ("set", "frozenset"):
        schema["uniqueItems"] = True
    if not reading.sends:
        # A generator would be validated only as the handler reads it.
        own = bare(core) | {"type": "list" if kind == "generator" else kind, "items_schema": items.core}
        return Shape(schema, own, _spelling_items([items]))
    as_list = _untyped(list, items.core) or {"type": "list", "items_schema": items.core}
    if kind == "list":
        return Shape(schema, as_list)
    if kind in ("set", "frozenset"):
        own = encoder(Set, _sorted_items, type="function-wrap", schema=as_list)
    else:
        own = encoder(deque if kind == "deque" else Iterator, _listed, return_schema=as_list)
    own["metadata"]["items"] = items.core
    return Shape(schema, own)


def _spelling_items(shapes: list[Shape]) -> Callable[[Any], Any] | None:
    """The last shape stands for any further items."""

    def spell(value: Any) -> Any:
        if not isinstance(value, SEQUENCES):
            return value
        items = [shape.spelt(item) for shape, item in zip(chain(shapes, repeat(shapes[-1])), value, strict=False)]
        return in_order(items) if isinstance(value, Set) else items

    return spell if any(shape.spell for shape in shapes) else None


def _listed(value: Any) -> Any:
    return list(value) if isinstance(value, _LISTABLE) else value


def _sorted_items(value: Any, encode_list: Any) -> Any:
    return in_order(encode_list(list(value))) if isinstance(value, SEQUENCES) else value


def in_order(items: list[Any]) -> list[Any]:
    """A set's encoded items, in an order that does not depend on the hash seed."""
    try:
        return sorted(items)
    except TypeError:
        return sorted(items, key=to_json)


def read_tuple(reading: Reading, core: Core, hint: Any) -> Shape:
    cores, variadic = core["items_schema"], core.get("variadic_item_index")
    if variadic not in (None, len(cores) - 1):
        return reading.refuse("JSON Schema has no tuple with items after its repeated one.", "Use a list or a model.")
    hints = [argument for argument in get_args(hint) if argument is not ...]
    hints = hints if len(hints) == len(cores) else [None] * len(cores)
    shapes = [read_inside(reading, *pair) for pair in zip(cores, hints, strict=True)]
    own = (bare(core) if not reading.sends else {"type": "tuple", "variadic_item_index": variadic}) | {
        "items_schema": [shape.core for shape in shapes]
    }
    own = {key: value for key, value in own.items() if value is not None}
    schemas = [shape.schema for shape in shapes]
    if variadic is None:
        return Shape(fixed_array(schemas, len(schemas)), own, _spelling_items(shapes))
    *prefix, rest = schemas
    head = {"prefixItems": prefix, "minItems": len(prefix)} if prefix else {}
    return Shape({"type": "array", **head, "items": rest, **_sizes(core, "Items")}, own, _spelling_items(shapes))


def fixed_array(schemas: Sequence[JsonSchema], required: int) -> JsonSchema:
    """Several hosts refuse an array without `items`, so it is there though `maxItems` leaves it nothing to do."""
    kinds = [{"type": kind} for kind in dict.fromkeys(resolved(schema).get("type") for schema in schemas)]
    if not kinds or {"type": None} in kinds or {"type": "array"} in kinds:
        items: JsonSchema = {}
    else:
        items = kinds[0] if len(kinds) == 1 else {"anyOf": kinds}
    prefix = {"prefixItems": list(schemas)} if schemas else {}
    return {"type": "array", **prefix, "items": items, "minItems": required, "maxItems": len(schemas)}


def read_mapping(reading: Reading, core: Core, hint: Any) -> Shape:
    key_hint, value_hint = (*arguments(hint, 1), None) if core["type"] == "counter" else arguments(hint, 2)
    keys = read_keys(reading, core.get("keys_schema"), key_hint)
    values = read_inside(reading, core.get("values_schema"), value_hint)
    schema = {"type": "object", **key_keywords(keys), "additionalProperties": values.schema or True}
    own: Core = {"keys_schema": keys.core, "values_schema": values.core}
    if not reading.sends:
        own = bare(core) | own
    else:
        is_plain = keys.core["type"] in ("str", "any") and "serialization" not in keys.core
        own = (is_plain and _untyped(dict, values.core)) or {"type": "dict", **own}

    def spell(value: Any) -> Any:
        return (
            {keys.spelt(key): values.spelt(item) for key, item in value.items()} if isinstance(value, dict) else value
        )

    return Shape(schema | _sizes(core, "Properties"), own, spell if keys.spell or values.spell else None)


def read_keys(reading: Reading, core: Core | None, hint: Any) -> Shape:
    """The shape of a mapping's keys, which JSON writes as strings."""
    shape = read_inside(reading, core, hint)
    schema = resolved(shape.schema)
    if not schema:
        return Shape({}, _ANY)
    if REFUSAL_KEY in schema or all(resolved(arm).get("type") == "string" for arm in schema.get("anyOf", [schema])):
        return shape
    return as_string(reading, shape, reading.beneath(core or _ANY)) or reading.refuse(
        "JSON writes a mapping's keys as strings, and these have no one such form.",
        "Use keys of one scalar type, or a list of records.",
    )


def key_keywords(keys: Shape) -> JsonSchema:
    return {} if keys.schema in ({}, {"type": "string"}) else {"propertyNames": keys.schema}
