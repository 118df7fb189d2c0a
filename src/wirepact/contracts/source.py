"""What only the source text knows: attribute docs, `#:` comments, lines, and which defaults are literals."""

import ast
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib.util import resolve_name
from inspect import cleandoc
from typing import Any

from wirepact.text import shown_path

Place = tuple[str, int]
"""A file and a line."""

_BLOCKS = (ast.If, ast.Try, ast.With, ast.For, ast.While)


@dataclass(frozen=True, slots=True)
class Attribute:
    """A name bound in a class body or at the top of a module."""

    module: "ModuleSource"
    statement: ast.stmt
    doc: str | None

    @property
    def place(self) -> Place:
        return self.module.file, self.statement.lineno


@dataclass
class ModuleSource:
    """One module, parsed once: `inspect.getsource` would parse it again for every class."""

    name: str
    lines: Sequence[str]
    body: Sequence[ast.stmt]
    _attributes: dict[str, dict[str, Attribute]] = field(default_factory=dict)

    @cached_property
    def file(self) -> str:
        return shown_path(getattr(sys.modules[self.name], "__file__", None) or self.name)

    @cached_property
    def classes(self) -> dict[str, ast.ClassDef]:
        """By qualified name."""
        return dict(_classes_in(self.body, ""))

    def attributes(self, qualname: str = "") -> dict[str, Attribute]:
        """Those of the class of this name, or with no name those of the module."""
        if qualname not in self._attributes:
            body = self.classes[qualname].body if qualname in self.classes else () if qualname else self.body
            self._attributes[qualname] = dict(self._attributes_in(body))
        return self._attributes[qualname]

    @cached_property
    def rebound(self) -> set[str]:
        """Top-level names that are bound more than once, or only under a condition."""
        bindings = Counter(name for statement in self.body for name in _bound_by(statement))
        conditional = (
            node.id
            for statement in self.body
            if isinstance(statement, (*_BLOCKS, ast.AugAssign))
            for node in ast.walk(statement)
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
        )
        return {name for name, count in bindings.items() if count > 1}.union(conditional)

    @cached_property
    def imports(self) -> list[tuple[str, ast.alias]]:
        """Each `from MODULE import NAME`, last first, with the module's absolute name."""
        package = sys.modules[self.name].__package__
        return [
            (resolve_name("." * statement.level + (statement.module or ""), package), alias)
            for statement in reversed(self.body)
            if isinstance(statement, ast.ImportFrom)
            for alias in statement.names
        ]

    def _attributes_in(self, body: Sequence[ast.stmt]) -> Iterator[tuple[str, Attribute]]:
        floor = 0
        for index, statement in enumerate(body):
            if isinstance(statement, _BLOCKS):
                for block in _blocks_of(statement):
                    yield from self._attributes_in(block)
            for name in _bound_by(statement):
                following = body[index + 1] if index + 1 < len(body) else None
                yield name, Attribute(self, statement, _string_in(following) or self._comment(statement, floor))
            floor = statement.end_lineno or floor

    def _comment(self, statement: ast.stmt, floor: int) -> str | None:
        above = statement.lineno - 1
        while above > floor and self.lines[above - 1].lstrip().startswith("#:"):
            above -= 1
        comments = [line.lstrip() for line in self.lines[above : statement.lineno - 1]]
        last_line = self.lines[(statement.end_lineno or 1) - 1]
        if "#:" in last_line:
            rest = last_line.encode()[statement.end_col_offset :].decode().lstrip()
            comments += [rest] if rest.startswith("#:") else []
        return tidy("\n" + "\n".join(comment[2:] for comment in comments)) if comments else None


class Sources:
    """The source of every module that a contract comes from. With `readable` off, it knows nothing."""

    def __init__(self, *, readable: bool = True) -> None:
        self.readable = readable
        self._modules: dict[str, ModuleSource] = {}

    def module(self, name: str) -> ModuleSource:
        if name not in self._modules:
            loader = getattr(sys.modules.get(name), "__loader__", None) if self.readable else None
            text = loader.get_source(name) if loader and hasattr(loader, "get_source") else None
            text = text or ""
            self._modules[name] = ModuleSource(name, text.split("\n"), ast.parse(text).body)
        return self._modules[name]

    def class_doc(self, cls: type) -> str | None:
        """The class's own docstring. The signature that dataclasses put in its place is none."""
        cls = _unparametrized(cls)
        doc = vars(cls).get("__doc__")
        if isinstance(doc, str) and not (doc.startswith(f"{cls.__name__}(") and doc.endswith(")")):
            return tidy(doc)
        node = self.module(cls.__module__).classes.get(cls.__qualname__)
        return _string_in(node.body[0]) if node else None

    def class_place(self, cls: type) -> Place | None:
        cls = _unparametrized(cls)
        module = self.module(cls.__module__)
        node = module.classes.get(cls.__qualname__)
        return (module.file, node.lineno) if node else None

    def class_bodies(self, cls: type) -> list[dict[str, Attribute]]:
        """The attributes of the class and of each of its bases, nearest first."""
        return [
            self.module(base.__module__).attributes(base.__qualname__)
            for base in _lineage(cls)
            if not is_library(base.__module__)
        ]

    def global_named(self, module_name: str, name: str, seen: tuple[str, ...] = ()) -> Attribute | None:
        """Where a module's top-level name is assigned, through any `from ... import`."""
        if is_library(module_name) or module_name in seen:
            return None
        module = self.module(module_name)
        if name in module.attributes():
            return module.attributes()[name]
        homes = (
            self.global_named(home, name if alias.name == "*" else alias.name, (*seen, module_name))
            for home, alias in module.imports
            if (alias.asname or alias.name) in (name, "*")
        )
        return next(filter(None, homes), None)


def is_library(module_name: str) -> bool:
    """Whether a module is of the standard library, pydantic or wirepact."""
    top = module_name.partition(".")[0]
    if top in sys.stdlib_module_names:
        # A project's own package may be called `calendar`, and then it is found first.
        file = getattr(sys.modules.get(top), "__file__", None)
        return file is None or file.startswith(sys.base_prefix)
    return top in ("pydantic", "pydantic_core", "typing_extensions", "annotated_types", "wirepact")


def tidy(doc: str) -> str | None:
    """Dedented and stripped, so that it is the same on every Python."""
    if "\n" not in doc:
        return doc.strip() or None
    return "\n".join(line.rstrip() for line in cleandoc(doc).split("\n")).strip() or None


def _unparametrized(cls: type) -> type:
    return getattr(cls, "__pydantic_generic_metadata__", {}).get("origin") or cls


def _lineage(cls: Any) -> Iterator[type]:
    if not issubclass(cls, dict):
        yield from cls.__mro__
        return
    # A TypedDict forgets its bases in its MRO.
    yield cls
    for base in getattr(cls, "__orig_bases__", ()):
        if isinstance(base := getattr(base, "__origin__", base), type):
            yield from _lineage(base)


def _bound_by(statement: Any) -> list[str]:
    kind = type(statement).__name__
    if kind == "AnnAssign":
        return [statement.target.id] if isinstance(statement.target, ast.Name) else []
    if kind == "Assign":
        return [target.id for target in statement.targets if isinstance(target, ast.Name)]
    if kind == "TypeAlias":
        return [statement.name.id]
    return [statement.name] if kind == "FunctionDef" else []


def _string_in(statement: ast.stmt | None) -> str | None:
    if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
        return tidy(statement.value.value) if isinstance(statement.value.value, str) else None
    return None


def _blocks_of(statement: ast.stmt) -> list[list[ast.stmt]]:
    names = ("orelse", "body")
    if isinstance(statement, ast.If) and "TYPE_CHECKING" in ast.unparse(statement.test).split("."):
        names = ("body", "orelse")
    return [getattr(statement, name, []) for name in names]


def _classes_in(body: Sequence[ast.stmt], prefix: str) -> Iterator[tuple[str, ast.ClassDef]]:
    for statement in body:
        if isinstance(statement, ast.ClassDef):
            yield prefix + statement.name, statement
            yield from _classes_in(statement.body, f"{prefix}{statement.name}.")
        elif isinstance(statement, ast.FunctionDef):
            yield from _classes_in(statement.body, f"{prefix}{statement.name}.<locals>.")
        elif isinstance(statement, _BLOCKS):
            for block in _blocks_of(statement):
                yield from _classes_in(block, prefix)
