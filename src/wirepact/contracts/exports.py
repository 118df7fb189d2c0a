"""What a contracts package exports, and what it declares of other people's types."""

import builtins
import dataclasses
import re
import sys
from collections.abc import Callable, Mapping
from enum import Enum
from types import ModuleType
from typing import Any, get_origin

from pydantic import BaseModel
from typing_extensions import is_typeddict

from wirepact.contracts.hints import is_named_alias
from wirepact.contracts.markers import OwnFields, WireAs
from wirepact.contracts.reading import WireShapes
from wirepact.contracts.source import Sources, is_library
from wirepact.errors import WirepactError
from wirepact.text import nearest

_ALIAS_HOMES = ("typing", "typing_extensions", "pydantic.types", "pydantic.networks", "wirepact.contracts.markers")


def exports_of(package: ModuleType, sources: Sources) -> dict[str, Any]:
    """The types in its `__all__`; without one, its public classes and aliases that are no library's."""
    listed = getattr(package, "__all__", None)
    if listed is None:
        return {
            name: value
            for name, value in vars(package).items()
            if _is_public(name) and _is_a_type(value) and not _is_borrowed(package, name, value, sources)
        }
    if missing := [name for name in listed if not hasattr(package, name)]:
        raise _problem(package, sources, "__all__", f"`__all__` names {missing[0]!r}, which is not defined.")
    values = {name: getattr(package, name) for name in listed}
    return {name: value for name, value in values.items() if value is None or _is_a_type(value)}


def _is_public(name: str) -> bool:
    # pydantic adds `Page[Item]` to a module's names, spelt by each Python in its own way.
    return name.isidentifier() and not name.startswith("_")


def _is_a_type(value: Any) -> bool:
    return isinstance(value, type) or get_origin(value) is not None or is_named_alias(value)


def _is_borrowed(package: ModuleType, name: str, value: Any, sources: Sources) -> bool:
    if isinstance(value, type) and not is_library(value.__module__):
        return False
    if sources.global_named(package.__name__, name):
        return False
    homes = (vars(sys.modules.get(home, builtins)) for home in _ALIAS_HOMES)
    return isinstance(value, type) or any(value is known for home in homes for known in home.values())


def holds_data(value: Any) -> bool:
    """False of an export that is no contract, such as an exception, a protocol, a callable or a base enum."""
    if not isinstance(value, type):
        return get_origin(value) not in (Callable, type)
    if issubclass(value, Enum):
        return len(value) > 0
    return (
        issubclass(value, BaseModel)
        or dataclasses.is_dataclass(value)
        or is_typeddict(value)
        or hasattr(value, "_fields")
        or hasattr(value, "__get_pydantic_core_schema__")
        or is_library(value.__module__)
    )


def not_exported(package: ModuleType, name: str, exports: Mapping[str, Any]) -> tuple[str, str]:
    """The cause and the fix, for a name in the manifest that the package does not export."""
    home, _, short = name.replace(":", ".").rpartition(".")
    where = f"`{package.__name__}`"
    if home and short in exports and f"{home}.".startswith(f"{package.__name__}."):
        return f"`{name}` is a path, where a name is wanted.", f'Write "{short}".'
    if home:
        message = f"`{name}` is a type of another package or module. A contract must be exported by {where}."
        return message, f'Re-export it there (from {home} import {short}), and write "{short}".'
    message = f"{where} does not export `{name}`."
    if hasattr(package, name) and hasattr(package, "__all__") and _is_a_type(getattr(package, name)):
        return message, "Add it to the package's `__all__`."
    if hasattr(builtins, name.partition("[")[0]) or not name.isidentifier() or hasattr(package, name):
        alias = (
            "Of".join(word[0].upper() + word[1:] for word in re.findall(r"\w+", name)[:2])
            + "Value" * name.isidentifier()
        )
        return message, f"Give the type a name there, as in `{alias} = {name}`, and write that name."
    if near := nearest(name, exports):
        return message, f"Did you mean `{near}`? A type from elsewhere must be re-exported by {where}."
    return message, f"Define it there, or re-export it: from its_module import {name}."


def wire_shapes_of(package: ModuleType, sources: Sources) -> WireShapes:
    shapes = getattr(package, "__wire_shapes__", {})
    is_valid = isinstance(shapes, dict) and all(
        isinstance(cls, type) and isinstance(shape, WireAs | OwnFields) for cls, shape in shapes.items()
    )
    if not is_valid:
        message = "`__wire_shapes__` must map classes to WireAs(...) or OwnFields(), with the parentheses."
        raise _problem(package, sources, "__wire_shapes__", message)
    return dict(shapes)


def _problem(package: ModuleType, sources: Sources, name: str, message: str) -> WirepactError:
    statement = sources.global_named(package.__name__, name)
    file, line = statement.place if statement else (sources.module(package.__name__).file, None)
    return WirepactError.of("unsupported-type", message, help="Mend that line.", file=file, line=line)
