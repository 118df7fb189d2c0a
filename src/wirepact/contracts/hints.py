"""Annotations, read beside the core schema for what pydantic erases from it: names, docs and markers."""

import sys
from contextlib import suppress
from dataclasses import InitVar, dataclass
from types import NoneType, SimpleNamespace
from typing import Annotated, Any, Final, NotRequired, Required, TypeVar, Union, get_args, get_origin

from typing_extensions import Doc, ReadOnly, get_type_hints
from typing_inspection import typing_objects
from typing_inspection.introspection import is_union_origin

_QUALIFIERS = (Required, NotRequired, ReadOnly, Final)


@dataclass(frozen=True, slots=True)
class Declared:
    """The hint for a type that has been given a `WireAs`."""

    marker: Any
    type: Any


def split(hint: Any) -> tuple[Any, tuple[Any, ...]]:
    """The bare type, and the `Annotated` notes around it."""
    notes: tuple[Any, ...] = ()
    while not isinstance(hint, type):
        origin = get_origin(hint)
        if origin is Annotated:
            hint, notes = hint.__origin__, hint.__metadata__ + notes
        elif origin in _QUALIFIERS:
            hint = get_args(hint)[0]
        elif isinstance(hint, InitVar):
            hint = hint.type
        else:
            break
    return hint, notes


def doc_in(notes: tuple[Any, ...]) -> str | None:
    """The last `Doc(...)` or plain string among `Annotated` notes."""
    for note in reversed(notes):
        if isinstance(note, Doc | str):
            return note if isinstance(note, str) else note.documentation
    return None


def class_of(hint: Any) -> type | None:
    """The class that a hint stands for, its type arguments aside."""
    origin = hint if isinstance(hint, type) else get_origin(hint)
    return origin if isinstance(origin, type) and not is_union_origin(origin) else None


def arms(hint: Any) -> tuple[Any, ...]:
    """The members of a union; for any other hint, itself."""
    return get_args(hint) if is_union_origin(get_origin(hint)) else (hint,)


def without_none(hint: Any, absent: Any = NoneType) -> Any:
    """`T` of `T | None`. The very same hint when it has no such member."""
    if isinstance(hint, Declared):
        return Declared(hint.marker, without_none(hint.type, absent))
    members = arms(hint)
    present = tuple(member for member in members if member is not absent)
    if len(present) in (0, len(members)):
        return hint
    union: Any = Union
    return union[present]


def arguments(hint: Any, count: int) -> tuple[Any, ...]:
    """The hint's type arguments, or unknown ones when it has not that many."""
    given = get_args(hint)
    return given if len(given) == count else (None,) * count


def is_type_alias(hint: Any) -> bool:
    """Whether it is a `type X = ...` or `TypeAliasType`, with or without arguments."""
    return not isinstance(hint, type) and typing_objects.is_typealiastype(get_origin(hint) or hint)


def is_named_alias(hint: Any) -> bool:
    """Whether it is a type alias or a `NewType`."""
    return not isinstance(hint, type) and (is_type_alias(hint) or typing_objects.is_newtype(hint))


def alias_value(hint: Any) -> Any:
    """What a named alias stands for."""
    if not is_type_alias(hint):
        return hint.__supertype__
    alias = get_origin(hint) or hint
    value = _evaluated(SimpleNamespace(__annotations__={"value": alias.__value__}), alias.__module__).get("value")
    return _substituted(value, dict(zip(alias.__type_params__, get_args(hint), strict=False)))


def field_hints(cls: type, hint: Any) -> dict[str, Any]:
    """The annotations of a dataclass, TypedDict or NamedTuple, with the type arguments of `hint` put in."""
    given = dict(zip(getattr(cls, "__parameters__", ()), get_args(hint), strict=False))
    return {name: _substituted(annotation, given) for name, annotation in _evaluated(cls, None).items()}


def return_hint(function: Any) -> Any:
    """A function's return annotation."""
    return _evaluated(function, None).get("return")


def _evaluated(annotated: Any, module: str | None) -> dict[str, Any]:
    # Only names and docs hang on a hint. The shape comes from the core schema, which pydantic has resolved.
    with suppress(NameError, TypeError):
        names = vars(sys.modules[module]) if module in sys.modules else None
        return get_type_hints(annotated, names, include_extras=True)
    return {}


def _substituted(hint: Any, given: dict[Any, Any]) -> Any:
    if isinstance(hint, TypeVar):
        return given.get(hint, hint)
    parameters = () if isinstance(hint, type) or not given else getattr(hint, "__parameters__", ())
    return hint[tuple(given.get(parameter, parameter) for parameter in parameters)] if parameters else hint
