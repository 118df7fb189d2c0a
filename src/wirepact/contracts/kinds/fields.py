"""The fields of a model, dataclass or TypedDict, as the properties of an object."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from operator import is_
from typing import Any

from pydantic_core import MISSING

from wirepact.contracts.defaults import NOT_PUBLISHED, publishable_default
from wirepact.contracts.hints import Inherited, without_none
from wirepact.contracts.keywords import with_keywords
from wirepact.contracts.kinds.omit_empty import emptiness_of, has_omit_empty
from wirepact.contracts.markers import WIRE_AS_KEY
from wirepact.contracts.reading import Reading
from wirepact.contracts.shape import VALIDATOR_WRAPPERS, Core, JsonSchema, Shape, encoder, without
from wirepact.contracts.syntax import Attribute, Place
from wirepact.contracts.values import forming

_ALIASES = ("validation_alias", "serialization_alias", "alias")
_NUMBERS = ("int", "float", "bool")
"""Nothing that pydantic makes of another value can pass for one."""


@dataclass
class Fields:
    """Collects one class's fields."""

    reading: Reading
    cls: type | None
    hints: Mapping[str, Any]

    def __post_init__(self) -> None:
        self.properties: dict[str, JsonSchema] = {}
        self.required: list[str] = []
        self._bodies = self.reading.sources.class_bodies(self.cls) if self.cls else []

    def add(self, name: str, field: Core) -> Core:
        """Adds the field's property if it travels in this direction, and gives its rewritten core schema."""
        is_computed = field["type"] == "computed-field"
        slot = "return_schema" if is_computed else "schema"
        if self.reading.sends and field.get("serialization_exclude"):
            return field | {slot: {"type": "any"}, "metadata": _default_maker(field[slot])}
        if not self.reading.sends and field.get("init") is False:
            return field | {slot: _default_of(field[slot]) | {"schema": {"type": "any"}}}

        key = (field.get("serialization_alias") or field.get("alias") or name) if self.reading.sends else None
        key = key or self._input_key(name, field)
        shape, own, is_required = self._read(name, key or name, field, field[slot])
        if key is None:
            shape = self.reading.refuse("Its alias is a path, which no one property can state.", "Use a plain alias.")
        elif key in self.properties:
            shape = self.reading.refuse(f"Two fields travel as {key!r}.", "Give one of them another alias.")
        self.properties[key or name] = shape.schema
        if is_required:
            self.required.append(key or name)
        alias = ("alias" if is_computed else "serialization_alias") if self.reading.sends else "validation_alias"
        if is_computed and shape.core["type"] not in _NUMBERS:
            shape = shape.around(encoder(object, forming(lambda value: value, shape.core), return_schema=shape.core))
        notes = {"is_required": is_required, **own.get("metadata", {}), **_default_maker(field[slot])}
        return without(field, *_ALIASES) | {slot: shape.core, alias: key or name, **own, "metadata": notes}

    def refuse(self, name: str, message: str, fix: str) -> None:
        self._enter(name, name)
        self.properties[name] = self.reading.refuse(message, fix).schema

    def _enter(self, name: str, key: str) -> list[Attribute]:
        """Makes it the field that is being read, and gives its declarations, nearest first."""
        scope, declarations = self.reading.scope, [body[name] for body in self._bodies if name in body]
        scope.field, scope.wire_key, scope.may_omit = name, key, has_omit_empty(self.hints.get(name))
        scope.definition.field_places[key] = partial(_place_of, declarations)
        return declarations

    def _input_key(self, name: str, field: Core) -> str | None:
        alias, config = field.get("validation_alias"), self.reading.scope.config
        if alias is None or config.get("validate_by_alias") is False:
            return name
        if isinstance(alias, str):
            return alias
        paths = alias if isinstance(alias[0], list) else [alias]
        return next((path[0] for path in paths if len(path) == 1), name if config.get("validate_by_name") else None)

    def _read(self, name: str, key: str, field: Core, core: Core) -> tuple[Shape, Core, bool]:
        """The field's shape, what changes on its core schema, and whether it is always there."""
        reading, scope, hint = self.reading, self.reading.scope, self.hints.get(name)
        declarations = self._enter(name, key)
        if isinstance(hint, Inherited):
            core = _retyped(reading, core, hint.type)
        shape = reading.read(core, hint)
        doc = next((declaration.doc for declaration in declarations if declaration.doc), None)
        shape = with_keywords(reading, shape, field.get("metadata"), doc)

        has_default = "default" in core or "default_factory" in core
        own: Core = {}
        if reading.sends:
            is_required = field.get("required", True) and not (has_default and scope.own_fields)
            if reading.beneath(core)["type"] == "missing-sentinel":
                own["serialization_exclude_if"] = _either(field, partial(is_, MISSING))
        else:
            is_required = field.get("required", True) and not has_default
            if "default" in core and reading.sources.readable:
                default = publishable_default(core["default"], declarations, reading.sources)
                if default is not NOT_PUBLISHED:
                    shape = shape.saying()
                    reading.defaults.append((shape.schema, partial(shape.spelt, default)))
        if scope.may_omit:
            emptiness = emptiness_of(reading, core)
            if isinstance(emptiness, Shape):
                return emptiness, own, False
            if reading.sends:
                own["serialization_exclude_if"] = _either(field, emptiness.test)
                own["metadata"] = {"make_default": lambda _: emptiness.make()}
            elif is_required:
                shape = shape.around({"type": "default", "schema": shape.core, "default_factory": emptiness.make})
                own = {"required": False} if "required" in field else {}
        may_be_left_out = scope.may_omit or (reading.sends and (own | field).get("serialization_exclude_if"))
        return shape, own, is_required and not may_be_left_out


def _default_of(core: Core) -> Core:
    return without(core, "serialization", "metadata") if core["type"] == "default" else {"type": "default"}


def _default_maker(core: Core) -> Core:
    """For a dict that stands for the record, and lacks the field. The function takes the fields before it."""
    if factory := core.get("default_factory"):
        return {"make_default": factory if core.get("default_factory_takes_data") else lambda _: factory()}
    return {"make_default": lambda _: core["default"]} if "default" in core else {}


def _retyped(reading: Reading, core: Core, hint: Any) -> Core:
    """pydantic reads a generic base's type variables as `Any`, unless the class is a model."""
    if WIRE_AS_KEY in core.get("metadata", ()):
        return core
    if core["type"] in ("default", "nullable", *VALIDATOR_WRAPPERS):
        return core | {
            "schema": _retyped(reading, core["schema"], without_none(hint) if core["type"] == "nullable" else hint)
        }
    whole = reading.core_of(hint)
    typed = whole["schema"] if whole["type"] == "definitions" else whole
    # The field's constraints and serializer are on the node that it had.
    if core["type"] in ("any", typed["type"]) and "cls" not in core:
        typed = core | typed
    return whole | {"schema": typed} if whole["type"] == "definitions" else typed


def _place_of(declarations: list[Attribute]) -> Place | None:
    return declarations[0].place if declarations else None


def _either(field: Core, test: Any) -> Any:
    theirs = field.get("serialization_exclude_if")
    return (lambda value: test(value) or theirs(value)) if theirs else test
