"""`x-mcp-header`, by which a client copies an argument into an HTTP header."""

import re
from collections.abc import Iterator

from wirepact.rules.quoting import quoted
from wirepact.rules.rule import Hit, each_input, rule
from wirepact.rules.subjects import ToolSchema
from wirepact.text import KeyPath

_KEYWORD = "x-mcp-header"
_HTTP_TOKEN = r"[!#$%&'*+.^_`|~0-9A-Za-z-]+"
_SECRET_NAME = r"(?i)password|secret|api[_-]?key|^token$|(access|auth|bearer|refresh)[_-]?token"


@rule(
    "invalid-header",
    each_input,
    summary=f"An `{_KEYWORD}` breaks the specification's rules for it.",
    why="Over HTTP a client must drop such a tool. The name must be an HTTP token, unique in the schema whatever its "
    "case, on a string, integer or boolean that is reached from the root through `properties` alone.",
    fix=f"Mend the annotation, or remove `{_KEYWORD}`.",
)
def invalid_header(schema: ToolSchema) -> Iterator[Hit]:
    seen = set()
    for path, node in schema.having(_KEYWORD):
        name, place = node[_KEYWORD], (*path, _KEYWORD)
        if not isinstance(name, str) or not re.fullmatch(_HTTP_TOKEN, name):
            yield Hit(place, f"The header's name is {quoted(name)}, no HTTP token.", "Use letters, digits and `-`.")
        elif name.lower() in seen:
            yield Hit(place, f"Another property has the header {quoted(name)}, case aside.", "Rename one of them.")
        else:
            seen.add(name.lower())
        if not _is_reached_through_properties(path):
            fix = "Put it on a property that is inside no array, union, condition or `$defs`."
            yield Hit(place, "The header is not reached from the root through `properties` alone.", fix)
        elif node.get("type") not in ("string", "integer", "boolean"):
            fix = f"Give the property one of those types, or remove `{_KEYWORD}`."
            yield Hit(place, "The header's property is not of type string, integer or boolean.", fix)


def _is_reached_through_properties(path: KeyPath) -> bool:
    return len(path) > 1 and all(keyword == "properties" for keyword in path[1::2])


@rule(
    "secret-header",
    each_input,
    severity="warning",
    summary=f"An `{_KEYWORD}` marks what looks like a secret.",
    why="Proxies and logs on the way can read headers. The specification advises against secrets and personal data.",
    fix=f"Remove `{_KEYWORD}` from this property.",
)
def secret_header(schema: ToolSchema) -> Iterator[Hit]:
    for path, node in schema.having(_KEYWORD):
        if node.get("format") == "password" or re.search(_SECRET_NAME, str(path[-1])):
            yield Hit((*path, _KEYWORD), "The property looks like a secret, and would travel in a header.")
