"""Values that JSON cannot carry. They are encoded as NaN, which fails the check and shows their path."""

import math
import re
from collections.abc import Callable, Iterator
from typing import Any

from pydantic_core import PydanticOmit, to_json, to_jsonable_python

from wirepact.contracts.shape import SAFE_INTEGER
from wirepact.text import KeyPath

UNSAFE_INTEGER = "is an integer beyond ±(2^53 - 1), which JavaScript would round: declare it AsString[int]"
_NOT_FINITE = "is NaN or infinite, which JSON cannot carry"
_TAG = "wirepact flaw: "
_LONG_NUMBER = re.compile(rb"[0-9]{16}")


def flaw(message: str) -> list[Any]:
    """What an encoder returns in place of a value that it cannot send. The message must hold no value."""
    return [math.nan, _TAG + message]


def is_flaw(value: Any) -> bool:
    return (
        type(value) is list
        and len(value) == 2
        and type(value[0]) is float
        and math.isnan(value[0])
        and _TAG in str(value[1])
    )


def flaws_in(value: Any, path: KeyPath = ()) -> Iterator[tuple[KeyPath, str]]:
    """Each flaw and each number that is not finite, in parsed JSON."""
    if isinstance(value, float) and not math.isfinite(value):
        yield path, _NOT_FINITE
    elif is_flaw(value):
        yield path, value[1].removeprefix(_TAG)
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if not isinstance(item, str | int):
                yield from flaws_in(item, (*path, key))


def guarded(function: Callable[..., Any], message: str | None = None) -> Callable[..., Any]:
    """The user's encoder, giving a flaw where it would raise: pydantic's error has the value, and no path."""

    def encode(*arguments: Any) -> Any:
        try:
            return function(*arguments)
        except PydanticOmit:
            raise
        except Exception as error:
            return flaw(message or f"could not be encoded: its serializer raised {type(error).__name__}")

    return encode


def plain_json(value: Any) -> Any:
    """A value of no declared type, as plain JSON. Left to pydantic, a NaN in a model would become null."""
    if value is None or isinstance(value, str | float):
        return value
    if isinstance(value, int):
        return _with_safe_integers(value)
    plain = to_jsonable_python(value, by_alias=True, bytes_mode="base64", fallback=_unknown)
    return _with_safe_integers(plain) if _LONG_NUMBER.search(to_json(plain)) else plain


def _unknown(value: Any) -> list[Any]:
    return flaw(f"is a {type(value).__name__}, which has no JSON form")


def _with_safe_integers(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_safe_integers(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_safe_integers(item) for item in value]
    return flaw(UNSAFE_INTEGER) if isinstance(value, int) and abs(value) > SAFE_INTEGER else value
