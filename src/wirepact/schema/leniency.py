"""The one leniency: hosts send JSON as a string, as in `"7"` for an integer."""

import json
from itertools import chain
from math import isfinite
from typing import Any

import jsonschema_rs

from wirepact.schema.nodes import Node, agreeing, flattened, json_type

_ANY_JSON = jsonschema_rs.JsonTextValidator(True, offline=True)


class StringDecoder:
    """One pass over a value. It gives up after `patience` parts that no decoding can mend."""

    def __init__(self, patience: int) -> None:
        self._patience = patience

    def decode(self, options: list[Node], value: Any) -> Any:
        """The value, which may meet any one of the schemas, with strings decoded where none admits a string."""
        if isinstance(value, str):
            if any("string" in option.types for option in options):
                return value
            decoded = _decoded(options, value)
        elif any(option.accepts(value) for option in options):
            return value
        else:
            decoded = self._inside(options, value) if isinstance(value, dict | list) else value
        if decoded == value:
            self._patience -= 1
            return value
        return decoded

    def _inside(self, options: list[Node], value: dict[str, Any] | list[Any]) -> Any:
        typed = [arm for arm in flattened(options) if json_type(value) in arm.types]
        arms = agreeing(typed, value) or typed
        copy: Any = value.copy()
        members: Any = value.items() if isinstance(value, dict) else enumerate(value)
        lookups = [arm.for_key if isinstance(value, dict) else arm.for_index for arm in arms]
        for key, member in members if arms else ():
            if self._patience <= 0:
                break
            by_arm = [lookup(key) for lookup in lookups]
            # An arm that says nothing of the member takes it as it is.
            if all(by_arm):
                copy[key] = self.decode(by_arm[0] if len(by_arm) == 1 else list(chain(*by_arm)), member)
        return copy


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
