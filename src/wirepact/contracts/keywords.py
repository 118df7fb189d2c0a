"""What `Field(...)` and docs add to a shape."""

from collections.abc import Set
from contextlib import suppress
from textwrap import shorten
from typing import Any

from pydantic_core import PydanticSerializationError, from_json, to_json

from wirepact.contracts.kinds.containers import in_order
from wirepact.contracts.kinds.scalars import BOUNDS, bounds_in
from wirepact.contracts.kinds.standard import spell_bytes
from wirepact.contracts.reading import Reading
from wirepact.contracts.shape import Core, JsonSchema, Shape, resolved
from wirepact.contracts.syntax import tidy
from wirepact.schema.bounds import bounds_breach
from wirepact.schema.refs import REFERENCE_KEYWORDS
from wirepact.schema.validator import validator_for
from wirepact.schema.walk import walk

_LATE_CONSTRAINTS = frozenset({*BOUNDS, "minLength", "maxLength", "minItems", "maxItems"})
_SIZE_NOUNS = {"string": "Length", "array": "Items", "object": "Properties"}

# Setting these by hand would claim a shape that the codec does not have.
_STRUCTURAL = frozenset(
    {"type", "properties", "required", "items", "prefixItems", "additionalProperties", "anyOf", "default"}
)


def with_keywords(reading: Reading, shape: Shape, metadata: Core | None, doc: str | None = None) -> Shape:
    """The shape with a doc, and with what pydantic noted beside a field or a type. `Field`'s description wins."""
    if not metadata:
        return shape.saying(description=doc) if doc else shape
    updates = metadata.get("pydantic_js_updates", {})
    keywords: JsonSchema = {}
    if description := tidy(str(updates.get("description") or "")) or doc:
        keywords["description"] = description
    if "title" in updates:
        keywords["title"] = str(updates["title"])
    if updates.get("deprecated"):
        keywords["deprecated"] = True
    if examples := updates.get("examples"):
        with suppress(ValueError):
            keywords["examples"] = [as_json(shape.spelt(item)) for item in examples]
    if not _LATE_CONSTRAINTS.isdisjoint(updates):
        keywords |= _late_constraints(shape.schema, updates)
    if "pydantic_js_extra" in metadata:
        if refusal := refusal_of_extra(reading, metadata["pydantic_js_extra"]):
            return refusal
        keywords |= extra_keywords(shape.schema | keywords, metadata["pydantic_js_extra"])
    return shape.saying(**keywords) if keywords else shape


def _late_constraints(schema: JsonSchema, updates: Core) -> JsonSchema:
    """Constraints that pydantic checks in a function, because they follow a validator or apply to a union."""
    schema = resolved(schema)
    choices = [resolved(arm) for arm in schema.get("anyOf", [schema])]
    # The length of bytes is not that of their base64.
    types = {choice.get("type") for choice in choices if "contentEncoding" not in choice}
    keywords = bounds_in(updates) if types & {"integer", "number"} else {}
    for end in ("min", "max"):
        size = updates.get(f"{end}Length", updates.get(f"{end}Items"))
        if size is not None:
            keywords |= {end + noun: size for kind, noun in _SIZE_NOUNS.items() if kind in types}
    return keywords


def extra_keywords(schema: JsonSchema, extra: Any) -> JsonSchema:
    """What a `json_schema_extra` table may add: keywords that annotate or narrow, and are enforced like the rest."""
    keywords = {}
    for name, value in extra.items() if isinstance(extra, dict) else ():
        key = str(name)
        if key not in _STRUCTURAL and not key.startswith("$") and (key == "examples" or key not in schema):
            with suppress(ValueError):
                keywords[key] = as_json(value)
    return keywords


def refusal_of_extra(reading: Reading, extra: Any) -> Shape | None:
    """A refusal if a `json_schema_extra` table has a keyword that no call could be checked against."""
    for key, value in extra_keywords({}, extra).items():
        if cause := _why_unusable({key: value}):
            message = f"`{key}` in `json_schema_extra` cannot be enforced: {cause}."
            return reading.refuse(message, "Correct the keyword's value, or leave it out.")
    return None


def _why_unusable(schema: JsonSchema) -> str | None:
    if any(isinstance(node, dict) and not node.keys().isdisjoint(REFERENCE_KEYWORDS) for _, node in walk(schema)):
        return "it holds a reference, and only what is written in place is known"
    if bounds_breach(schema):
        return "it is past the bounds of a schema"
    try:
        validator_for(schema, formats=True)
    except ValueError as error:
        return shorten(str(error).partition("\n")[0], 200, placeholder="…")
    return None


def as_json(value: Any) -> Any:
    """A value from the source as plain JSON. Raises ValueError if JSON cannot carry it."""
    if type(value) in (str, int, bool) or value is None:
        return value
    if isinstance(value, Set):
        return in_order([as_json(item) for item in value])
    if isinstance(value, list | tuple):
        return [as_json(item) for item in value]
    if isinstance(value, dict):
        value = {key: as_json(item) for key, item in value.items()}
    try:
        return from_json(to_json(spell_bytes(value), by_alias=True), allow_inf_nan=False)
    except PydanticSerializationError as error:
        raise ValueError from error
