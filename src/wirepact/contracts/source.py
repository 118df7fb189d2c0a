"""The source behind classes and names, across modules."""

import sys
from collections.abc import Iterator
from functools import cache
from typing import Any

from wirepact.contracts.syntax import Attribute, ModuleSource, Place, tidy


class Sources:
    """The source of every module that a contract comes from. With `readable` off, it knows nothing."""

    def __init__(self, *, readable: bool = True) -> None:
        self.readable = readable
        self._modules: dict[str, ModuleSource] = {}
        self._globals: dict[tuple[str, str], Attribute | None] = {}

    def module(self, name: str) -> ModuleSource:
        if name not in self._modules:
            loader = getattr(sys.modules.get(name), "__loader__", None) if self.readable else None
            text = loader.get_source(name) if loader and hasattr(loader, "get_source") else None
            self._modules[name] = ModuleSource(name, text or "")
        return self._modules[name]

    def class_doc(self, cls: type) -> str | None:
        """The class's own docstring. The signature that dataclasses put in its place is none."""
        cls = _unparametrized(cls)
        doc = vars(cls).get("__doc__")
        if isinstance(doc, str) and not (doc.startswith(f"{cls.__name__}(") and doc.endswith(")")):
            return tidy(doc)
        node = self.module(cls.__module__).classes.get(cls.__qualname__)
        return node.doc if node else None

    def class_place(self, cls: type) -> Place | None:
        cls = _unparametrized(cls)
        module = self.module(cls.__module__)
        node = module.classes.get(cls.__qualname__)
        return (module.file, node.line) if node else None

    def class_bodies(self, cls: type) -> list[dict[str, Attribute]]:
        """The attributes of the class and of each of its bases, nearest first."""
        bases = (base for base in _lineage(cls) if not is_library(base.__module__))
        found = (self.module(base.__module__).classes.get(base.__qualname__) for base in bases)
        return [source.attributes for source in found if source]

    def global_named(self, module_name: str, name: str) -> Attribute | None:
        """Where a module's top-level name is assigned, through any `from ... import`."""
        if (module_name, name) not in self._globals:
            # Modules may import from one another.
            self._globals[module_name, name] = None
            self._globals[module_name, name] = None if is_library(module_name) else self._find(module_name, name)
        return self._globals[module_name, name]

    def _find(self, module_name: str, name: str) -> Attribute | None:
        module = self.module(module_name)
        if name in module.attributes:
            return module.attributes[name]
        starred = ((home, name) for home in reversed(module.starred) if name in _names_in(home))
        origins = [module.imports[name]] if name in module.imports else starred
        return next(filter(None, (self.global_named(*origin) for origin in origins)), None)


def _names_in(module_name: str) -> dict[str, Any]:
    return getattr(sys.modules.get(module_name), "__dict__", {})


@cache
def is_library(module_name: str) -> bool:
    """Whether a module is of the standard library, pydantic or wirepact."""
    top = module_name.partition(".")[0]
    if top in sys.stdlib_module_names:
        # A project's own package may be called `calendar`, and then it is found first.
        file = getattr(sys.modules.get(top), "__file__", None)
        return file is None or file.startswith(sys.base_prefix)
    return top in ("pydantic", "pydantic_core", "typing_extensions", "annotated_types", "wirepact")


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
