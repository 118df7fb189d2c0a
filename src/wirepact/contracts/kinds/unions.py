"""Unions. We choose the arm ourselves: pydantic tries every one, which doubles the work at each level of a tree."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from pydantic_core import ValidationError

from wirepact.contracts.assembly import Assembler
from wirepact.contracts.flaws import plain_json
from wirepact.contracts.hints import arguments, arms, class_of, split
from wirepact.contracts.kinds.choices import JSON_TYPES
from wirepact.contracts.kinds.containers import read_inside
from wirepact.contracts.reading import Reading
from wirepact.contracts.shape import Core, JsonSchema, Shape, bare, before, encoder, resolved
from wirepact.contracts.values import best_arm
from wirepact.schema.explain import Checker

ARM_LABEL = "\0arm "
"""Starts the step that a union adds to the location of an error."""

_JSON_TYPES = JSON_TYPES | {dict: "object", list: "array"}
_NATIVE_SCALARS = ({"type": "str"}, {"type": "bool"}, {"type": "none"}, {"type": "int"})


def read_union(reading: Reading, core: Core, hint: Any) -> Shape:
    choices = [choice[0] if isinstance(choice, tuple) else choice for choice in core["choices"]]
    shapes = [read_inside(reading, *pair) for pair in zip(choices, _hints(hint, len(choices)), strict=True)]
    return _union_of(reading, shapes)


def read_tagged_union(reading: Reading, core: Core, hint: Any) -> Shape:
    # An arm with several tags is listed under each.
    choices = list({_identity(choice): choice for choice in core["choices"].values()}.values())
    by_class = {class_of(split(arm)[0]): arm for arm in arms(hint)}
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
    tag = discriminator if isinstance(discriminator, str) else discriminator[-1][0]
    return _union_of(reading, [_requiring(shape, tag) for shape in shapes])


def _identity(choice: Core) -> Any:
    return choice.get("schema_ref") or choice.get("ref") or id(choice)


def _hints(hint: Any, count: int) -> tuple[Any, ...]:
    return arguments(hint if len(arms(hint)) > 1 else None, count)


def _requiring(shape: Shape, tag: str) -> Shape:
    return shape if tag in resolved(shape.schema).get("required", ()) else shape.saying(required=[tag])


def _union_of(reading: Reading, shapes: list[Shape]) -> Shape:
    choices: list[JsonSchema] = []
    for shape in shapes:
        flat = shape.schema["anyOf"] if shape.schema.keys() == {"anyOf"} else [shape.schema]
        choices += [choice for choice in flat if choice not in choices]
    schema = {} if {} in choices else choices[0] if len(choices) == 1 else {"anyOf": choices}
    cores = [shape.core for shape in shapes]
    if all(core in _NATIVE_SCALARS for core in cores):
        return Shape(schema, {"type": "union", "choices": cores, "metadata": {"arms": cores}})
    if reading.sends:
        own = encoder(object, _encoding(cores, [reading.compiler(core) for core in cores]), info_arg=True)
        return Shape(schema, own | {"metadata": {"arms": cores}})
    labelled = {f"{ARM_LABEL}{index}": before(_value_of, core) for index, core in enumerate(cores)}
    dispatch = {"type": "tagged-union", "choices": labelled, "discriminator": _label_of}
    function = {"type": "with-info", "function": _Decoder([shape.schema for shape in shapes]).decode}
    return Shape(schema, {"type": "function-wrap", "function": function, "schema": dispatch})


def _encoding(cores: list[Core], serializers: list[Callable[[], Any]]) -> Callable[[Any, Any], Any]:
    by_class = {core["cls"]: index for index, core in reversed(list(enumerate(cores))) if core["type"] == "model"}
    # Then the schema cannot hold an integer to the range that JavaScript keeps exactly.
    takes_any_number = any(core["type"] == "float" for core in cores)

    def encode(value: Any, info: Any) -> Any:
        index = by_class.get(type(value))
        if index is None:
            index = best_arm(cores, value)
            if index is None:
                return plain_json(value) if info.context["warnings"] is False else _refuse_for_now()
            if hasattr(value, "__pydantic_core_schema__") or hasattr(value, "__dataclass_fields__"):
                by_class[type(value)] = index
            elif takes_any_number and cores[index]["type"] == "int":
                return plain_json(value)
        serializer = serializers[index]()
        return serializer.to_python(value, mode="json", by_alias=True, context=info.context, **info.context)

    return encode


def _refuse_for_now() -> None:
    raise TypeError("no arm of the union holds this value")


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
        self._tags = {key: field["const"] for key, field in body.get("properties", {}).items() if "const" in field}

    def may_admit(self, value: Any, kind: str | None) -> bool:
        if self.type not in (None, kind) and {self.type, kind} != {"integer", "number"}:
            return False
        return not self._tags or all(value.get(key, tag) == tag for key, tag in self._tags.items())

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

    def _candidates(self, value: Any) -> list[_Arm]:
        kind = _JSON_TYPES.get(type(value))
        candidates = [arm for arm in self._arms if arm.may_admit(value, kind)]
        if len(candidates) > 1:
            candidates = [arm for arm in candidates if arm.checker.is_valid(value)]
            keys = value.keys() if kind == "object" else frozenset()
            candidates.sort(key=lambda arm: (arm.type != kind, -len(arm.keys & keys)))
        # None admits it when one of the user's validators has already turned it into something else.
        return candidates or self._arms

    def decode(self, value: Any, validate: Callable[[_Choice], Any], info: Any) -> Any:
        # When an enclosing arm fails and the next is tried, what lies inside is not worked out again.
        outcomes = info.context if isinstance(value, dict | list) and isinstance(info.context, dict) else {}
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
