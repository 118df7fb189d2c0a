"""What a schema expects, in words for a model or a person. Only the schema is quoted, never a value."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from wirepact.schema.nodes import Node, choices_of, flattened, json_type

_MAX_CHOICES = 20
_NOUNS = {
    "object": "an object",
    "array": "an array",
    "string": "a string",
    "integer": "an integer",
    "number": "a number",
    "boolean": "a boolean",
    "null": "null",
}
# The keywords that judge a value without a subschema, `type`, `enum` and `const` aside.
LIMITS = {
    "minimum": "at least {}",
    "maximum": "at most {}",
    "exclusiveMinimum": "more than {}",
    "exclusiveMaximum": "less than {}",
    "multipleOf": "a multiple of {}",
    "minLength": "a length of at least {}",
    "maxLength": "a length of at most {}",
    "pattern": "a string that matches {}",
    "format": "a string in the format {}",
    "minItems": "at least {} item(s)",
    "maxItems": "at most {} item(s)",
    "uniqueItems": "items that all differ",
    "minProperties": "at least {} key(s)",
    "maxProperties": "at most {} key(s)",
}


def kind_of(value: Any) -> str:
    """`a string`, `null`: as much as a message says of a value."""
    if isinstance(value, float) and json_type(value) and not value.is_integer():
        return "a fractional number"
    return _NOUNS.get(json_type(value) or "", "a value that JSON cannot carry")


def one_of(choices: Sequence[Any]) -> str:
    """`"a"`, or `one of "a", "b"`."""
    texts = list(dict.fromkeys(json.dumps(choice, ensure_ascii=False) for choice in choices))
    more = f" and {len(texts) - _MAX_CHOICES} more" if len(texts) > _MAX_CHOICES else ""
    return texts[0] if len(texts) == 1 else f"one of {', '.join(texts[:_MAX_CHOICES])}{more}"


def expected_of(nodes: Iterable[Node]) -> str:
    """`an integer or null`: what any one of the schemas takes."""
    return " or ".join(dict.fromkeys(phrase for node in flattened(nodes) for phrase in _phrases(node))) or "nothing"


def _phrases(node: Node) -> list[str]:
    keywords = node.merged
    if choices := choices_of(keywords):
        return [one_of(choices)]
    named = keywords.get("type", [name for name in _NOUNS if name in node.types])
    if "type" not in keywords and len(named) == len(_NOUNS) - 1:
        return ["any value"]
    return [_NOUNS[name] for name in ([named] if isinstance(named, str) else named)]
