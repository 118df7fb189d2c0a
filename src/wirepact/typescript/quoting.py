"""Other people's text as TypeScript: literals, keys, identifiers and comments. Text stays text."""

import json
import math
import re
from collections.abc import Iterable
from typing import Any
from unicodedata import ucd_3_2_0

# Characters that end a line, reorder what an editor shows, or cannot be written as UTF-8.
_UNSAFE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]")
_LINE_END = re.compile("\r\n|[\n\r\x85\u2028\u2029]")
# Where JSDoc would read a tag, or the compiler a directive such as `@ts-ignore`.
_TAG = re.compile(r"(?<![^\s*])(/*)@")
_PLAIN_KEY = re.compile(r"[A-Za-z_$][A-Za-z0-9_$]*")
_RESERVED_WORDS = """
    abstract any as asserts await bigint boolean break case catch class const continue debugger default delete do else
    enum export extends false finally for function globalThis if implements import in infer instanceof interface
    intrinsic keyof let never new null number object package private protected public readonly return static string
    super switch symbol this throw true try typeof undefined unique unknown var void while with yield
"""
RESERVED = frozenset(_RESERVED_WORDS.split())

_json = json.JSONEncoder(ensure_ascii=False).encode


def json_text(value: Any) -> str:
    """A JSON value on one line."""
    return _escaped(_json(value))


def literal(value: str | float | None) -> str:
    """The type that holds just this scalar."""
    if isinstance(value, float):
        if not math.isfinite(value):
            return "number"
        return repr(value).removesuffix(".0").replace("e+", "e").replace("e-0", "e-")
    return json_text(value)


def property_key(name: str) -> str:
    return name if _PLAIN_KEY.fullmatch(name) else json_text(name)


def identifier(name: str) -> str:
    """The name itself where TypeScript can spell it; else its words, run together."""
    if not (name.isascii() and name.isidentifier()) and not all(map(_is_identifier_part, name)):
        name = pascal_case(name)
    return name if name[:1].isidentifier() else f"_{name}"


def pascal_case(text: str) -> str:
    words = "".join(char if char != "_" and _is_identifier_part(char) else " " for char in text).split()
    return "".join(word[0].upper() + word[1:] if word[0].isascii() else word for word in words)


def comment_lines(text: str, tags: Iterable[str]) -> list[str]:
    """The lines inside a JSDoc comment."""
    lines = _LINE_END.split(text.strip()) if text else []
    if "@" in text:
        lines = [_TAG.sub(r"\1\\@", line) for line in lines]
    lines += ["@" + (_TAG.sub(r"\1\\@", tag) if "@" in tag else tag) for tag in tags]
    return [_escaped(line.rstrip()).replace("*/", "*\\/") for line in lines]


def _escaped(text: str) -> str:
    return text if text.isprintable() else _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _is_identifier_part(char: str) -> bool:
    # A fixed, old Unicode: every Python gives the same answer, and every compiler knows the letters.
    return f"_{char}".isidentifier() and (char.isascii() or ucd_3_2_0.category(char)[0] in "LMN")
