"""Where a generated file differs from what it should be: JSON by tool and field, TypeScript by declaration and line."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, takewhile
from typing import Any, NamedTuple

from wirepact.artifacts.index import with_lf
from wirepact.text import KeyPath

MAX_LISTED = 10
"""Differences in one schema or tool, declarations in `contracts.ts`, or tools that use one of those."""

_SHOWN_CHARACTERS = 100
_ABSENT: Any = object()
_NOTHING = "nothing"
_DECLARATION = re.compile(r"^export type ([^\s=<]+)", re.MULTILINE)
_BETWEEN_DECLARATIONS = re.compile(r"(?<=\n\n)(?=\S)")
_BETWEEN_TOOLS = re.compile(r"(?<=^export type Tools = \{\n)|(?<=^  \};\n)", re.MULTILINE)
_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_KEY = re.compile(rf"^ +([\w$]+|{_STRING})\??:", re.MULTILINE)
_TYPE_NAME = re.compile(rf"^ */?\*.*|{_STRING}|[\w$]++\??:|([\w$]+)", re.MULTILINE)
"""Captures a word that is neither in a comment, in a string, nor a key."""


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
        if self.found == _NOTHING:
            return f"{start} file lacks {self.expected}, which {authority} has."
        if self.expected == _NOTHING:
            return f"{start} file has {self.found}, which {authority} lacks."
        return f"{start} file has {self.found}, where {authority} has {self.expected}."


def json_differences(found: Any, expected: Any, tool: str | None, path: KeyPath) -> list[Difference]:
    """The first few fields that differ. The order of keys is no difference."""
    return [
        Difference(found=_side(had, wanted, where), expected=_side(wanted, had, where), tool=tool, path=where)
        for where, had, wanted in islice(_unequal(found, expected, path), MAX_LISTED)
    ]


def _side(value: Any, other: Any, path: KeyPath) -> str:
    """A key that only one side has is named, since the start of its value says little."""
    return f"`{_clipped(path[-1])}`" if other is _ABSENT and isinstance(path[-1], str) else shown(value)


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
        had, wanted = _item(found, shared), _item(expected, shared)
        # An item that the longer list has in addition displaces the next one, which has not changed.
        if len(found) < len(expected) and had in expected[shared:]:
            had = _ABSENT
        elif len(found) > len(expected) and wanted in found[shared:]:
            wanted = _ABSENT
        yield (*path, shared), had, wanted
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
    return _NOTHING if value is _ABSENT else _clipped(json.dumps(value, ensure_ascii=False))


def _clipped(text: str) -> str:
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}..."


class _Part(NamedTuple):
    """A declaration with its comment, or one tool's entry in `Tools`."""

    line: int
    text: str
    tool: str | None = None


def typescript_differences(found: bytes, expected: bytes) -> list[Difference]:
    """The first line that differs in each of the first few parts that do. The text is split, not parsed."""
    had, wanted = _parts(found), _parts(expected)
    differences = [
        replace(difference, tool=tool)
        for name, difference in islice(_part_differences(had, wanted), MAX_LISTED)
        for tool in _tools_using(name, wanted if name in wanted else had)[:MAX_LISTED] or (None,)
    ]
    return differences or [_first_line_difference(_Part(1, _text(found)), _Part(1, _text(expected)))]


def _part_differences(had: dict[str, _Part], wanted: dict[str, _Part]) -> Iterator[tuple[str, Difference]]:
    for name in wanted | had:
        if name not in had:
            yield name, Difference(found=f"no `{name}`", expected="one")
        elif name not in wanted:
            yield name, Difference(found=f"`{name}`", expected="no such type", line=had[name].line)
        elif had[name].text != wanted[name].text:
            yield name, _first_line_difference(had[name], wanted[name], name)


def _parts(content: bytes) -> dict[str, _Part]:
    parts: dict[str, _Part] = {}
    line = 1
    for block in _BETWEEN_DECLARATIONS.split(_text(content)):
        declared = _DECLARATION.search(block)
        is_tools = declared and declared[1] == "Tools"
        for position, text in enumerate(_BETWEEN_TOOLS.split(block) if is_tools else [block]):
            if position and (key := _KEY.search(text)):
                tool = _unquoted(key[1])
                parts.setdefault(f"Tools[{json.dumps(tool, ensure_ascii=False)}]", _Part(line, text, tool))
            elif declared:
                parts.setdefault(declared[1], _Part(line, text.rstrip("\n")))
            line += text.count("\n")
    return parts


def _unquoted(key: str) -> str:
    if key.startswith('"'):
        with suppress(ValueError):
            return str(json.loads(key))
    return key


def _tools_using(name: str, parts: dict[str, _Part]) -> list[str]:
    users = defaultdict(list)
    for user, part in parts.items():
        for used in set(_TYPE_NAME.findall(part.text)):
            users[used].append(user)
    reached = [name]
    for each in reached:
        reached += users.pop(each, ())
    return sorted({tool for each in reached if (tool := parts[each].tool)})


def _first_line_difference(found: _Part, expected: _Part, name: str | None = None) -> Difference:
    had, wanted = found.text.split("\n"), expected.text.split("\n")
    shared = sum(1 for _ in _common_start(had, wanted))
    sides = [_item(lines, shared) for lines in (had, wanted)]
    if _ABSENT not in sides and sides[0].strip() != sides[1].strip():
        sides = [side.strip() for side in sides]
    quoted = [_NOTHING if side is _ABSENT else f"`{_clipped(side)}`" if side else "an empty line" for side in sides]
    # A line of code shows its field; a comment's is on the next line of code.
    comment = list(takewhile(lambda line: line.lstrip().startswith(("/*", "*")), wanted[shared:]))
    if name and comment and not expected.tool and (field := _KEY.match("".join(wanted[shared + len(comment) :][:1]))):
        name = f"{name}.{field[1]}"
    return Difference(found=quoted[0], expected=quoted[1], declaration=name, line=found.line + shared)


def _text(content: bytes) -> str:
    return with_lf(content).decode("utf-8", "replace")
