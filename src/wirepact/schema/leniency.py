"""The one leniency: hosts send JSON as a string, as in `"7"` for an integer."""

import json
from math import isfinite
from typing import Any

import jsonschema_rs

from wirepact.schema.nodes import Node, agreeing, flattened, json_type

_ANY_JSON = jsonschema_rs.JsonTextValidator(True, offline=True)


def decode_strings(options: list[Node], value: Any) -> Any:
    """The value, which may meet any one of the schemas, with strings decoded where none of them admits a string."""
    if isinstance(value, str):
        return value if any("string" in option.types for option in options) else _decoded(options, value)
    if not isinstance(value, dict | list) or any(option.accepts(value) for option in options):
        return value
    typed = [arm for arm in flattened(options) if json_type(value) in arm.types]
    arms = agreeing(typed, value) or typed
    if isinstance(value, dict):
        return {key: _member([arm.for_key(key) for arm in arms], member) for key, member in value.items()}
    return [_member([arm.for_index(index) for arm in arms], item) for index, item in enumerate(value)]


def _member(by_arm: list[list[Node]], value: Any) -> Any:
    # An arm that says nothing of the member takes it as it is.
    if not isinstance(value, str | dict | list) or not all(by_arm):
        return value
    return decode_strings([node for nodes in by_arm for node in nodes], value)


def _decoded(options: list[Node], text: str) -> Any:
    try:
        _ANY_JSON.is_valid(text)  # Raises on what `json.loads` lets through: NaN, half a surrogate pair, deep nesting.
        decoded = json.loads(text, parse_float=_finite)
    except ValueError:
        return text
    return decoded if any(json_type(decoded) in option.types for option in options) else text


def _finite(digits: str) -> float:
    if not isfinite(number := float(digits)):
        raise ValueError("out of range")
    return number
