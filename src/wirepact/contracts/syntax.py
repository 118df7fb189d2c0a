"""What only a module's text knows: attribute docs, `#:` comments, lines, and how defaults are written."""

import ast
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.util import resolve_name
from inspect import cleandoc
from typing import Any

from wirepact.text import shown_path

Place = tuple[str, int]
"""A file and a line."""

_BLOCKS = (ast.If, ast.Try, ast.With, ast.For, ast.While)
_CLASS_START = re.compile(r"\n\n(?=class |@)")
_PART_LENGTH = 10_000


@dataclass(slots=True)
class Attribute:
    """A name bound in a class body or at the top of a module."""

    module: "ModuleSource"
    name: str
    line: int
    doc: str | None
    defaults: Sequence[ast.expr]
    """The assigned value, or else the default given to a `Field(...)` there or in the annotation."""

    @property
    def place(self) -> Place:
        return self.module.file, self.line


@dataclass(slots=True)
class ClassSource:
    line: int
    doc: str | None
    attributes: dict[str, Attribute]


class ModuleSource:
    """One module, parsed once: `inspect.getsource` would parse it again for every class."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.classes: dict[str, ClassSource] = {}
        """By qualified name."""
        self.attributes: dict[str, Attribute] = {}
        self.imports: dict[str, tuple[str, str]] = {}
        """The MODULE and NAME of each `from MODULE import NAME as ALIAS`, by alias."""
        self.starred: list[str] = []
        """The modules that it imports `*` from."""
        self._bindings: Counter[str] = Counter()
        self._lines_before = 0
        for part, body in _parts_of(text):
            self._lines = part.split("\n")
            self._read(body, "", self.attributes)
            self._note_bindings(body)
            self._lines_before += len(self._lines) - 1

    @cached_property
    def file(self) -> str:
        return shown_path(getattr(sys.modules[self.name], "__file__", None) or self.name)

    def is_rebound(self, name: str) -> bool:
        """Whether a top-level name is bound more than once, or only under a condition."""
        return self._bindings[name] > 1

    def _note_bindings(self, body: Sequence[ast.stmt]) -> None:
        for statement in body:
            self._bindings.update(_bound_by(statement))
            if isinstance(statement, (*_BLOCKS, ast.AugAssign)):
                names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
                self._bindings.update({name.id: 2 for name in names if isinstance(name.ctx, ast.Store)})
            elif isinstance(statement, ast.ImportFrom):
                home = resolve_name(
                    "." * statement.level + (statement.module or ""), sys.modules[self.name].__package__
                )
                self.imports |= {alias.asname or alias.name: (home, alias.name) for alias in statement.names}
                self.starred += [home] if statement.names[0].name == "*" else []

    def _read(self, body: Sequence[ast.stmt], prefix: str, attributes: dict[str, Attribute]) -> None:
        floor = 0
        for index, statement in enumerate(body):
            line = self._lines_before + statement.lineno
            for name in _bound_by(statement):
                doc = _string_in(body[index + 1 : index + 2]) or self._comment(statement, floor)
                attributes[name] = Attribute(self, name, line, doc, _defaults_in(statement))
            if isinstance(statement, ast.ClassDef):
                found = self.classes[prefix + statement.name] = ClassSource(line, _string_in(statement.body), {})
                self._read(statement.body, f"{prefix}{statement.name}.", found.attributes)
            elif isinstance(statement, ast.FunctionDef) and any(isinstance(s, ast.ClassDef) for s in statement.body):
                self._read(statement.body, f"{prefix}{statement.name}.<locals>.", {})
            elif isinstance(statement, _BLOCKS):
                for block in _blocks_of(statement):
                    self._read(block, prefix, attributes)
            floor = statement.end_lineno or floor

    def _comment(self, statement: ast.stmt, floor: int) -> str | None:
        above = statement.lineno - 1
        while above > floor and self._lines[above - 1].lstrip().startswith("#:"):
            above -= 1
        comments = self._lines[above : statement.lineno - 1]
        last_line = self._lines[(statement.end_lineno or 1) - 1]
        if "#:" in last_line:
            rest = last_line.encode()[statement.end_col_offset :].decode()
            comments += [rest] if rest.lstrip().startswith("#:") else []
        return tidy("".join(f"\n{comment.lstrip()[2:]}" for comment in comments)) if comments else None


def tidy(doc: str) -> str | None:
    """Dedented and stripped, so that it is the same on every Python."""
    if "\n" not in doc:
        return doc.expandtabs().strip() or None
    return "\n".join(line.rstrip() for line in cleandoc(doc).split("\n")).strip() or None


def _parts_of(text: str) -> Iterator[tuple[str, list[ast.stmt]]]:
    """The module in parts that each end before a class. The tree of a whole large one outweighs its classes."""
    start, length = 0, _PART_LENGTH
    while start < len(text):
        boundary = _CLASS_START.search(text, start + length)
        part = text[start : boundary.end() if boundary else None]
        try:
            body = ast.parse(part).body
        except SyntaxError:
            if boundary is None:
                raise
            # That was no class, but the inside of a string.
            length *= 2
            continue
        yield part, body
        start, length = start + len(part), _PART_LENGTH


def _bound_by(statement: Any) -> Sequence[str]:
    kind = type(statement).__name__
    if kind == "AnnAssign":
        return (statement.target.id,) if isinstance(statement.target, ast.Name) else ()
    if kind == "Assign":
        return [target.id for target in statement.targets if isinstance(target, ast.Name)]
    if kind == "TypeAlias":
        return (statement.name.id,)
    return (statement.name,) if kind == "FunctionDef" else ()


def _defaults_in(statement: Any) -> Sequence[ast.expr]:
    value = getattr(statement, "value", None)
    if value is not None and not isinstance(value, ast.Call):
        return (value,)
    notes = getattr(getattr(getattr(statement, "annotation", None), "slice", None), "elts", ())
    return [
        default
        for call in (value, *notes)
        if isinstance(call, ast.Call) and _last_name(call.func) in ("Field", "field")
        for default in (*call.args[:1], *(keyword.value for keyword in call.keywords if keyword.arg == "default"))
    ]


def _last_name(node: ast.expr) -> str | None:
    return getattr(node, "id", None) or getattr(node, "attr", None)


def _string_in(statements: Sequence[ast.stmt]) -> str | None:
    """The first statement, if it is a string."""
    if statements and isinstance(first := statements[0], ast.Expr) and isinstance(first.value, ast.Constant):
        return tidy(first.value.value) if isinstance(first.value.value, str) else None
    return None


def _blocks_of(statement: ast.stmt) -> list[list[ast.stmt]]:
    """The one that most likely ran comes last, and wins."""
    is_for_checkers = isinstance(statement, ast.If) and _last_name(statement.test) == "TYPE_CHECKING"
    return [getattr(statement, name, []) for name in (("body", "orelse") if is_for_checkers else ("orelse", "body"))]
