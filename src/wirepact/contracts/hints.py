"""Annotations, read beside the core schema for what pydantic erases from it: names, docs and markers."""

import sys
from dataclasses import InitVar, dataclass
from types import NoneType, SimpleNamespace
from typing import Annotated, Any, Final, Generic, NotRequired, Required, TypeVar, get_args, get_origin

from pydantic_core import MISSING
from typing_extensions import Doc, ReadOnly, get_type_hints, is_protocol, is_typeddict
from typing_inspection import typing_objects
from typing_inspection.introspection import is_union_origin

_QUALIFIERS = (Required, NotRequired, ReadOnly, Final)


@dataclass(frozen=True, slots=True)
class Declared:
    """The hint for a type that has been given a `WireAs`."""

    marker: Any
    type: Any


@dataclass(slots=True)
class Noted:
    """Like `Annotated`, whose cache takes `A | B` for `B | A`, and would give one arm the other's name."""

    type: Any
    notes: tuple[Any, ...]


class Inherited(Noted):
    """The hint of a field that is typed by the arguments of a generic base, as in `class Sub(Base[int])`."""


def split(hint: Any) -> tuple[Any, tuple[Any, ...]]:
    """The bare type, and the `Annotated` notes around it."""
    notes: tuple[Any, ...] = ()
    while not isinstance(hint, type):
        origin = get_origin(hint)
        if isinstance(hint, Noted):
            hint, notes = hint.type, hint.notes + notes
        elif origin is Annotated:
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


def testable(cls: type | None) -> type:
    """The class, or what stands for it where `isinstance` does not take it."""
    return dict if is_typeddict(cls) else object if cls is None or is_protocol(cls) else cls


def arms(hint: Any) -> tuple[Any, ...]:
    """The members of a union; for any other hint, itself."""
    return get_args(hint) if is_union_origin(get_origin(hint)) else (hint,)


def present_arms(hint: Any) -> tuple[Any, ...]:
    """The members that hold a value."""
    return tuple(member for member in arms(hint) if member is not NoneType and member is not MISSING)


def without_none(hint: Any) -> Any:
    """`T` of `T | None`. A wider union stays as it is."""
    if isinstance(hint, Declared):
        return Declared(hint.marker, without_none(hint.type))
    present = present_arms(hint)
    return present[0] if len(present) == 1 else hint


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
    value = _resolved(alias.__value__, alias.__module__)
    return _substituted(value, dict(zip(alias.__type_params__, get_args(hint), strict=False)))


def field_hints(cls: type, hint: Any) -> dict[str, Any]:
    """The annotations of a dataclass, TypedDict or NamedTuple, with the type arguments of `hint` put in."""
    given = dict(zip(getattr(cls, "__parameters__", ()), get_args(hint), strict=False))
    hints = _evaluated(cls, None)
    for base in vars(cls).get("__orig_bases__", cls.__bases__):
        if _has_generic_lineage(origin := get_origin(base) or base):
            as_written = _evaluated(origin, None)
            for name, inherited in field_hints(origin, _substituted(_resolved(base, cls.__module__), given)).items():
                if name in hints and _is_open(as_written[name]) and not _is_redeclared(name, cls, origin):
                    hints[name] = Inherited(*split(inherited))
    return {name: _substituted(annotation, given) for name, annotation in hints.items()}


def _is_open(hint: Any) -> bool:
    """Whether it has type variables."""
    return isinstance(hint, TypeVar) or (not isinstance(hint, type) and bool(getattr(hint, "__parameters__", ())))


def _is_redeclared(name: str, cls: type, base: type) -> bool:
    own, inherited = (getattr(holder, "__dataclass_fields__", {}).get(name) for holder in (cls, base))
    return own is not inherited


def _has_generic_lineage(cls: Any) -> bool:
    return isinstance(cls, type) and cls is not Generic and issubclass(cls, Generic)


def return_hint(function: Any) -> Any:
    """A function's return annotation."""
    return _evaluated(function, None).get("return")


def _resolved(hint: Any, module: str) -> Any:
    """The hint with the types that its strings name."""
    return _evaluated(SimpleNamespace(__annotations__={"hint": hint}), module).get("hint")


def _evaluated(annotated: Any, module: str | None) -> dict[str, Any]:
    """A name that is out of reach, as under `if TYPE_CHECKING`, costs no more than its own part of a hint."""
    names = vars(sys.modules[module]) if module in sys.modules else None
    stand_ins: dict[str, Any] = {}
    while True:
        try:
            return get_type_hints(annotated, names, stand_ins or None, include_extras=True)
        except NameError as error:
            if error.name is None or error.name in stand_ins:
                return {}
            stand_ins[error.name] = getattr(annotated, error.name, _Unknown)
        except (AttributeError, TypeError):
            return {}


class _Unknown:
    def __class_getitem__(cls, arguments: Any) -> type:
        return cls


def _substituted(hint: Any, given: dict[Any, Any]) -> Any:
    if isinstance(hint, TypeVar):
        return given.get(hint, hint)
    if not given or not _is_open(hint):
        return hint
    return hint[tuple(given.get(parameter, parameter) for parameter in hint.__parameters__)]
