"""Unions. We choose the arm ourselves: pydantic tries every one, which doubles the work at each level of a tree."""

import math
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from functools import cached_property
from typing import Any, NamedTuple

from pydantic_core import ValidationError

from wirepact.contracts.arms import Arms
from wirepact.contracts.assembly import Assembler
from wirepact.contracts.flaws import plain_json
from wirepact.contracts.hints import class_of, present_arms, split
from wirepact.contracts.kinds.choices import JSON_TYPES
from wirepact.contracts.kinds.containers import read_inside
from wirepact.contracts.reading import Reading
from wirepact.contracts.shape import Core, JsonSchema, Shape, bare, before, encoder, resolved, wrapped
from wirepact.contracts.values import WARNINGS
from wirepact.schema.explain import Checker

ARM_LABEL = "\0arm "
"""Starts the step that a union adds to the location of an error."""

# pydantic's `context` would carry this, but the user's validators and serializers see that.
OUTCOMES: ContextVar[dict[Any, Any]] = ContextVar("outcomes")
"""What each union has made of each object and array, while one call's arguments are decoded."""

_JSON_TYPES = JSON_TYPES | {dict: "object", list: "array"}
_NATIVE_SCALARS = ({"type": "str"}, {"type": "bool"}, {"type": "none"}, {"type": "int"})


def read_union(reading: Reading, core: Core, hint: Any) -> Shape:
    choices = [choice[0] if isinstance(choice, tuple) else choice for choice in core["choices"]]
    shapes = [read_inside(reading, *pair) for pair in zip(choices, _hints(hint, len(choices)), strict=True)]
    return _union_of(reading, shapes)


def read_tagged_union(reading: Reading, core: Core, hint: Any) -> Shape:
    # An arm with several tags is listed under each.
    choices = list({_identity(choice): choice for choice in core["choices"].values()}.values())
    by_class = {class_of(split(arm)[0]): arm for arm in present_arms(hint)}
    hints = _hints(hint, len(choices))
    shapes = [
        read_inside(reading, choice, by_class.get(cls) if (cls := reading.beneath(choice).get("cls")) else arm_hint)
        for choice, arm_hint in zip(choices, hints, strict=True)
    ]
    discriminator = core["discriminator"]
    if reading.sends:
        return _union_of(reading, shapes)
    if callable(discriminator):
        cores = {_identity(choice): shape.core for choice, shape in zip(choices, shapes, strict=True)}
        own = bare(core) | {"choices": {tag: cores[_identity(choice)] for tag, choice in core["choices"].items()}}
        return _union_of(reading, shapes).around(own)
    # Without its tag a value could be any arm, even where the tag has a default.
    names = [discriminator] if isinstance(discriminator, str) else [path[0] for path in reversed(discriminator)]
    return _union_of(reading, [_requiring(shape, names) for shape in shapes])


def _identity(choice: Core) -> Any:
    return choice.get("schema_ref") or choice.get("ref") or id(choice)


def _hints(hint: Any, count: int) -> tuple[Any, ...]:
    hints = present_arms(hint)
    return hints if len(hints) == count > 1 else (None,) * count


def _requiring(shape: Shape, names: list[str]) -> Shape:
    """`names` are the tag's alias, if it has one, and its own name."""
    body = resolved(shape.schema)
    if body.keys() == {"anyOf"} and "$ref" not in shape.schema:
        return Shape({"anyOf": [_requiring(Shape(arm, {}), names).schema for arm in body["anyOf"]]}, shape.core)
    tag = next((name for name in names if name in body.get("properties", ())), names[0])
    required = shape.schema.get("required", [])
    return shape if tag in (*required, *body.get("required", ())) else shape.saying(required=[*required, tag])


def _union_of(reading: Reading, shapes: list[Shape]) -> Shape:
    flat = (shape.schema["anyOf"] if shape.schema.keys() == {"anyOf"} else [shape.schema] for shape in shapes)
    choices = _distinct(choice for choices in flat for choice in choices)
    schema = {} if {} in choices else choices[0] if len(choices) == 1 else {"anyOf": choices}
    cores = [shape.core for shape in shapes]
    own_arms = Arms(cores)
    # Beside `int`, pydantic would read 1.0 as True.
    if all(core in _NATIVE_SCALARS for core in cores) and (reading.sends or {"type": "bool"} not in cores):
        return Shape(schema, {"type": "union", "choices": cores, "metadata": {"arms": own_arms}})
    if reading.sends:
        own = encoder(object, _encoding(own_arms, [reading.compiler(core) for core in cores]))
        return Shape(schema, own | {"metadata": {"arms": own_arms}})
    labelled = {f"{ARM_LABEL}{index}": before(_value_of, core) for index, core in enumerate(cores)}
    dispatch = {"type": "tagged-union", "choices": labelled, "discriminator": _label_of}
    return Shape(schema, wrapped(_Decoder([shape.schema for shape in shapes]).decode, dispatch), _spelling(shapes))


def _spelling(shapes: list[Shape]) -> Callable[[Any], Any] | None:
    """A default has a known wire form only where the arms agree on it."""

    def spell(value: Any) -> Any:
        first, *others = [shape.spelt(value) for shape in shapes]
        return first if all(other == first for other in others) else math.nan

    return spell if any(shape.spell for shape in shapes) else None


def _distinct(schemas: Iterable[JsonSchema]) -> list[JsonSchema]:
    groups: dict[Any, list[JsonSchema]] = {}
    distinct = []
    for schema in schemas:
        # Spelt out, since Python takes 1 for True.
        alike = groups.setdefault((schema.get("$ref"), repr(schema.get("const", schema.get("enum")))), [])
        if schema not in alike:
            alike.append(schema)
            distinct.append(schema)
    return distinct


def _encoding(own_arms: Arms, serializers: list[Callable[[], Any]]) -> Callable[[Any], Any]:
    cores = own_arms.cores
    # Then the schema cannot hold an integer to the range that JavaScript keeps exactly.
    takes_any_number = any(core["type"] == "float" for core in cores)

    def encode(value: Any) -> Any:
        index, warnings = own_arms.choose(value), WARNINGS.get()
        if index is None and warnings:
            raise TypeError("no arm of the union holds this value")
        if index is None or (takes_any_number and cores[index]["type"] == "int"):
            return plain_json(value)
        return serializers[index]().to_python(value, mode="json", by_alias=True, warnings=warnings)

    return encode


class _Choice(NamedTuple):
    label: str
    value: Any


def _label_of(choice: _Choice) -> str:
    return choice.label


def _value_of(choice: _Choice) -> Any:
    return choice.value


class _Arm:
    """What an arm's JSON Schema admits."""

    def __init__(self, index: int, schema: JsonSchema) -> None:
        self.label = f"{ARM_LABEL}{index}"
        self._schema = schema
        body = resolved(schema)
        self.type = body.get("type")
        self.keys = body.get("properties", {}).keys()
        self.tags = {key: field["const"] for key, field in body.get("properties", {}).items() if "const" in field}

    def may_admit(self, value: Any, kind: str | None) -> bool:
        if self.type not in (None, kind) and {self.type, kind} != {"integer", "number"}:
            return False
        return not self.tags or all(value.get(key, tag) == tag for key, tag in self.tags.items())

    @cached_property
    def checker(self) -> Checker:
        return Checker(Assembler().assemble(self._schema), formats=True)


class _Decoder:
    """Gives a value to the arms whose schemas admit it, best first, until the user's validators accept it."""

    def __init__(self, schemas: list[JsonSchema]) -> None:
        self._schemas = schemas

    @cached_property
    def _arms(self) -> list[_Arm]:
        return [_Arm(index, schema) for index, schema in enumerate(self._schemas)]

    @cached_property
    def _by_tag(self) -> tuple[str | None, dict[Any, list[_Arm]]]:
        """A key that is a constant string in every arm, and the arms for each."""
        keys = (key for key in self._arms[0].tags if all(isinstance(arm.tags.get(key), str) for arm in self._arms))
        groups: dict[Any, list[_Arm]] = {}
        if (key := next(keys, None)) is not None:
            for arm in self._arms:
                groups.setdefault(arm.tags[key], []).append(arm)
        return key, groups

    def _candidates(self, value: Any) -> list[_Arm]:
        kind, (key, groups) = _JSON_TYPES.get(type(value)), self._by_tag
        tag = value.get(key) if kind == "object" else None
        arms = groups.get(tag, self._arms) if isinstance(tag, str) else self._arms
        candidates = [arm for arm in arms if arm.may_admit(value, kind)]
        if len(candidates) > 1:
            candidates = [arm for arm in candidates if arm.checker.is_valid(value)]
            keys = value.keys() if kind == "object" else frozenset()
            candidates.sort(key=lambda arm: (arm.type != kind, -len(arm.keys & keys)))
        # None admits it when one of the user's validators has already turned it into something else.
        return candidates or self._arms

    def decode(self, value: Any, validate: Callable[[_Choice], Any]) -> Any:
        # When an enclosing arm fails and the next is tried, what lies inside is not worked out again.
        outcomes = OUTCOMES.get({}) if isinstance(value, dict | list) else {}
        if (self, id(value)) not in outcomes:
            outcomes[self, id(value)] = (value, *self._attempt(value, validate))
        _, decoded, error = outcomes[self, id(value)]
        if error:
            raise error
        return decoded

    def _attempt(self, value: Any, validate: Callable[[_Choice], Any]) -> tuple[Any, ValidationError | None]:
        errors = []
        for arm in self._candidates(value):
            try:
                return validate(_Choice(arm.label, value)), None
            except ValidationError as error:
                errors.append(error)
        return None, errors[0]
