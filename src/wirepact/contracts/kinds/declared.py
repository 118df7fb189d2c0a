"""Types whose shape the user has declared with `WireAs`."""

from collections.abc import Callable
from typing import Any

from wirepact.contracts.flaws import guarded
from wirepact.contracts.hints import Declared, class_of
from wirepact.contracts.reading import Reading, core_of
from wirepact.contracts.shape import VALIDATOR_WRAPPERS, Core, Shape, after, bare, encoder, without

_FIELD_WRAPPERS = ("default", "nullable", "missing-sentinel", "definitions", "definition-ref")


def is_the_types_own(reading: Reading, core: Core, declared: Declared) -> bool:
    """Whether the node is where the type begins, under the field's default and the user's validators."""
    if core["type"] in _FIELD_WRAPPERS:
        return False
    return core["type"] not in VALIDATOR_WRAPPERS or _validators_on(core) <= _validators_on(core_of(declared.type))


def _validators_on(core: Core) -> int:
    if core["type"] == "definitions":
        return _validators_on(core["schema"])
    return 1 + _validators_on(core["schema"]) if core["type"] in VALIDATOR_WRAPPERS else 0


def read_declared(reading: Reading, core: Core, declared: Declared) -> Shape:
    marker, cls = declared.marker, class_of(declared.type) or object
    wire = reading.read(core_of(marker.wire_type), marker.wire_type)
    half = "encode" if reading.sends else "decode"
    if getattr(marker, half) is None and core["type"] == "is-instance" and "serialization" not in core:
        return reading.refuse(
            f"Its WireAs has no `{half}`, and {cls.__name__} has no way of its own.", f"Pass {half}=... to WireAs."
        )
    if reading.sends and marker.encode:
        return Shape(wire.schema, encoder(cls, guarded(marker.encode), return_schema=wire.core))
    if reading.sends:
        return Shape(wire.schema, _own_encoder(reading, core, cls))
    if marker.decode is None:
        own = reading.pydantics_own(without(core, "ref"))
        return Shape(wire.schema, after(lambda value: own().validate_python(value), {"type": "any"}))
    decoded = after(_decoding(marker.decode, cls), wire.core)
    # Constraints on a plain type still hold. A type with validators of its own expects the undecoded form.
    if core["type"] in ("int", "float", "decimal", "str", "bytes", "date", "datetime", "time", "timedelta"):
        decoded = {"type": "chain", "steps": [decoded, bare(core)]}
    return Shape(wire.schema, decoded, guarded(marker.encode) if marker.encode else None)


def _own_encoder(reading: Reading, core: Core, cls: type) -> Core:
    serializer = core.get("serialization", {})
    if not serializer.get("is_field_serializer"):
        own = reading.pydantics_own(without(core, "ref"))
        return encoder(cls, guarded(lambda value: own().to_python(value, mode="json", by_alias=True)))
    # It needs the model, so it must stay in the model's serializer.
    inner = {"schema": _own_encoder(reading, without(core, "serialization"), cls)}
    return encoder(cls, guarded(serializer["function"]), **without(serializer, "function", "return_schema"), **inner)


def _decoding(decode: Callable[[Any], Any], cls: type) -> Callable[[Any], Any]:
    """A parser says no in many ways, and each means that the argument is wrong."""

    def run(value: Any) -> Any:
        try:
            return decode(value)
        except ValueError:
            raise
        except (ArithmeticError, LookupError, TypeError) as error:
            raise ValueError(f"not a valid {cls.__name__}") from error

    return run
