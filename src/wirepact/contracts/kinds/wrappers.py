"""Nodes that wrap another: defaults, None, the user's validators, and pydantic's ways of combining them."""

from typing import Any

from wirepact.contracts.hints import class_of, without_none
from wirepact.contracts.kinds.serializers import forwarded_type
from wirepact.contracts.reading import DECLARE_IT, Reading
from wirepact.contracts.shape import (
    REFUSAL_KEY,
    Core,
    Definition,
    Named,
    Shape,
    bare,
    or_null,
    resolved,
    without,
    wrapped,
)

_FIXES = {
    "typed-dict-version": "Import TypedDict from typing_extensions.",
    "undefined-annotation": "Define or import that name in the module, outside any `if TYPE_CHECKING`.",
}


def read_wrapper(reading: Reading, core: Core, hint: Any) -> Shape:
    """A default or a validator: it runs on the way in, and changes nothing on the wire."""
    shape = reading.read(core["schema"], hint)
    if reading.sends:
        return shape
    if accepted := core.get("json_schema_input_schema"):
        shape = Shape(reading.read(accepted).schema, shape.core)
    return shape.around(without(bare(core), "json_schema_input_schema") | {"schema": shape.core})


def read_nullable(reading: Reading, core: Core, hint: Any) -> Shape:
    return or_null(reading.read(core["schema"], without_none(hint)))


def read_missing(reading: Reading, core: Core, hint: Any) -> Shape:
    if "schema" not in core:
        return reading.refuse("MISSING alone has no value to carry.", "Write T | MISSING.")
    return reading.read(core["schema"], without_none(hint))


def read_lax(reading: Reading, core: Core, hint: Any) -> Shape:
    return reading.read(core["lax_schema"], hint)


def read_json_branch(reading: Reading, core: Core, hint: Any) -> Shape:
    shape = reading.read(core["json_schema"], hint)
    if reading.sends or (cls := class_of(hint)) is None or cls.__module__ in ("builtins", "collections.abc"):
        return shape

    # A default, or a validator that ran before, may give the finished object.
    def keep_instances(value: Any, validate: Any) -> Any:
        return value if type(value) is cls else validate(value)

    return shape.around(wrapped(keep_instances, shape.core))


def read_json_text(reading: Reading, core: Core, hint: Any) -> Shape:
    """`Json[T]` takes T as text, and sends it as it is."""
    shape = reading.read(core.get("schema", {"type": "any"}), hint)
    if reading.sends or REFUSAL_KEY in shape.schema:
        return shape
    return Shape({"type": "string", "contentMediaType": "application/json"}, {"type": "json", "schema": shape.core})


def read_chain(reading: Reading, core: Core, hint: Any) -> Shape:
    """Each step validates what the one before it gave."""
    steps = [reading.read(core["steps"][0], hint), *map(reading.read, core["steps"][1:])]
    schemas = [resolved(step.schema) for step in steps]
    shape = steps[-1] if reading.sends else steps[0]
    # This is how pydantic adds a pattern to a string that has a validator.
    if all(schema.get("type") == "string" for schema in schemas):
        shape = steps[0].saying(**{key: value for schema in schemas[1:] for key, value in schema.items()})
    if reading.sends:
        return shape
    cores = [
        bare(raw) if REFUSAL_KEY in step.schema else step.core for raw, step in zip(core["steps"], steps, strict=True)
    ]
    return shape.around({"type": "chain", "steps": cores})


def read_plain_validator(reading: Reading, core: Core, hint: Any) -> Shape:
    accepted = None if reading.sends else core.get("json_schema_input_schema")
    if accepted is None:
        return reading.refuse(
            f"{_name(core, hint)} is built by a plain validator function, so its JSON is not known.",
            DECLARE_IT[0].upper() + DECLARE_IT[1:],
        )
    return Shape(reading.read(accepted).schema, without(bare(core), "json_schema_input_schema"))


def read_skipped_validation(reading: Reading, core: Core, hint: Any) -> Shape | None:
    """`SkipValidation[T]` is still a T on the wire."""
    inner = forwarded_type(core) if core["type"] == "any" else None
    return reading.read(inner, hint) if inner else None


def read_unknown(reading: Reading, core: Core, hint: Any) -> Shape:
    varies = core["type"] in ("fraction", "complex")
    problem = "has a JSON form that depends on its value" if varies else "has no JSON form"
    return reading.refuse(f"{_name(core, hint)} {problem}.", DECLARE_IT[0].upper() + DECLARE_IT[1:])


def read_invalid(reading: Reading, core: Core, hint: Any) -> Shape:
    error = core["metadata"]["error"]
    cause = str(error).partition("\n")[0]
    fix = _FIXES.get(getattr(error, "code", ""), "Mend the type, so that pydantic's TypeAdapter takes it.")
    return reading.refuse(f"pydantic cannot build it: {cause}", fix)


def _name(core: Core, hint: Any) -> str:
    cls = class_of(hint) or core.get("cls")
    return f"`{getattr(cls, '__name__', None) or core['type']}`"


def read_definitions(reading: Reading, core: Core, hint: Any) -> Shape:
    if core["definitions"] is not reading.last_definitions:
        reading.last_definitions = core["definitions"]
        reading.pydantic_definitions.update((definition["ref"], definition) for definition in core["definitions"])
    return reading.read(core["schema"], hint)


def read_reference(reading: Reading, core: Core, hint: Any) -> Shape:
    ref = core["schema_ref"]
    target = reading.pydantic_definitions[ref]
    if hint is not None or "cls" in reading.beneath(target):
        return reading.read(target, hint)

    # An alias whose annotation is out of reach. It may be recursive, so it needs a name, and the ref has one.
    def fill(definition: Definition) -> Shape:
        return reading.read(without(target, "ref"))

    module, _, name = ref.partition(":")[0].rpartition(".")
    return reading.define(ref, Named(ref, module, name), fill)
