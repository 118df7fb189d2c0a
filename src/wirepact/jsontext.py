"""JSON as files hold it: read strictly and to a bounded depth, and written the same everywhere."""

import json
import math
import re
from collections.abc import Callable
from itertools import accumulate
from typing import Any

from wirepact.errors import WirepactError
from wirepact.text import character_name

MAX_SCHEMA_DEPTH = 128
MAX_DOCUMENT_DEPTH = 2 * MAX_SCHEMA_DEPTH
"""Leaves room to read a catalog in which one schema is too deep, and to say which."""

_STRING = re.compile(rb'"(?:[^"\\\n]++|\\.)*+"?')
_NUMBER_OR_STRING = re.compile(_STRING.pattern + rb"|-?Infinity|NaN|-?\d[\d.eE+-]*+")
_CONFLICT = re.compile(rb"^<{7} ", re.MULTILINE)
_NOT_STRUCTURE = bytes(set(range(256)) - set(b"[]{}\n"))
_STEP = {ord("["): 1, ord("{"): 1, ord("]"): -1, ord("}"): -1, ord("\n"): 0}


class _BadNumber(ValueError):
    """Python reads it, but no other JSON reader would read it the same."""


def parse_json(content: bytes, origin: str) -> Any:
    """The value in a JSON file, in UTF-8, UTF-16 or UTF-32. Whatever else is refused, with its line."""
    try:
        value = json.loads(content, parse_constant=_finite, parse_float=_finite)
    except RecursionError:
        raise _too_deep(content, origin) from None
    except ValueError as error:
        message, fix, line = _explained(error, content)
        raise WirepactError.of("invalid-json", message, help=fix, file=origin, line=line) from None
    if _is_too_deep(value):
        raise _too_deep(content, origin)
    return value


def dump_json(value: Any) -> bytes:
    """The value as indented UTF-8 that ends in a newline. Raises ValueError on NaN or infinity."""
    # Before Python 3.14 the standard library indents in pure Python, ten times slower.
    from pydantic_core import PydanticSerializationError, to_json

    try:
        content = to_json(value, indent=2)
    except PydanticSerializationError:
        # A lone surrogate has no UTF-8, so it stays an escape.
        content = json.dumps(value, indent=2, ensure_ascii=False).encode("utf-8", "backslashreplace")
    if b"NaN" in content or b"Infinity" in content:
        json.dumps(value, allow_nan=False)
    return content + b"\n"


def _finite(literal: str) -> float:
    if not math.isfinite(number := float(literal)):
        raise _BadNumber(literal)
    return number


def _is_too_deep(value: Any) -> bool:
    level = [value] if type(value) in (dict, list) else []
    for _ in range(MAX_DOCUMENT_DEPTH):
        if not level:
            break
        level = [
            item
            for holder in level
            for item in (holder.values() if type(holder) is dict else holder)
            if type(item) is dict or type(item) is list
        ]
    return bool(level)


def _too_deep(content: bytes, origin: str) -> WirepactError:
    structure = _STRING.sub(b"", _narrowed(content)).translate(None, _NOT_STRUCTURE)
    deepest = max(accumulate(map(_STEP.__getitem__, structure)), default=0)
    depths = enumerate(accumulate(map(_STEP.__getitem__, structure)))
    past_limit = next((offset for offset, depth in depths if depth > MAX_DOCUMENT_DEPTH), 0)
    return WirepactError.of(
        "invalid-json",
        f"The JSON nests {deepest:,} levels deep. "
        f"The limit is {MAX_SCHEMA_DEPTH} for a schema, and {MAX_DOCUMENT_DEPTH} for a whole document.",
        help="Flatten it. In a schema, move inner parts to `$defs`.",
        file=origin,
        line=structure.count(b"\n", 0, past_limit) + 1,
    )


def _explained(error: ValueError, content: bytes) -> tuple[str, str, int | None]:
    """The cause, the fix and the line."""
    text = _narrowed(content)
    if isinstance(error, UnicodeDecodeError):
        return "The text is not UTF-8, UTF-16 or UTF-32.", "Save it as UTF-8.", _line_at(content, error.start)
    if isinstance(error, _BadNumber):
        literal = str(error)
        line = _line_of_number(text, lambda number: number == literal.encode())
        return f"{literal[:40]} is not a number that JSON can carry.", "Use a finite number, or a string.", line
    if not isinstance(error, json.JSONDecodeError):
        line = _line_of_number(text, lambda number: len(number) > 4300)
        return "An integer has too many digits to read.", "Put it in quotes.", line
    if not error.doc.strip():
        return "There is no JSON: the text is empty.", "Check what wrote it.", None
    if conflict := _CONFLICT.search(text):
        return "The file holds a merge conflict.", "Resolve the conflict.", _line_at(text, conflict.start())
    if error.pos == len(error.doc):
        return "Not valid JSON: it ends too soon.", "Check that the whole of it was saved.", error.lineno
    cause = f"{error.msg.removesuffix(' at')} at column {error.colno}, which has {character_name(error.doc[error.pos])}"
    return f"Not valid JSON: {cause}.", _fix_for(error), error.lineno


def _fix_for(error: json.JSONDecodeError) -> str:
    if re.match(r"\s*(?:event|data|id):", error.doc):
        return "This is an event stream: keep only what follows `data:`."
    if error.msg == "Extra data" or not error.doc[: error.pos].strip():
        return "Keep one JSON value, with no other text, such as a log line or a second reply, before or after it."
    return "Mend the line. JSON takes double quotes, and neither comments nor trailing commas."


def _line_of_number(text: bytes, is_wanted: Callable[[bytes], bool]) -> int | None:
    numbers = (token for token in _NUMBER_OR_STRING.finditer(text) if not token[0].startswith(b'"'))
    return next((_line_at(text, number.start()) for number in numbers if is_wanted(number[0])), None)


def _line_at(text: bytes, offset: int) -> int:
    return text.count(b"\n", 0, offset) + 1


def _narrowed(content: bytes) -> bytes:
    """The content with one byte for each ASCII character, which is enough to find a place in it."""
    return content.replace(b"\0", b"")
