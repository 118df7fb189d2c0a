"""What a schema says to a reader: its description, and as tags what a type cannot express."""

from typing import Any

from wirepact.typescript.nodes import NO_DOC, Doc
from wirepact.typescript.quoting import json_text

_TAGGED_IN_ORDER = """
    deprecated format contentEncoding contentMediaType pattern minLength maxLength
    minimum exclusiveMinimum maximum exclusiveMaximum multipleOf
    minItems maxItems uniqueItems minProperties maxProperties default examples
"""
_TAGGED = {keyword: rank for rank, keyword in enumerate(_TAGGED_IN_ORDER.split())}
_NULL = {"type": "null"}


def doc_of(schema: Any, *, known: str = "") -> Doc:
    """The comment for a schema. A description that is `known` from its type's declaration is not repeated."""
    if not isinstance(schema, dict):
        return NO_DOC
    text = description_of(schema)
    if text == known:
        text = ""
    arms = schema.get("anyOf", schema.get("oneOf"))
    if isinstance(arms, list):
        if len(arms) == 2 and arms[1] == _NULL and isinstance(arms[0], dict):
            schema = arms[0] | schema
        text = "\n\n".join(part for part in (text, _documented_values(arms)) if part)
    tags = _tags(schema)
    return Doc(text, tags) if text or tags else NO_DOC


def description_of(holder: Any) -> str:
    description = holder.get("description")
    return description.strip() if isinstance(description, str) else ""


def _documented_values(arms: list[Any]) -> str:
    return "\n".join(
        f"- `{json_text(arm['const'])}`: {text}"
        for arm in arms
        if isinstance(arm, dict) and "const" in arm and (text := description_of(arm))
    )


def _tags(schema: dict[str, Any]) -> tuple[str, ...]:
    tags: list[str] = []
    for keyword in sorted(filter(_TAGGED.__contains__, schema), key=_TAGGED.__getitem__):
        tags += _tags_for(keyword, schema)
    return tuple(tags)


def _tags_for(keyword: str, schema: dict[str, Any]) -> list[str]:
    value = schema[keyword]
    match keyword:
        case "deprecated" | "uniqueItems":
            return [keyword] if value is True else []
        case "examples":
            return [f"example {json_text(example)}" for example in value] if isinstance(value, list) else []
        case "minItems" | "maxItems" if "prefixItems" in schema:
            return []
        case "default":
            return [f"default {json_text(value)}"]
    return [f"{keyword} {value if isinstance(value, str) else json_text(value)}"]
