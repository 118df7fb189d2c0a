"""What the specification asks of a tool definition, its schemas aside."""

import re
from collections.abc import Iterator
from typing import Any

from wirepact.rules.quoting import kind_of, quoted
from wirepact.rules.rule import Hit, each_tool, rule
from wirepact.rules.subjects import Tool, object_at
from wirepact.text import KeyPath


@rule(
    "duplicate-name",
    each_tool,
    summary="Several tools have the same name.",
    why="A call can reach only one of them, and model APIs refuse a request that lists both.",
    fix="Rename or remove all but one.",
)
def duplicate_name(tool: Tool) -> Iterator[Hit]:
    if tool.name and (count := tool.server.name_counts[tool.name]) > 1:
        yield Hit(("name",), f"{count:,} tools have this name.")


_MAX_NAME_LENGTH = 128
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9_.-]")


@rule(
    "name-format",
    each_tool,
    severity="warning",
    summary=f"The name is not 1 to {_MAX_NAME_LENGTH} characters of `A-Za-z0-9_.-`.",
    why="The specification recommends that form from 2025-11-25, and most hosts accept still less.",
    fix="Use a short name of letters, digits and `_`.",
)
def name_format(tool: Tool) -> Iterator[Hit]:
    if stray := _NOT_IN_A_NAME.search(tool.name):
        yield Hit(("name",), f"The name holds {quoted(stray[0])}; MCP recommends only `A-Za-z0-9_.-`.")
    if len(tool.name) > _MAX_NAME_LENGTH:
        yield Hit(("name",), f"The name has {len(tool.name):,} characters; MCP recommends {_MAX_NAME_LENGTH} at most.")


# A value stands for its kind, a tuple for a choice, an array for one of such items; a key with `!` is required.
_FIELDS = {
    "title": "",
    "outputSchema": {},
    "annotations": {
        "title": "",
        "readOnlyHint": True,
        "destructiveHint": True,
        "idempotentHint": True,
        "openWorldHint": True,
    },
    "execution": {"taskSupport": ("forbidden", "optional", "required")},
    "icons": [{"src!": "", "mimeType": "", "sizes": [""], "theme": ("dark", "light")}],
    "_meta": {},
}


@rule(
    "malformed-field",
    each_tool,
    summary="A field that the protocol defines holds the wrong kind of value.",
    why="A client that validates the reply refuses the whole list.",
    fix="Give the field a value of its kind, or leave it out.",
)
def malformed_field(tool: Tool) -> Iterator[Hit]:
    return _misfits(tool.definition, _FIELDS, ())


def _misfits(value: Any, shape: Any, path: KeyPath) -> Iterator[Hit]:
    if isinstance(shape, tuple):
        if value not in shape:
            yield Hit(path, f"It is {quoted(value)}, not one of {', '.join(shape)}.")
    elif not isinstance(value, type(shape)):
        yield Hit(path, f"It is {kind_of(value)}, not {'true or false' if shape is True else kind_of(shape)}.")
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _misfits(item, shape[0], (*path, index))
    elif isinstance(value, dict):
        for marked, inner in shape.items():
            key = marked.removesuffix("!")
            if value.get(key) is not None:
                yield from _misfits(value[key], inner, (*path, key))
            elif key != marked:
                yield Hit((*path, key), f"`{key}` is missing.", f"Add `{key}`.")


@rule(
    "null-field",
    each_tool,
    severity="warning",
    summary="A field that may be left out is `null`.",
    why="The protocol does not allow it, and a strict client refuses the whole list. In a saved file it is mostly "
    "the work of whatever saved it, and the server itself leaves the field out.",
    fix="Leave the field out. With pydantic, dump with `exclude_none=True`.",
)
def null_field(tool: Tool) -> Iterator[Hit]:
    return _nulls(tool.definition, _FIELDS, ())


def _nulls(value: Any, shape: Any, path: KeyPath) -> Iterator[Hit]:
    if value is None:
        yield Hit(path, "The field is null.")
    elif isinstance(value, list) and isinstance(shape, list):
        for index, item in enumerate(value):
            yield from _nulls(item, shape[0], (*path, index)) if item is not None else ()
    elif isinstance(value, dict) and isinstance(shape, dict):
        for key, inner in shape.items():
            if key in value:
                yield from _nulls(value[key], inner, (*path, key))


@rule(
    "unsafe-icon",
    each_tool,
    severity="warning",
    summary="An icon's address is neither HTTPS nor `data:`.",
    why="Clients must reject an icon with an unsafe scheme, so it is never shown.",
    fix="Serve the icon over HTTPS, or embed it as a `data:` URI.",
)
def unsafe_icon(tool: Tool) -> Iterator[Hit]:
    icons = tool.definition.get("icons")
    for index, icon in enumerate(icons if isinstance(icons, list) else ()):
        address = icon.get("src") if isinstance(icon, dict) else None
        if isinstance(address, str) and not address[:8].lower().startswith(("https://", "data:")):
            yield Hit(("icons", index, "src"), "The icon's address is neither HTTPS nor `data:`.")


_LABEL = r"[A-Za-z](?:[A-Za-z0-9-]*[A-Za-z0-9])?"
_META_KEY = rf"(?:{_LABEL}(?:\.{_LABEL})*/)?(?:[A-Za-z0-9](?:[A-Za-z0-9_.-]*[A-Za-z0-9])?)?"


@rule(
    "meta-key-format",
    each_tool,
    severity="warning",
    summary="A key of `_meta` is not of the form that the specification sets.",
    why="A key is an optional prefix of dotted labels and a slash, then a name that starts and ends with a letter "
    "or a digit. Clients are free to drop any other.",
    fix="Name the key as in `com.example/my-key`.",
)
def meta_key_format(tool: Tool) -> Iterator[Hit]:
    for key in map(str, object_at(tool.definition, "_meta")):
        if not re.fullmatch(_META_KEY, key):
            yield Hit(("_meta", key), "The key is not of the form `prefix/name` or `name`.")
