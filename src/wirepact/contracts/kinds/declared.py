"""Types whose shape the user has declared with `WireAs`."""

from collections.abc import Callable
from types import NoneType
from typing import Any

from wirepact.contracts.flaws import guarded
from wirepact.contracts.hints import Declared, class_of, testable
from wirepact.contracts.reading import Reading
from wirepact.contracts.shape import (
    VALIDATOR_WRAPPERS,
    Core,
    JsonSchema,
    Shape,
    after,
    bare,
    encoder,
    function_name,
    resolved,
    without,
    wrapped,
)
from wirepact.contracts.values import forming

_FIELD_WRAPPERS = ("default", "nullable", "missing-sentinel", "definitions", "definition-ref")
_ANY_ITEMS = {"tuple": {"items_schema": [{"type": "any"}], "variadic_item_index": 0}}


def is_the_types_own(reading: Reading, core: Core, declared: Declared) -> bool:
    """Whether the node is where the type begins, under the field's default and the user's validators."""
    if core["type"] in _FIELD_WRAPPERS:
        return False
    return core["type"] not in VALIDATOR_WRAPPERS or _validators_on(core) <= _validators_on(
        reading.core_of(declared.type)
    )


def has_fields_serializer(reading: Reading, core: Core, cls: Any) -> bool:
    """Whether the node's serializer was put on the field, and did not come with the type."""
    if "serialization" not in core:
        return False
    own = reading.core_of(cls)
    if own["type"] == "definitions":
        own = next(
            (node for node in own["definitions"] if node["ref"] == own["schema"].get("schema_ref")), own["schema"]
        )
    given, usual = (function_name(node.get("serialization", {}).get("function")) for node in (core, own))
    return given != usual and not given.startswith("pydantic.")


def _validators_on(core: Core) -> int:
    if core["type"] == "definitions":
        return _validators_on(core["schema"])
    return 1 + _validators_on(core["schema"]) if core["type"] in VALIDATOR_WRAPPERS else 0


def read_declared(reading: Reading, core: Core, declared: Declared) -> Shape:
    marker, cls, scope = declared.marker, testable(class_of(declared.type)), reading.scope
    scope.declaring += (marker,)
    wire = reading.read(reading.core_of(marker.wire_type), marker.wire_type)
    scope.declaring = scope.declaring[:-1]
    half = "encode" if reading.sends else "decode"
    if getattr(marker, half) is None and core["type"] == "is-instance" and "serialization" not in core:
        return reading.refuse(
            f"Its WireAs has no `{half}`, and {cls.__name__} has no way of its own.", f"Pass {half}=... to WireAs."
        )
    if reading.sends and marker.encode:
        return Shape(wire.schema, encoder(cls, forming(guarded(marker.encode), wire.core), return_schema=wire.core))
    if reading.sends:
        return Shape(wire.schema, _own_encoder(reading, core, cls))
    if marker.decode is None:
        own = reading.pydantics_own(without(core, "ref"))
        return Shape(wire.schema, after(lambda value: own().validate_python(value), {"type": "any"}))
    decoded = wrapped(_decoding(marker.decode, cls, resolved(wire.schema)), wire.core)
    # Constraints on a plain type still hold. A type with validators of its own expects the undecoded form.
    if core["type"] in ("int", "float", "decimal", "str", "bytes", "date", "datetime", "time", "timedelta"):
        decoded = {"type": "chain", "steps": [decoded, bare(core)]}
    elif sizes := {key: core[key] for key in ("min_length", "max_length") if key in core}:
        decoded = {
            "type": "chain",
            "steps": [decoded, {"type": core["type"], **sizes, **_ANY_ITEMS.get(core["type"], {})}],
        }
    return Shape(wire.schema, decoded, guarded(marker.encode) if marker.encode else None)


def _own_encoder(reading: Reading, core: Core, cls: type) -> Core:
    serializer = core.get("serialization", {})
    if not serializer.get("is_field_serializer"):
        own = reading.pydantics_own(without(core, "ref"))
        return encoder(cls, guarded(lambda value: own().to_python(value, mode="json", by_alias=True)))
    # It needs the model, so it must stay in the model's serializer.
    inner = {"schema": _own_encoder(reading, without(core, "serialization"), cls)}
    return encoder(cls, guarded(serializer["function"]), **without(serializer, "function", "return_schema"), **inner)


def _decoding(decode: Callable[[Any], Any], cls: type, wire: JsonSchema) -> Callable[[Any, Any], Any]:
    from_the_wire = (str,) if wire.get("type") == "string" else (str, int, float, bool, list, dict, NoneType)

    def run(value: Any, validate: Any) -> Any:
        # A default, or a validator that ran before, may give the finished object.
        if type(value) not in from_the_wire and isinstance(value, cls):
            return value
        value = validate(value)
        # A parser says no in many ways, and each means that the argument is wrong.
        try:
            return decode(value)
        except ValueError:
            raise
        except (ArithmeticError, LookupError, TypeError) as error:
            raise ValueError(f"not a valid {cls.__name__}") from error

    return run
