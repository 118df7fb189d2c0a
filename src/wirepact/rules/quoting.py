"""Someone else's values, put into a message: short, and safe whatever their size or depth."""

import json
from collections.abc import Mapping
from typing import Any

_MAX_LENGTH = 80
_KINDS = ((str, "a string"), ((int, float), "a number"), (Mapping, "an object"), ((list, tuple), "an array"))


def kind_of(value: Any) -> str:
    """`a string`, `an array`, `null`."""
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    return next((name for kind, name in _KINDS if isinstance(value, kind)), f"a Python {type(value).__name__}")


def quoted(value: Any) -> str:
    """A string or a number as JSON, cut short; anything else by its kind."""
    if isinstance(value, str):
        return json.dumps(value if len(value) <= _MAX_LENGTH else f"{value[:_MAX_LENGTH]}...", ensure_ascii=False)
    if isinstance(value, int | float) and abs(value) < 1e30:
        return json.dumps(value)
    return kind_of(value)
