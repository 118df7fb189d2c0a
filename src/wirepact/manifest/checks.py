"""What is wrong with a manifest's keys and values."""

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jsonschema_rs

from wirepact.text import KeyPath, format_path, nearest

SCHEMA_PATH = Path(__file__).with_name("manifest.schema.json")

Problem = tuple[KeyPath, str, str]
"""The key, the cause and the fix."""

_MAX_DEPTH = 32
_TOML_TYPES = {
    "string": "a string",
    "boolean": "true or false",
    "array": "an array",
    "object": "a table",
    "number": "a number",
}


def manifest_problems(table: Any) -> list[Problem]:
    """Every problem of a parsed manifest."""
    if not_json := list(_values_that_are_not_json(table, ())):
        return not_json
    schema = json.loads(SCHEMA_PATH.read_bytes())
    problems = [
        problem
        for error in jsonschema_rs.validator_for(schema, offline=True).iter_errors(table)
        for problem in _worded(error, schema)
    ]
    if isinstance(table, dict):
        # A misspelt key is reported once, and not again as the key that is missing.
        misspelt = {keys[:-1] for keys, message, _ in problems if message.startswith("Unknown key")}
        problems = [p for p in problems if not (p[0] in misspelt and "is missing" in p[1])]
        problems += [problem for problem in _conflicts(table) if problem[0] not in misspelt]
    return problems


def _values_that_are_not_json(value: Any, keys: KeyPath) -> Iterator[Problem]:
    if len(keys) > _MAX_DEPTH:
        yield keys, f"`{format_path(keys[:3])}` nests deeper than {_MAX_DEPTH} levels.", "Flatten it."
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if not isinstance(item, str):
                yield from _values_that_are_not_json(item, (*keys, key))
    elif not (isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value))):
        yield keys, f"`{format_path(keys)}` is {value}, which JSON cannot carry.", "Put it in quotes."


def _worded(error: jsonschema_rs.ValidationError, schema: dict[str, Any]) -> Iterator[Problem]:
    keys: KeyPath = tuple(error.instance_path)
    *steps, keyword = error.schema_path
    rule: Any = schema
    for step in steps:
        rule = rule[step]
    name, value = f"`{format_path(keys)}`" if keys else "The manifest", error.instance
    about = rule.get("description", "")
    if keyword == "additionalProperties" and isinstance(value, dict):
        for key in (key for key in value if key not in rule["properties"]):
            yield (*keys, key), f"Unknown key `{format_path((*keys, key))}`.", _home_of(key, rule, schema)
    elif keyword == "required" and isinstance(error.kind, jsonschema_rs.ValidationErrorKind.Required):
        key = error.kind.property
        yield keys, f"`{key}` is missing from {name}.", f"Add it: {rule['properties'][key]['description']}"
    elif keyword == "type":
        types = rule["type"] if isinstance(rule["type"], list) else [rule["type"]]
        if keys in (("tools",), ("apps",)):
            about = "Start each entry with a header in double brackets."
        yield keys, f"{name} must be {' or '.join(_TOML_TYPES[t] for t in types)}.", about or "Change it."
    elif keyword == "enum":
        yield keys, f"{name} cannot be {value!r}.", f"Use one of: {', '.join(rule['enum'])}."
    else:
        yield keys, f"{name} cannot be {value!r}.", about


def _home_of(key: str, rule: dict[str, Any], schema: dict[str, Any]) -> str:
    if rule is schema and key == "tool":
        return "Write [[tools]] for a tool. `tool.wirepact` goes before a table's name only in pyproject.toml."
    if rule is not schema and key in schema["properties"]:
        return "It is a top-level key: move it above the first table."
    for section, section_rule in schema["properties"].items():
        if key in section_rule.get("items", section_rule).get("properties", ()):
            return f"It belongs under {f'[[{section}]]' if 'items' in section_rule else f'[{section}]'}."
    near = nearest(key, rule["properties"])
    return f"Did you mean `{near}`?" if near else f"Remove it. The keys are: {', '.join(rule['properties'])}."


def _conflicts(table: dict[str, Any]) -> Iterator[Problem]:
    if "source" in table:
        for key in ("contracts", "tools", "apps"):
            if key in table:
                yield (
                    (key,),
                    f"`{key}` cannot go with `source`.",
                    "Keep one source of truth, and remove the other.",
                )
        if "out" not in table:
            yield (), "`out` is missing.", 'Name the folder for the generated files, as in out = "contracts".'
        return
    if "contracts" not in table:
        yield (
            (),
            "`contracts` is missing.",
            'Name the package of your types, as in contracts = "shop.contracts".',
        )
    for key in ("out", "env", "headers", "timeout"):
        if key in table:
            yield (key,), f"`{key}` goes only with `source`.", "Remove it: it is for an adopted server."
    yield from _repeats(table, "tools", "name")
    yield from _repeats(table, "apps", "id")
    for index, tool in _entries(table, "tools"):
        keys, label = ("tools", index), f"The tool {tool.get('name', index)!r}"
        if tool.get("no_arguments") and "input" in tool:
            yield (*keys, "input"), f"{label} has both `input` and `no_arguments`.", "Remove one of them."
        elif not tool.get("no_arguments") and "input" not in tool:
            yield keys, f"{label} has no `input`.", "Name its input type, or set no_arguments = true."


def _entries(table: dict[str, Any], section: str) -> list[tuple[int, dict[str, Any]]]:
    entries = table.get(section)
    numbered = enumerate(entries if isinstance(entries, list) else ())
    return [(index, entry) for index, entry in numbered if isinstance(entry, dict)]


def _repeats(table: dict[str, Any], section: str, key: str) -> Iterator[Problem]:
    seen = set()
    for index, entry in _entries(table, section):
        if isinstance(name := entry.get(key), str):
            if name in seen:
                yield (
                    (section, index, key),
                    f"Two [[{section}]] have the {key} {name!r}.",
                    "Rename one of them.",
                )
            seen.add(name)
