"""Lists, sets, tuples and mappings."""

from collections.abc import Iterable, Iterator, Sequence, Set
from typing import Any, get_args

from pydantic_core import to_json

from wirepact.contracts.hints import arguments
from wirepact.contracts.kinds.as_string import as_string
from wirepact.contracts.kinds.scalars import ANY_OUTPUT
from wirepact.contracts.reading import Reading
from wirepact.contracts.shape import REFUSAL_KEY, Core, JsonSchema, Shape, bare, encoder, resolved

_ANY: Core = {"type": "any"}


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
    items = read_inside(reading, core.get("items_schema"), *arguments(hint, 1))
    schema = {"type": "array", "items": items.schema, **_sizes(core, "Items")}
    if reading.sends and core["type"] == "generator":
        as_list = {"type": "list", "items_schema": items.core}
        return Shape(schema, encoder(Iterable, _listed, type="function-wrap", schema=as_list))
    if reading.sends:
        return Shape(schema, _untyped(list, items.core) or {"type": "list", "items_schema": items.core})
    # A generator would be validated only as the handler reads it.
    kind = "list" if core["type"] == "generator" else core["type"]
    return Shape(schema, bare(core) | {"type": kind, "items_schema": items.core})


def _listed(value: Any, encode_list: Any) -> Any:
    return encode_list(list(value) if isinstance(value, Iterator) else value)


def read_set(reading: Reading, core: Core, hint: Any) -> Shape:
    shape = read_list(reading, core, hint).saying(uniqueItems=True)
    if not reading.sends:
        return shape
    own = encoder(Set, _sorted_items, type="function-wrap", schema=shape.core)
    return shape.around(own | {"metadata": {"holds": Set, "declared": shape.core}})


def _sorted_items(value: Any, encode_list: Any) -> Any:
    if not isinstance(value, Set | list | tuple):
        return value
    return in_order(encode_list(list(value)))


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
        return Shape(fixed_array(schemas, len(schemas)), own)
    *prefix, rest = schemas
    head = {"prefixItems": prefix, "minItems": len(prefix)} if prefix else {}
    return Shape({"type": "array", **head, "items": rest, **_sizes(core, "Items")}, own)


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
    return Shape(schema | _sizes(core, "Properties"), own)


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
