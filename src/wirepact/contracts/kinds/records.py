"""Models, dataclasses, TypedDicts and NamedTuples."""

import dataclasses
from collections.abc import Callable, Hashable, Mapping
from typing import Any, get_args

from pydantic import BaseModel

from wirepact.contracts.cores import fields_node, is_record, second_names
from wirepact.contracts.hints import Noted, arguments, class_of, field_hints, return_hint, split
from wirepact.contracts.keywords import extra_keywords, refusal_of_extra
from wirepact.contracts.kinds.containers import fixed_array, key_keywords, read_keys
from wirepact.contracts.kinds.fields import Fields
from wirepact.contracts.kinds.serializers import read_serializer
from wirepact.contracts.markers import OwnFields
from wirepact.contracts.naming import named_class
from wirepact.contracts.reading import ENCODING_CONFIG, Reading
from wirepact.contracts.shape import VALIDATOR_WRAPPERS, Core, Definition, JsonSchema, Shape, bare, before, without
from wirepact.contracts.values import WARNINGS

RECORDS = ("model", "dataclass", "typed-dict", "named-tuple")


def has_own_serializer(core: Core) -> bool:
    """Whether the node's serializer is the class's `model_serializer`, and not one put on a field of it."""
    serializer = core["serialization"]
    function = serializer.get("function")
    if core["type"] not in RECORDS or function is None or serializer.get("is_field_serializer"):
        return False
    return getattr(core.get("cls"), getattr(function, "__name__", ""), None) is function


def read_record(reading: Reading, core: Core, hint: Any) -> Shape:
    cls: Any = core.get("cls")
    if cls is None:
        return _fields_shape(reading, core, core, Fields(reading, None, {}))
    if cls is BaseModel:
        return reading.refuse(
            "`BaseModel` itself has no fields, so nothing would travel.", "Name the models it may be."
        )
    hint = hint if class_of(hint) is cls else cls
    named = named_class(cls, get_args(hint))

    def fill(definition: Definition) -> Shape:
        sources, scope = reading.sources, reading.scope
        definition.doc, definition.place = sources.class_doc(cls), lambda: sources.class_place(cls)
        scope.config, scope.may_omit = core.get("config", scope.config), False
        scope.own_fields = isinstance(reading.declared_for(cls), OwnFields)
        settings = getattr(cls, "model_config", None) or getattr(cls, "__pydantic_config__", None) or {}
        if settings or core["type"] == "model":
            scope.settings = _fingerprint(settings)
        extra = settings.get("json_schema_extra")
        if refusal := refusal_of_extra(reading, extra):
            return refusal

        shape = (_named_tuple if core["type"] == "named-tuple" else _object)(reading, core, hint)
        if reading.sends and "serialization" in core:
            shape = read_serializer(reading, core, hint, shape) or shape
        return shape.saying(**extra_keywords(shape.schema, extra))

    return reading.define(cls if core["type"] == "model" else (named, reading.scope.settings), named, fill)


def _fingerprint(settings: Mapping[str, Any]) -> Hashable:
    return frozenset((key, value if isinstance(value, str | int) else id(value)) for key, value in settings.items())


def _hints_of(cls: Any, hint: Any) -> dict[str, Any]:
    if not issubclass(cls, BaseModel):
        return field_hints(cls, hint)
    return {
        name: Noted(field.annotation, tuple(field.metadata)) if field.metadata else field.annotation
        for name, field in cls.__pydantic_fields__.items()
    }


def _object(reading: Reading, core: Core, hint: Any) -> Shape:
    hints = _hints_of(core["cls"], hint)
    if core["type"] == "typed-dict":
        shape = _fields_shape(reading, core, core, Fields(reading, core["cls"], hints))
        return shape.around(_sending_each_key_once(reading, shape.core | {"config": _config(reading, shape)}))
    if core.get("root_model"):
        shape = _root(reading, core, hints["root"])
    else:
        shape = _under_validators(reading, core["schema"], core, Fields(reading, core["cls"], hints))
    own = bare(core) | {"schema": shape.core, "config": _config(reading, shape)}
    if core["type"] == "dataclass" and reading.sends:
        own["fields"] = [field["name"] for field in shape.core["fields"]]
    if core.get("custom_init") and not reading.sends:
        own = _through_own_init(reading, own | {"custom_init": False})
    return Shape(shape.schema, _sending_each_key_once(reading, own))


def _sending_each_key_once(reading: Reading, core: Core) -> Core:
    """pydantic would send an extra beside the alias or computed field of its name. Its declared form has none."""
    if not (reading.sends and is_record(core) and "extras_schema" in fields_node(core)):
        return core
    if not (taken := second_names(core)):
        return core

    def check(value: Any) -> Any:
        if WARNINGS.get() and not taken.isdisjoint(getattr(value, "model_extra", value) or ()):
            raise TypeError("an extra has the name of a field")
        return value

    return core | {"serialization": {"type": "function-plain", "function": check, "return_schema": core}}


def _root(reading: Reading, core: Core, hint: Any) -> Shape:
    definition = reading.scope.definition
    bodies = reading.sources.class_bodies(core["cls"])
    definition.doc = definition.doc or next((body["root"].doc for body in bodies if "root" in body), None)
    return reading.read(core["schema"], hint)


def _config(reading: Reading, shape: Shape) -> Core:
    config = reading.scope.config
    is_open = "properties" in shape.schema and shape.schema.get("additionalProperties", False) is not False
    if reading.sends:
        return ENCODING_CONFIG | ({"extra_fields_behavior": "allow"} if is_open else {})
    # An open object lets any key past the schema, so a field's other name would let an unchecked value in.
    return without(config, "strict") | {"validate_by_alias": True} | ({"validate_by_name": False} if is_open else {})


def _through_own_init(reading: Reading, core: Core) -> Core:
    """Runs a model's own `__init__` over our validator, where pydantic would go back to the class's."""
    cls, validator = core["cls"], reading.compiler(core)

    def construct(data: Any) -> Any:
        if not isinstance(data, dict):
            return data if isinstance(data, cls) else validator().validate_python(data)
        instance = cls.__new__(cls)
        # Validation replaces the instance's `__dict__`, so nothing of this stays.
        vars(instance)["__pydantic_validator__"] = validator()
        instance.__init__(**data)
        return instance

    return before(construct, {"type": "any"})


def _under_validators(reading: Reading, node: Core, record: Core, fields: Fields) -> Shape:
    if node["type"] not in VALIDATOR_WRAPPERS:
        return _fields_shape(reading, node, record, fields)
    shape = _under_validators(reading, node["schema"], record, fields)
    return shape if reading.sends else shape.around(bare(node) | {"schema": shape.core})


def _fields_shape(reading: Reading, node: Core, record: Core, fields: Fields) -> Shape:
    own = without(bare(node), "computed_fields", "extras_schema", "extras_keys_schema", "extra_behavior")
    if isinstance(node["fields"], dict):
        own["fields"] = {name: fields.add(name, field) for name, field in node["fields"].items()}
    else:
        listed = [field for field in node["fields"] if not (reading.sends and field.get("init_only"))]
        own["fields"] = [fields.add(field["name"], field) for field in listed]
        if reading.sends:
            _refuse_unseen_fields(listed, fields)
    if reading.sends and (computed := node.get("computed_fields")):
        getters = {field["property_name"]: _getter(fields.cls, field["property_name"]) for field in computed}
        fields.hints = {name: return_hint(getter) for name, getter in getters.items()}
        own["computed_fields"] = [fields.add(field["property_name"], field) for field in computed]
    reading.scope.field = reading.scope.wire_key = None
    reading.scope.may_omit = False

    schema: JsonSchema = {"type": "object", "properties": fields.properties}
    if fields.required:
        schema["required"] = fields.required
    behaviour = node.get("extra_behavior") or record.get("config", {}).get("extra_fields_behavior")
    # pydantic sends nothing of a dataclass but its fields.
    if behaviour == "allow" and not (reading.sends and record["type"] == "dataclass"):
        values = reading.read(node.get("extras_schema", {"type": "any"}), _extras_hint(record, node))
        schema["additionalProperties"] = values.schema or True
        own["extra_behavior"] = "allow"
        if record["type"] != "dataclass":
            own["extras_schema"] = values.core
        if "extras_keys_schema" in node and not reading.sends:
            keys = read_keys(reading, node["extras_keys_schema"], None)
            own["extras_keys_schema"] = keys.core
            if key_keywords(keys):
                declared = [{"enum": list(fields.properties)}] if fields.properties else []
                schema["propertyNames"] = {"anyOf": [*declared, keys.schema]}
    elif not reading.sends:
        schema["additionalProperties"] = False
    return Shape(schema, own)


def _extras_hint(record: Core, node: Core) -> Any:
    if record["type"] != "model" or "extras_schema" not in node:
        return None
    return arguments(split(field_hints(record["cls"], None).get("__pydantic_extra__"))[0], 2)[1]


def _refuse_unseen_fields(known: list[Core], fields: Fields) -> None:
    """pydantic passes over a dataclass's field that has `init=False` and no default."""
    names = {field["name"] for field in known}
    cls: Any = fields.cls
    for field in dataclasses.fields(cls):
        notes = (field.default, *split(fields.hints.get(field.name))[1])
        if (
            field.name not in names
            and field.name[0] != "_"
            and not any(getattr(n, "exclude", 0) is True for n in notes)
        ):
            fields.refuse(
                field.name,
                "It has init=False and no default, so pydantic would never send it.",
                "Give it a default to send it, or mark it Annotated[T, Field(exclude=True)].",
            )


def _getter(cls: type | None, name: str) -> Callable[..., Any] | None:
    descriptor = getattr(cls, name, None)
    return getattr(descriptor, "fget", None) or getattr(descriptor, "func", None)


def _named_tuple(reading: Reading, core: Core, hint: Any) -> Shape:
    fields = Fields(reading, core["cls"], field_hints(core["cls"], hint))
    items = [fields.add(field["name"], without(field, "validation_alias")) for field in core["fields"]]
    required = len(items) if reading.sends else len(fields.required)
    schema = fixed_array(list(fields.properties.values()), required)
    if reading.sends:
        return Shape(schema, {"type": "tuple", "items_schema": [item["schema"] for item in items]})
    return Shape(schema, bare(core) | {"fields": items})
