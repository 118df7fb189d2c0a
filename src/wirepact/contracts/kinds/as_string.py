"""`AsString`, and the keys of mappings, which travel as strings too."""

import json
from enum import Enum
from typing import Any

from pydantic_core import to_json

from wirepact.contracts.kinds.scalars import BOUNDS, stating_limits, within_limits
from wirepact.contracts.kinds.serializers import read_serializer
from wirepact.contracts.reading import Reading
from wirepact.contracts.shape import Core, JsonSchema, Shape, before, encoder, or_null, resolved, without

_PATTERNS = {
    "boolean": "^(true|false)$",
    "integer": "^(0|-?[1-9][0-9]*)$",
    "number": r"^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?$",
}
_UNSIGNED = {0: "^(0|[1-9][0-9]*)$", 1: "^[1-9][0-9]*$"}
_HOLDS = {"boolean": (bool, Enum), "integer": (int, Enum), "number": (float, int, Enum)}
_SCALARS = ("bool", "str", "int", "float", "enum", "literal")


def read_as_string(reading: Reading, core: Core, hint: Any) -> Shape:
    untagged = without(core, "serialization", "metadata")
    leaf = reading.beneath(untagged, "nullable")
    if reading.sends and "serialization" in leaf:
        return reading.refuse("AsString holds a type that has a serializer.", "Drop AsString, or the serializer.")
    if leaf["type"] in _SCALARS:
        shape = reading.read(untagged, hint)
        present = [arm for arm in resolved(shape.schema).get("anyOf", ()) if arm != {"type": "null"}]
        # pydantic checks the bounds that follow a validator in a function, and notes them beside it.
        late = core["metadata"].get("pydantic_js_updates", {})
        bounded = leaf | {name: late[name] for name in BOUNDS if name in late}
        if quoted := as_string(reading, Shape(present[0], shape.core) if present else shape, bounded):
            quoted = or_null(quoted) if present else quoted
            has_serializer = reading.sends and "serialization" in core
            return (has_serializer and read_serializer(reading, core, hint, quoted)) or quoted
    return reading.refuse(
        f"AsString cannot hold a {leaf['type']}.",
        "It takes bool, str, int or float, a named scalar of those, or one of them | None. "
        "For a collection, put it on the items, as in list[AsString[int]].",
    )


def as_string(reading: Reading, shape: Shape, leaf: Core) -> Shape | None:
    """The shape of a scalar that is written in quotes, or None if it is no scalar."""
    scalar = resolved(shape.schema)
    kind = scalar.get("type")
    if kind == "string":
        return shape
    if kind not in _PATTERNS:
        return None
    schema: JsonSchema = {"type": "string"}
    if "enum" in scalar or "const" in scalar:
        schema["enum"] = [_spell(value) for value in scalar.get("enum") or [scalar["const"]]]
    else:
        floor = max(scalar.get("minimum", -1), scalar.get("exclusiveMinimum", -2) + 1)
        schema["pattern"] = _UNSIGNED[min(int(floor), 1)] if kind == "integer" and floor >= 0 else _PATTERNS[kind]
    if (definition := shape.schema.get("$ref")) and (description := definition.description()):
        schema["description"] = description
    if not reading.sends:
        own = before(lambda value: json.loads(value) if isinstance(value, str) else value, shape.core)
    else:
        checked = within_limits(leaf, _spell)
        own = encoder(_HOLDS[kind], checked)
    return stating_limits(Shape(schema, own, _spell), leaf)


def _spell(value: Any) -> Any:
    if type(value) is int:
        return str(value)
    return to_json(value).decode() if isinstance(value, int | float | Enum) else value
