"""Adding to the user's Python and TOML, with all that they wrote left as it is."""

import ast
import re
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import tomlkit

_LINE_WIDTH = 100


def with_tool(text: str, table: Sequence[str], entry: Mapping[str, Any], last_line: int | None) -> str:
    """The manifest with one more tool in `table`. `last_line` is where the last tool starts."""
    expected = tomllib.loads(text)
    _descend(expected, table).setdefault("tools", []).append(dict(entry))

    # tomlkit would put the entry below the comments that head the next table, so text is tried first.
    block = f"\n[[{'.'.join([*table, 'tools'])}]]\n{tomlkit.dumps(entry)}"
    lines = _lines(text)
    headers = [index for index in range(last_line or len(lines), len(lines)) if lines[index].lstrip().startswith("[")]
    for index in [*headers, len(lines)]:
        while 0 < index < len(lines) and lines[index - 1].lstrip().startswith("#"):
            index -= 1
        while index > 0 and not lines[index - 1].strip():
            index -= 1
        with suppress(tomllib.TOMLDecodeError):
            if tomllib.loads(candidate := _insert(text, index, block)) == expected:
                return candidate

    document = tomlkit.parse(text)
    inline = tomlkit.inline_table()
    inline.update(entry)
    _descend(document, table).setdefault("tools", tomlkit.array()).append(inline)
    return tomlkit.dumps(document)


def with_import(source: str, module: str, names: Sequence[str]) -> str:
    """The module, importing those of these names that it does not have."""
    body = ast.parse(source).body
    names = [name for name in names if not any(_binds(node, name) for node in body)]
    if not names:
        return source
    lines = _lines(source)
    for node in body:
        if isinstance(node, ast.ImportFrom) and (node.module, node.level) == (module, 0):
            present = [ast.unparse(alias) for alias in node.names]
            span = slice(node.lineno - 1, node.end_lineno)
            if not set("#;*") & set("".join(lines[span])):
                lines[span] = [_import(module, {*present, *names})]
                return "".join(lines)
    head = next((index for index, node in enumerate(body) if not _is_preamble(node)), len(body))
    after = (body[head - 1].end_lineno or 0) if head else _leading_comments(lines)
    return _insert(source, after, _import(module, set(names)))


def with_exports(source: str, names: Sequence[str]) -> str:
    """The module, with these names in its `__all__` if it has one."""
    nodes = [node for node in ast.parse(source).body if _binds(node, "__all__")]
    if not nodes:
        return source
    quoted = [f'"{name}"' for name in names]
    value = getattr(nodes[-1], "value", None)
    if not (isinstance(value, ast.List | ast.Tuple) and value.elts):
        return _insert(source, nodes[-1].end_lineno or 0, f"__all__ = [*__all__, {', '.join(quoted)}]\n")

    lines, last = _lines(source), value.elts[-1]
    number = last.end_lineno or 0
    # The parser counts columns in bytes.
    line = lines[number - 1].encode()
    before, after = line[: last.end_col_offset].decode(), line[last.end_col_offset :].decode()
    if after.startswith(",") and value.lineno < number < (value.end_lineno or 0):
        indent = before.removesuffix(before.lstrip())
        return _insert(source, number, "".join(f"{indent}{name},\n" for name in quoted))
    lines[number - 1] = f"{before}, {', '.join(quoted)}{after}"
    return "".join(lines)


def with_definitions(source: str, code: str) -> str:
    """The module, with the code at its end."""
    return f"{source.rstrip()}\n\n\n{code}" if source.strip() else code


def with_handler(source: str, server: str, code: str) -> str:
    """The module, with the code after its last handler, or else after the server is made: before it is run."""
    anchors = [
        node
        for node in ast.parse(source).body
        if _binds(node, server.partition(".")[0])
        or any(ast.unparse(call).startswith(f"{server}.handler(") for call in getattr(node, "decorator_list", ()))
    ]
    if not anchors:
        return with_definitions(source, code)
    return _insert(source, anchors[-1].end_lineno or 0, f"\n\n{code}")


def _descend(document: Any, table: Sequence[str]) -> Any:
    for key in table:
        document = document[key]
    return document


def _lines(text: str) -> list[str]:
    """Split as parsers count: `splitlines` would break at a form feed too."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _insert(text: str, after_line: int, addition: str) -> str:
    lines = _lines(text)
    before = "".join(lines[:after_line])
    return before + ("\n" if before and not before.endswith("\n") else "") + addition + "".join(lines[after_line:])


def _import(module: str, names: set[str]) -> str:
    ordered = sorted(names, key=lambda name: (name[0].islower(), name.lower()))
    line = f"from {module} import {', '.join(ordered)}\n"
    if len(line) <= _LINE_WIDTH:
        return line
    return f"from {module} import (\n" + "".join(f"    {name},\n" for name in ordered) + ")\n"


def _is_preamble(node: ast.stmt) -> bool:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or isinstance(node, ast.Import | ast.ImportFrom)


def _leading_comments(lines: list[str]) -> int:
    return next((index for index, line in enumerate(lines) if not line.startswith("#")), len(lines))


def _binds(node: ast.stmt, name: str) -> bool:
    if isinstance(node, ast.ImportFrom):
        return any((alias.asname or alias.name) == name for alias in node.names)
    if isinstance(node, ast.ClassDef):
        return node.name == name
    targets = node.targets if isinstance(node, ast.Assign) else [getattr(node, "target", None)]
    return any(isinstance(target, ast.Name) and target.id == name for target in targets)
