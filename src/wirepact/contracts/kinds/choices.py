"""Enums and literals."""

import math
from collections.abc import Sequence
from enum import Enum, Flag
from functools import reduce
from operator import or_
from typing import Any

from pydantic_core import to_json

from wirepact.contracts.cores import choice_key
from wirepact.contracts.naming import named_class
from wirepact.contracts.reading import Reading
from wirepact.contracts.shape import Core, Definition, JsonSchema, Shape, bare, before

JSON_TYPES = {type(None): "null", bool: "boolean", int: "integer", float: "number", str: "string"}


def read_literal(reading: Reading, core: Core, hint: Any) -> Shape:
    shape = _one_of(reading, core, core["expected"])
    if len(shape.schema.get("enum", ())) != 1:
        return shape
    schema = dict(shape.schema)
    schema["const"] = schema.pop("enum")[0]
    return Shape(schema, shape.core)


def read_enum(reading: Reading, core: Core, hint: Any) -> Shape:
    cls = core["cls"]

    def fill(definition: Definition) -> Shape:
        sources = reading.sources
        definition.doc, definition.place = sources.class_doc(cls), lambda: sources.class_place(cls)
        members = list(dict.fromkeys(core["members"]))
        [body, *_] = sources.class_bodies(cls) or [{}]
        definition.values_doc = "\n".join(
            f"- `{to_json(_wire_value(member), serialize_unknown=True).decode()}`: {' '.join(doc.split())}"
            for member in members
            if member.name in body and (doc := body[member.name].doc)
        )
        if issubclass(cls, Flag):
            return _flags(reading, core, members)
        return _one_of(reading, core, members)

    return reading.define(cls, named_class(cls), fill)


def _flags(reading: Reading, core: Core, members: Sequence[Flag]) -> Shape:
    """Any sum of the members is a value."""
    every = reduce(or_, (member.value for member in members if member.value > 0), 0)
    schema = {"type": "integer", "minimum": 0, "maximum": every}
    if reading.sends:
        return Shape(schema, {"type": "any", "metadata": {"holds": core["cls"]}})

    def combine(value: Any) -> Any:
        bits = value.value if isinstance(value, Flag) else int(value)
        if bits & ~every:
            raise ValueError(f"expected a sum of {', '.join(str(member.value) for member in members)}")
        return core["cls"](bits)

    return Shape(schema, before(combine, {"type": "any"}))


def _wire_value(choice: Any) -> Any:
    value = choice.value if isinstance(choice, Enum) else choice
    return [_wire_value(item) for item in value] if isinstance(value, tuple) else value


def _is_json(value: Any) -> bool:
    if isinstance(value, list):
        return all(map(_is_json, value))
    return type(value) in JSON_TYPES and (not isinstance(value, float) or math.isfinite(value))


def _one_of(reading: Reading, core: Core, choices: Sequence[Any]) -> Shape:
    values = [_wire_value(choice) for choice in choices]
    for choice, value in zip(choices, values, strict=True):
        if not _is_json(value):
            return reading.refuse(
                f"The value of {choice!r} is not JSON.", "Give it a string or a number, or declare it with WireAs."
            )
    by_key = dict(zip(map(choice_key, values), zip(values, choices, strict=True), strict=True))
    types = {JSON_TYPES.get(type(value), "array") for value in values}
    types = {"number"} if types == {"integer", "number"} else types
    schema: JsonSchema = {"type": types.pop()} if len(types) == 1 and types != {"array"} else {}
    schema["enum"] = [value for value, _ in by_key.values()]
    is_text = all(isinstance(choice, str) and choice == value for value, choice in by_key.values())
    if reading.sends:
        keys = frozenset([*by_key, *map(choice_key, choices)])
        return Shape(schema, {"type": "str" if is_text else "any", "metadata": {"choices": keys}})
    if is_text:
        return Shape(schema, bare(core))

    def choose(value: Any) -> Any:
        return by_key[key][1] if _is_json(value) and (key := choice_key(value)) in by_key else value

    return Shape(schema, before(choose, bare(core)))
