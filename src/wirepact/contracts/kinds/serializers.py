"""Types with a serializer. The shape is known from its return type, or it is refused."""

from typing import Any

from wirepact.contracts.cores import CLASSES
from wirepact.contracts.flaws import guarded
from wirepact.contracts.hints import class_of, return_hint, testable
from wirepact.contracts.reading import DECLARE_IT, Reading
from wirepact.contracts.shape import Core, JsonSchema, Shape, function_name, or_null, resolved
from wirepact.contracts.values import forming

_SECRETS = ("pydantic.types._serialize_secret", "pydantic.types._serialize_secret_field")
# These hand the value on to the serializer of the type that they were put on.
_FORWARDERS = ("pydantic.functional_validators.",)
# These only let a Sequence or a defaultdict be sent as a list or a dict.
_ADAPTERS = ("pydantic._internal.",)


def is_secret(core: Core) -> bool:
    return function_name(core.get("serialization", {}).get("function")) in _SECRETS


def forwarded_type(core: Core) -> Core | None:
    """The type that a `PlainValidator` or `SkipValidation` was put on."""
    serializer = core.get("serialization", {})
    forwards = function_name(serializer.get("function")).startswith(_FORWARDERS)
    return serializer.get("schema") if forwards else None


def read_serializer(reading: Reading, core: Core, hint: Any, declared: Shape) -> Shape | None:
    """The output shape of a node with a serializer; None if that changes nothing. `declared` is the type's own."""
    serializer = core["serialization"]
    kind, name = serializer["type"], function_name(serializer.get("function"))
    if is_secret(core):
        fix = "Leave the field out with Field(exclude=True), or make it a str if it is meant to be sent."
        return reading.refuse("A secret cannot be sent.", fix, is_about_secret=True)
    if inner := forwarded_type(core):
        return reading.read(inner, hint)
    if kind in ("to-string", "format"):
        return _sent_by(reading, core, hint, Shape({"type": "string"}, {"type": "str"}), serializer)
    if kind == "any" or name.startswith(_ADAPTERS):
        return None
    if kind in ("str", "int", "float", "bool"):
        # On an enum, this is `use_enum_values`.
        return None if reading.beneath(core)["type"] == "enum" else reading.read({"type": kind})

    function = serializer.get("function")
    returned = (
        reading.read(serializer["return_schema"], return_hint(function)) if "return_schema" in serializer else None
    )
    if function and returned and _is_precise(returned.schema):
        own: Core = {"return_schema": returned.core}
    elif function and reading.scope.own_fields:
        returned, own = declared, {"return_schema": {"type": "any"}}
    else:
        problem = "no return type" if returned is None else "a return type that leaves the shape open"
        return reading.refuse(
            f"Its serializer `{getattr(function, '__qualname__', kind)}` has {problem}, so what it sends is not known.",
            f"Annotate the serializer with a precise return type, {DECLARE_IT}",
        )
    function = guarded(function)
    if kind == "function-plain":
        # What a wrap serializer returns is encoded already.
        function = forming(function, own["return_schema"])
    else:
        own["schema"] = (reading.read(serializer["schema"]) if "schema" in serializer else declared).core
    shape = _sent_by(reading, core, hint, returned, serializer | own | {"function": function})
    shape.core["metadata"]["declared"] = declared.core
    return shape


def _is_precise(schema: JsonSchema) -> bool:
    """False of `Any` and `dict[str, Any]`, and of lists and unions of them."""
    if "$ref" in schema and "properties" in resolved(schema):
        return True
    if not schema or (schema.get("additionalProperties") is True and "properties" not in schema):
        return False
    inner = schema.get("anyOf") or ([schema["items"]] if "items" in schema and "maxItems" not in schema else [])
    return all(map(_is_precise, inner))


def _sent_by(reading: Reading, core: Core, hint: Any, returned: Shape, serializer: Core) -> Shape:
    leaf = reading.beneath(core)
    default_use = "always" if "function" in serializer else "unless-none"
    may_be_none = leaf["type"] in ("nullable", "none", "any") or None in leaf.get("expected", ())
    if may_be_none and serializer.get("when_used", default_use).endswith("unless-none"):
        returned = or_null(returned)
    holds = CLASSES.get(leaf["type"]) or testable(leaf.get("cls") or class_of(hint))
    return Shape(returned.schema, {"type": "any", "serialization": serializer, "metadata": {"holds": holds}})
