"""Where a generated file differs from what it should be: JSON by tool and field, TypeScript by declaration and line."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from wirepact.artifacts.index import with_lf
from wirepact.text import KeyPath

MAX_LISTED = 10
"""Differences in one schema or tool, or declarations in `contracts.ts`."""

_SHOWN_CHARACTERS = 100
_ABSENT: Any = object()
_DECLARATION = re.compile(r"^export type ([^\s=<]+)", re.MULTILINE)
_BETWEEN_DECLARATIONS = re.compile(r"(?<=\n\n)(?=\S)")


@dataclass(frozen=True, slots=True, kw_only=True)
class Difference:
    """One place at which a file has something other than what was expected. Both are fit to print."""

    found: str
    expected: str
    tool: str | None = None
    path: KeyPath | None = None
    declaration: str | None = None
    line: int | None = None

    def worded(self, authority: str) -> str:
        """As a sentence, in which `authority` is where the expected value comes from."""
        start = f"In `{self.declaration}`, the" if self.declaration else "The"
        return f"{start} file has {self.found}, where {authority} has {self.expected}."


def json_differences(found: Any, expected: Any, tool: str | None, path: KeyPath) -> list[Difference]:
    """The first few fields that differ. The order of keys is no difference."""
    return [
        Difference(found=shown(had), expected=shown(wanted), tool=tool, path=where)
        for where, had, wanted in islice(_unequal(found, expected, path), MAX_LISTED)
    ]


def catalog_differences(found: Any, expected: dict[str, Any]) -> list[Difference]:
    """The differences of `tools.json`. Tools are paired by name, so that a new one does not displace the rest."""
    if not isinstance(found, dict) or (had := tools_by_name(found.get("tools"))) is None:
        return json_differences(found, expected, None, ())
    wanted = tools_by_name(expected["tools"]) or {}
    differences = []
    for name in wanted | had:
        if name in had and name in wanted:
            differences += json_differences(had[name], wanted[name], name, ())
        else:
            sides = ("the tool", "no such tool") if name in had else ("no such tool", "one")
            differences.append(Difference(found=sides[0], expected=sides[1], tool=name))
    if not differences and list(had) != list(wanted):
        differences = json_differences(list(had), list(wanted), None, ("tools",))[:1]
    return differences + json_differences(found | {"tools": None}, expected | {"tools": None}, None, ())


def tools_by_name(tools: Any) -> dict[str, Any] | None:
    """None unless each tool has a name of its own."""
    if not isinstance(tools, list):
        return None
    by_name = {tool["name"]: tool for tool in tools if isinstance(tool, dict) and isinstance(tool.get("name"), str)}
    return by_name if len(by_name) == len(tools) else None


def _unequal(found: Any, expected: Any, path: KeyPath) -> Iterator[tuple[KeyPath, Any, Any]]:
    if isinstance(found, dict) and isinstance(expected, dict):
        for key in expected | found:
            yield from _unequal(found.get(key, _ABSENT), expected.get(key, _ABSENT), (*path, key))
    elif isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        for index, pair in enumerate(zip(found, expected, strict=True)):
            yield from _unequal(*pair, (*path, index))
    elif isinstance(found, list) and isinstance(expected, list):
        shared = sum(1 for _ in _common_start(found, expected))
        yield (*path, shared), _item(found, shared), _item(expected, shared)
    elif type(found) is not type(expected) or found != expected:
        yield path, found, expected


def _common_start(found: list[Any], expected: list[Any]) -> Iterator[Any]:
    for had, wanted in zip(found, expected, strict=False):
        if had != wanted:
            return
        yield had


def _item(items: list[Any], index: int) -> Any:
    return items[index] if index < len(items) else _ABSENT


def shown(value: Any) -> str:
    """The start of a value's JSON."""
    return "nothing" if value is _ABSENT else _clipped(json.dumps(value, ensure_ascii=False))


def _clipped(text: str) -> str:
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}..."


def typescript_differences(found: bytes, expected: bytes) -> list[Difference]:
    """The first line that differs in each of the first few declarations that do. The text is split, not parsed."""
    had, wanted = _declarations(found), _declarations(expected)
    differences = list(islice(_declaration_differences(had, wanted), MAX_LISTED))
    return differences or [_first_line_difference(_text(found), _text(expected), 1)]


def _declaration_differences(
    had: dict[str, tuple[int, str]], wanted: dict[str, tuple[int, str]]
) -> Iterator[Difference]:
    for name in wanted | had:
        if name not in had:
            yield Difference(found=f"no `{name}`", expected="one")
        elif name not in wanted:
            yield Difference(found=f"`{name}`", expected="no such type", line=had[name][0])
        elif had[name][1] != wanted[name][1]:
            yield replace(_first_line_difference(had[name][1], wanted[name][1], had[name][0]), declaration=name)


def _declarations(content: bytes) -> dict[str, tuple[int, str]]:
    """The first line and the text, with its comment, of each exported type."""
    declarations: dict[str, tuple[int, str]] = {}
    line = 1
    for block in _BETWEEN_DECLARATIONS.split(_text(content)):
        if declared := _DECLARATION.search(block):
            declarations.setdefault(declared[1], (line, block.rstrip("\n")))
        line += block.count("\n")
    return declarations


def _first_line_difference(found: str, expected: str, first_line: int) -> Difference:
    had, wanted = found.split("\n"), expected.split("\n")
    shared = sum(1 for _ in _common_start(had, wanted))
    sides = [_item(lines, shared) for lines in (had, wanted)]
    if _ABSENT not in sides and sides[0].strip() != sides[1].strip():
        sides = [side.strip() for side in sides]
    quoted = ["nothing" if side is _ABSENT else f"`{_clipped(side)}`" if side else "an empty line" for side in sides]
    return Difference(found=quoted[0], expected=quoted[1], line=first_line + shared)


def _text(content: bytes) -> str:
    return with_lf(content).decode("utf-8", "replace")
