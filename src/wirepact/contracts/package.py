"""A contracts package, read in both directions."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from types import GenericAlias, ModuleType
from typing import Any

from pydantic import BaseModel

from wirepact.contracts.exports import wire_shapes_of
from wirepact.contracts.reader import Reader
from wirepact.contracts.reading import Root, core_of
from wirepact.contracts.shape import Core
from wirepact.contracts.source import Sources
from wirepact.contracts.syntax import Place

_RECURSION_LIMIT = 20_000


class Contracts:
    """The shapes of a package's types. Schemas and codecs both come from here."""

    def __init__(self, package: ModuleType, types: Mapping[str, Any], sources: Sources) -> None:
        self.package = package
        self.types = types
        self.sources = sources
        wire_shapes = wire_shapes_of(package, sources)
        self.readers = {sends: Reader(sends=sends, sources=sources, wire_shapes=wire_shapes) for sends in (False, True)}
        self._cores = _cores_in_one_pass({name: value for name, value in types.items() if not _is_model(value)})
        self._shapes: dict[tuple[str, bool], Root] = {}

    def shape(self, name: str, *, sends: bool) -> Root:
        """The shape of an exported type, as an output or as an input."""
        if (name, sends) not in self._shapes:
            self._shapes[name, sends] = self._read(name, self.readers[sends])
        return self._shapes[name, sends]

    def untyped_output(self) -> Root:
        """The shape of the result of a tool that has no output type."""
        return self.readers[True].read_root({"type": "any"}, None)

    def place_of(self, name: str) -> Place | None:
        value = self.types[name]
        statement = self.sources.global_named(self.package.__name__, name)
        return statement.place if statement else self.sources.class_place(value) if isinstance(value, type) else None

    def _read(self, name: str, reader: Reader) -> Root:
        value = self.types[name]
        if name not in self._cores:
            is_built = _is_model(value) and value.__pydantic_complete__
            self._cores[name] = value.__pydantic_core_schema__ if is_built else reader.core_of(value)
        core = self._cores[name]
        with deep_recursion():
            return reader.read_root(core, None if core["type"] == "invalid" else value)


def _is_model(value: Any) -> bool:
    return isinstance(value, type) and issubclass(value, BaseModel)


def _cores_in_one_pass(types: Mapping[str, Any]) -> dict[str, Core]:
    """What they share is then built once. If any fails, each is built apart, to tell which."""
    if len(types) < 2:
        return {}
    with suppress(Exception):
        whole = core_of(GenericAlias(tuple, tuple(types.values())))
        definitions = whole.get("definitions", [])
        cores = (whole["schema"] if definitions else whole)["items_schema"]
        if definitions:
            cores = [{"type": "definitions", "schema": core, "definitions": definitions} for core in cores]
        return dict(zip(types, cores, strict=True))
    return {}


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Room for types that nest hundreds of levels deep. These frames are Python's own, and take no C stack."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
