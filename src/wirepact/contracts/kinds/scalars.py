"""JSON's own scalars, `Any`, and the constraints on them."""

import math
import re
from collections.abc import Callable
from decimal import Decimal
from functools import cache
from typing import Any

import jsonschema_rs
from pydantic_core import SchemaValidator, ValidationError

from wirepact.contracts.flaws import flaw, guarded, plain_json
from wirepact.contracts.patterns import Untranslatable, javascript_pattern
from wirepact.contracts.reading import Reading
from wirepact.contracts.shape import LIMITS_KEY, Core, JsonSchema, Shape, after, bare, encoder, without

BOUNDS = {
    "ge": "minimum",
    "gt": "exclusiveMinimum",
    "le": "maximum",
    "lt": "exclusiveMaximum",
    "multiple_of": "multipleOf",
}
_LIMIT_WORDS = {
    "ge": "at least {}",
    "gt": "more than {}",
    "le": "at most {}",
    "lt": "less than {}",
    "multiple_of": "a multiple of {}",
    "max_digits": "at most {} digits",
    "min_length": "at least {} bytes",
    "max_length": "at most {} bytes",
}

_UNICODE_CLASS = re.compile(r"\\[pP]\{")

ANY_OUTPUT = encoder(object, plain_json)


def read_any(reading: Reading, core: Core, hint: Any) -> Shape:
    return Shape({}, ANY_OUTPUT if reading.sends else {"type": "any"})


def read_none(reading: Reading, core: Core, hint: Any) -> Shape:
    return Shape({"type": "null"}, {"type": "none"})


def read_bool(reading: Reading, core: Core, hint: Any) -> Shape:
    return Shape({"type": "boolean"}, {"type": "bool"})


def read_number(reading: Reading, core: Core, hint: Any) -> Shape:
    is_float = core["type"] == "float"
    schema = {"type": "number" if is_float else "integer"}
    own: Core = {"type": "float", "allow_inf_nan": False} if is_float else {"type": "int"}
    if len(core) == 1:
        return Shape(schema, own)
    return Shape(schema | bounds_in(core), own if reading.sends else bare(core) | own)


def bounds_in(constraints: Core) -> JsonSchema:
    """pydantic's numeric constraints as keywords. An infinite one bounds nothing."""
    keywords = {}
    for name, keyword in BOUNDS.items():
        bound = constraints.get(name)
        if isinstance(bound, int) or (isinstance(bound, float | Decimal) and math.isfinite(bound)):
            keywords[keyword] = int(bound) if isinstance(bound, int) else float(bound)
    return keywords


def read_str(reading: Reading, core: Core, hint: Any) -> Shape:
    config = reading.scope.config
    schema: JsonSchema = {"type": "string"}
    if len(core) == 1 and "str_min_length" not in config and "str_max_length" not in config:
        return Shape(schema, core)
    for name, keyword in (("min_length", "minLength"), ("max_length", "maxLength")):
        if (length := core.get(name, config.get(f"str_{name}"))) is not None:
            schema[keyword] = length
    if "pattern" in core:
        try:
            engine = core.get("regex_engine", config.get("regex_engine"))
            schema["pattern"] = javascript_pattern(core["pattern"], python_syntax=engine == "python-re")
        except Untranslatable as part:
            return reading.refuse(
                f"Its pattern has {part}, which JavaScript cannot read the same way.",
                "Spell that part with plain character classes, or move the check into a validator.",
            )
    elif core.get("ascii_only"):
        schema["pattern"] = r"^[\u0000-\u007f]*$"
    if reading.sends and any(core.get(change, config.get(f"str_{change}")) for change in ("to_lower", "to_upper")):
        # pydantic changes the case after it has checked the pattern.
        schema.pop("pattern", None)
    if reading.sends and _UNICODE_CLASS.search(schema.get("pattern", "")):
        # The official Python client checks results with `re`, which would fail on every call. We still check it.
        check = guarded(_matching(schema.pop("pattern")), "does not match its pattern")
        words = f"Matches {getattr(core['pattern'], 'pattern', core['pattern'])}"
        return Shape(schema | {LIMITS_KEY: words}, encoder(str, check))
    if reading.sends:
        return Shape(schema, {"type": "str"})
    own = without(bare(core), "pattern")
    if "pattern" in core:
        in_its_case = own | {"to_lower": False, "to_upper": False}
        own = {"type": "chain", "steps": [after(_matching(schema["pattern"]), in_its_case), own]}
    return Shape(schema, own)


def _matching(pattern: str) -> Callable[[str], str]:
    """Checks the published pattern again, since validators may have changed the text since it arrived."""
    matcher = cache(lambda: jsonschema_rs.validator_for({"pattern": pattern}, offline=True))

    def check(text: str) -> str:
        if not matcher().is_valid(text):
            raise ValueError(f"expected a string that matches {pattern}")
        return text

    return check


def stating_limits(shape: Shape, core: Core) -> Shape:
    """For a value that travels as a string: tells the reader of the bounds that the string cannot show."""
    limits = [words.format(core[name]) for name, words in _LIMIT_WORDS.items() if core.get(name) is not None]
    return shape.saying(**{LIMITS_KEY: f"Must be {' and '.join(limits)}."}) if limits else shape


def within_limits(core: Core, spell: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """An encoder that also holds the value to those bounds."""
    if core.keys().isdisjoint(_LIMIT_WORDS):
        return spell
    own: Any = bare(core)
    validator = cache(lambda: SchemaValidator(own))

    def encode(value: Any) -> Any:
        try:
            validator().validate_python(value)
        except ValidationError as error:
            return flaw(f"is outside its bounds: {error.errors()[0]['msg']}")
        return spell(value)

    return encode
