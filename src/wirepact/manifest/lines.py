"""Which line of a TOML file holds a key. tomllib reads the values but keeps no positions."""

import re
import tomllib
from functools import cached_property

from wirepact.text import KeyPath

_TOKEN = re.compile(
    r"""
      (?P<text> \"{3} (?:\\.|[^\\])*? \"{3,5} | '{3} .*? '{3,5} | " (?:\\.|[^"\\])* " | '[^']*' )
    | (?P<comment> \#[^\n]* )
    | (?P<mark> [][{}=\n] )
    """,
    re.VERBOSE | re.DOTALL,
)


class KeyLines:
    """The lines of the keys below one table of a valid TOML text, worked out when first asked for."""

    def __init__(self, text: str, table: KeyPath = ()) -> None:
        self._text = text
        self._table = table

    def find(self, keys: KeyPath) -> int | None:
        """The line of the key, or else of the nearest table or inline value around it."""
        whole = self._table + keys
        return next(filter(None, (self._lines.get(whole[:end]) for end in range(len(whole), 0, -1))), None)

    @cached_property
    def _lines(self) -> dict[KeyPath, int]:
        lines: dict[KeyPath, int] = {}
        last_index: dict[KeyPath, int] = {}
        table: KeyPath = ()
        for line, head in self._statement_heads():
            if head.startswith("["):
                table = ()
                *parents, name = _keys_of(head.strip("[]"))
                for parent in parents:
                    table += (parent,)
                    table += (last_index[table],) if table in last_index else ()
                table += (name,)
                if head.startswith("[["):
                    last_index[table] = last_index.get(table, -1) + 1
                    table += (last_index[table],)
                keys = table
            else:
                keys = table + _keys_of(head)
            for end in range(1, len(keys) + 1):
                lines.setdefault(keys[:end], line)
        return lines

    def _statement_heads(self) -> list[tuple[int, str]]:
        """Each table header, and each key before its `=`, with its line."""
        text = self._text + "\n"
        heads = []
        line, start, depth, has_head = 1, 0, 0, False
        for token in _TOKEN.finditer(text):
            mark = token["mark"]
            depth += (mark in ("[", "{")) - (mark in ("]", "}"))
            if depth == 0 and not has_head and mark in ("=", "]"):
                heads.append((line, text[start : token.end()].removesuffix("=").strip()))
                has_head = True
            line += token[0].count("\n")
            if depth == 0 and mark == "\n":
                start, has_head = token.end(), False
        return heads


def _keys_of(dotted: str) -> KeyPath:
    if dotted.isidentifier():
        return (dotted,)
    keys = []
    table = tomllib.loads(f"{dotted} = 0")
    while isinstance(table, dict):
        [(key, table)] = table.items()
        keys.append(key)
    return tuple(keys)
