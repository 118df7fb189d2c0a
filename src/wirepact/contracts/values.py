"""Gives a handler's value its declared form: dicts become the records, and sequences the kinds, that were declared."""

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextvars import ContextVar
from dataclasses import is_dataclass
from functools import cache
from itertools import chain, repeat
from operator import is_
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Secret, SecretBytes, SecretStr

from wirepact.contracts.cores import (
    SEQUENCES,
    class_held,
    fields_node,
    fields_of,
    is_record,
    second_names,
    target,
    wire_key,
)
from wirepact.contracts.flaws import flaw, is_flaw, plain_json
from wirepact.contracts.shape import Core
from wirepact.text import KeyPath

Former = Callable[[Any], Any]
"""Validates nothing, since the encoded result is checked. What needs no change stays the very same object, with its
own class, for the user's serializers and computed fields to read."""

WARNINGS: ContextVar[Literal["error", False]] = ContextVar("warnings", default="error")
"""What serializers do about a value of another class than was declared. False once the result has been formed."""

_UNSET = object()
_SCALARS = (str, int, float)
# pydantic would write these in a way of its own, which might then pass for what was declared.
_NEVER_STAND_IN = (BaseModel, bytes, bytearray, Secret, SecretStr, SecretBytes)


class Misfit(Exception):
    """A value that cannot stand for what was declared. Its path grows as it is passed up."""

    path: KeyPath = ()

    def under(self, key: str | int) -> "Misfit":
        self.path = (key, *self.path)
        return self


class Formers:
    """Builds the former of each core schema once."""

    def __init__(self) -> None:
        self._built: dict[int, Former] = {}

    def of(self, core: Core) -> Former:
        if id(core) not in self._built:
            self._built[id(core)] = self._build(core)
        return self._built[id(core)]

    def _build(self, core: Core) -> Former:
        kind, notes = core["type"], core.get("metadata", {})
        if kind == "definition-ref":
            inner = cache(lambda: self.of(target(core)))
            return lambda value: inner()(value)
        if "arms" in notes:
            choose, arms = notes["arms"].choose, [self.of(arm) for arm in notes["arms"].cores]
            return lambda value: _as_it_is(value) if (index := choose(value)) is None else arms[index](value)
        if "items" in notes:
            return _array([], self.of(notes["items"]), notes["holds"], list)
        if "declared" in notes:
            return self.of(notes["declared"])
        if kind == "nullable":
            present = self.of(core["schema"])
            return lambda value: None if value is None else present(value)
        if kind == "list":
            return _array([], self.of(core["items_schema"]), list, list)
        if kind == "tuple":
            *head, rest = [self.of(item) for item in core["items_schema"]] or [_as_it_is]
            return _array(head, rest, tuple, tuple)
        if kind == "dict":
            return _mapping(self.of(core["values_schema"]), has_text_keys=core["keys_schema"] == {"type": "str"})
        if core.get("root_model"):
            return _root_model(core, self.of(core["schema"]))
        if is_record(core):
            return _Record(core, self).form
        if kind != "any":
            return _as_it_is
        return _untyped if core.get("serialization", {}).get("function") is plain_json else _unless_spent


def forming(function: Callable[..., Any], core: Core) -> Callable[..., Any]:
    """The function of a serializer or a computed field, whose value is formed when the rest of the result was."""
    former = cache(lambda: Formers().of(core))

    def call(*arguments: Any) -> Any:
        value = function(*arguments)
        if WARNINGS.get() or is_flaw(value):
            return value
        try:
            # This is a new one, and has not been read.
            return former()(list(value) if isinstance(value, Iterator) else value)
        except Misfit as misfit:
            return flaw(f"has a part that {misfit}" if misfit.path else str(misfit))

    return call


def _unless_spent(value: Any) -> Any:
    # The first attempt has used it up, and it would now pass for an empty list.
    if not isinstance(value, _SCALARS) and isinstance(value, Iterator):
        raise Misfit("is an iterator, which can be read only once: return a list")
    return value


def _as_it_is(value: Any) -> Any:
    if value is None or isinstance(value, _SCALARS):
        return value
    if isinstance(value, _NEVER_STAND_IN) or is_dataclass(value):
        raise Misfit(f"is of the class {type(value).__name__}, which is not what is declared there")
    return _unless_spent(value)


def _untyped(value: Any) -> Any:
    if isinstance(value, dict):
        _formed_values(value, _untyped)
    elif isinstance(value, list | tuple):
        _formed_items(value, repeat(_untyped))
    return _unless_spent(value)


def _formed_items(value: Iterable[Any], formers: Iterable[Former]) -> list[Any]:
    items: list[Any] = []
    try:
        for item, form in zip(value, formers, strict=False):
            items.append(form(item))
    except Misfit as misfit:
        raise misfit.under(len(items)) from None
    return items


def _formed_values(value: Mapping[Any, Any], form: Former) -> dict[Any, Any]:
    try:
        return {key: form(item) for key, item in value.items()}
    except Misfit as misfit:
        raise misfit.under("*") from None


def _array(head: list[Former], rest: Former, held: Any, build: type) -> Former:
    def form(value: Any) -> Any:
        if not isinstance(value, SEQUENCES):
            return _as_it_is(value)
        items = _formed_items(value, chain(head, repeat(rest)) if head else repeat(rest))
        if isinstance(value, held) and all(map(is_, items, value)):
            return value
        return build(items)

    return form


def _mapping(form_value: Former, *, has_text_keys: bool) -> Former:
    def form(value: Any) -> Any:
        if not isinstance(value, Mapping):
            return _as_it_is(value)
        if has_text_keys and not all(isinstance(key, str) for key in value):
            raise Misfit("has a key that is not a string")
        formed = _formed_values(value, form_value)
        return value if isinstance(value, dict) and all(map(is_, formed.values(), value.values())) else formed

    return form


def _root_model(core: Core, form_root: Former) -> Former:
    held = class_held(core)
    return lambda value: core["cls"].model_construct(form_root(value.root if isinstance(value, held) else value))


class _Field(NamedTuple):
    name: str
    key: str
    form: Former
    make_default: Callable[[dict[str, Any]], Any] | None
    is_required: bool


class _Record:
    """A model, a dataclass or a TypedDict."""

    def __init__(self, core: Core, formers: Formers) -> None:
        self._core = core
        self._fields = []
        for name, field in fields_of(core).items():
            notes = field.get("metadata", {})
            # An excluded field is never sent, whatever it holds.
            form = (lambda value: value) if field.get("serialization_exclude") else formers.of(field["schema"])
            make_default = None if core["type"] == "typed-dict" else notes.get("make_default")
            self._fields.append(
                _Field(name, wire_key(name, field), form, make_default, notes.get("is_required", False))
            )
        extras = fields_node(core).get("extras_schema")
        self._form_extras = extras and _mapping(formers.of(extras), has_text_keys=True)
        self._declared = second_names(core) | fields_of(core).keys()

    def form(self, value: Any) -> Any:
        if type(value) is dict or isinstance(value, Mapping):
            return self._from_dict(value)
        if self._core["type"] != "typed-dict" and isinstance(value, class_held(self._core)):
            return self._from_instance(value)
        return _as_it_is(value)

    def _from_dict(self, given: Mapping[str, Any]) -> Any:
        values: dict[str, Any] = {}
        for name, key, form, make_default, is_required in self._fields:
            try:
                if key in given or name in given:
                    values[name] = form(given[key if key in given else name])
                elif make_default:
                    values[name] = form(_called(make_default, values, "is missing, and its default_factory"))
                elif is_required:
                    raise Misfit("is required")
            except Misfit as misfit:
                raise misfit.under(key) from None
        if self._core["type"] == "typed-dict":
            return values | (self._extras_in(given) or {})
        record = object.__new__(self._core["cls"])
        if self._core["type"] == "model":
            _fill_model(record, values, self._extras_in(given))
        else:
            for name, item in values.items():
                object.__setattr__(record, name, item)
        return record

    def _from_instance(self, instance: Any) -> Any:
        is_model, changed = self._core["type"] == "model", {}
        # A model's attributes are passed over: one that is deprecated would warn.
        held = vars(instance) if is_model else {f.name: getattr(instance, f.name, _UNSET) for f in self._fields}
        for name, key, form, *_ in self._fields:
            try:
                if (item := held.get(name, _UNSET)) is not _UNSET and (formed := form(item)) is not item:
                    changed[name] = formed
            except Misfit as misfit:
                raise misfit.under(key) from None
        if is_model and self._form_extras and instance.model_extra:
            changed["__pydantic_extra__"] = self._extras_in(instance.model_extra)
        return _changed(instance, changed) if changed else instance

    def _extras_in(self, given: Mapping[str, Any]) -> dict[str, Any] | None:
        if not self._form_extras:
            return None
        extras: dict[str, Any] = self._form_extras({key: given[key] for key in given if key not in self._declared})
        return extras


def _called(function: Callable[[Any], Any], argument: Any, subject: str) -> Any:
    """The user's error may quote a value, so only its class is passed on."""
    try:
        return function(argument)
    except Exception as error:
        raise Misfit(f"{subject} raised {type(error).__name__}") from None


def _changed(instance: Any, attributes: dict[str, Any]) -> Any:
    record = copy.copy(instance)
    for name, item in attributes.items():
        if name in getattr(record, "__dict__", ()):
            vars(record)[name] = item
        else:
            object.__setattr__(record, name, item)
    return record


def _fill_model(model: Any, values: dict[str, Any], extras: dict[str, Any] | None) -> None:
    """As `model_construct` does, which is slower and takes some keys for arguments of its own."""
    put = object.__setattr__
    put(model, "__dict__", values)
    put(model, "__pydantic_fields_set__", set(values))
    put(model, "__pydantic_extra__", extras)
    put(model, "__pydantic_private__", None)
    if model.__pydantic_post_init__:
        _called(model.model_post_init, None, "is a dict, and the model_post_init of its model")
