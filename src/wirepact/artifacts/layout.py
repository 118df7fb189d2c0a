"""What the generated files are called, what the JSON ones hold, and the marker by which each is known."""

import codecs
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote

from wirepact.artifacts.differences import shown
from wirepact.artifacts.index import with_lf
from wirepact.catalog import CATALOG_FILE, EXTRAS_KEY, MARKER, Catalog
from wirepact.errors import WirepactError
from wirepact.findings import Finding
from wirepact.jsontext import dump_json, parse_json
from wirepact.schema.bounds import bounds_breach
from wirepact.schema.validator import DRAFT_2020_12
from wirepact.text import KeyPath

TYPESCRIPT_FILE = "contracts.ts"
"""The one generated file outside the catalog's folder: each App has its own."""
MAX_NAME_LENGTH = 200
"""Of a tool's name as a file name. With the suffix, it stays within every file system's 255 bytes."""

_SUFFIXES = {"inputSchema": "_input.schema.json", "outputSchema": "_output.schema.json"}
_LEAVES_THE_FOLDER = re.compile(r"^([A-Za-z]:)?[/\\]|(^|[/\\])\.\.($|[/\\])")
# A leading dot hides a file, and Windows takes `con.anything` for a device.
_SPECIAL_DOT = re.compile(r"^(|con|prn|aux|nul|com\d|lpt\d)\.", re.IGNORECASE)
_CONFLICT = re.compile(rb"^<{7} ", re.MULTILINE)


def schema_files(tool: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """The file name of each schema that a tool has, with the schema's key in the tool."""
    stem = _stem(tool["name"])
    return ((stem + suffix, key) for key, suffix in _SUFFIXES.items() if isinstance(tool.get(key), dict))


def schema_behind(file_name: str) -> tuple[str, str] | None:
    """The tool's name and the schema's key, if this is the name of a schema file."""
    for key, suffix in _SUFFIXES.items():
        if file_name.endswith(suffix):
            tool = unquote(file_name.removesuffix(suffix))
            return (tool, key) if tool and _stem(tool) + suffix == file_name else None
    return None


def is_generated_name(file_name: str) -> bool:
    """Whether some catalog would give a file of this name."""
    return file_name in (CATALOG_FILE, TYPESCRIPT_FILE) or schema_behind(file_name) is not None


def _stem(tool_name: str) -> str:
    """Percent-encoding leaves usual names alone, and gives no two names the same result."""
    return _SPECIAL_DOT.sub(r"\1%2E", quote(tool_name, safe="", errors="backslashreplace"))


def schema_document(schema: dict[str, Any]) -> dict[str, Any]:
    """The content of a schema's file."""
    own = schema.get("$comment", "")
    comment = f"{MARKER}\n{own if isinstance(own, str) else json.dumps(own)}" if own else MARKER
    return {"$schema": DRAFT_2020_12, "$comment": comment, **schema} | {"$comment": comment}


def catalog_files(catalog: Catalog) -> dict[str, bytes]:
    """The schema files and `tools.json`, by file name, of a catalog that has no `catalog_problems`."""
    files = {name: dump_json(schema_document(tool[key])) for tool in catalog.tools for name, key in schema_files(tool)}
    return files | {CATALOG_FILE: dump_json(catalog.document())}


def is_marked(file_name: str, content: bytes) -> bool:
    """Whether the file has the marker in its place."""
    if file_name.endswith(".ts"):
        return with_lf(content).removeprefix(codecs.BOM_UTF8).startswith(f"// {MARKER}\n".encode())
    try:
        document = parse_json(content, file_name)
    except WirepactError:
        return False
    if file_name == CATALOG_FILE and isinstance(document, dict):
        document = document.get(EXTRAS_KEY)
    comment = document.get("$comment") if isinstance(document, dict) else None
    return isinstance(comment, str) and comment.partition("\n")[0] == MARKER


def is_marked_conflict(content: bytes) -> bool:
    """Whether this is what a merge leaves of a marked file, in which the marker may have left its place."""
    return MARKER.encode() in content and _CONFLICT.search(content) is not None


@dataclass(frozen=True, slots=True)
class Problem:
    """Why a catalog cannot be written as files."""

    position: int | None
    """Of the tool, in the catalog."""
    finding: Finding


def catalog_problems(catalog: Catalog) -> Iterator[Problem]:
    """Every tool that has no usable name or schema, and every schema that is out of bounds."""
    name_by_stem: dict[str, str] = {}
    for position, tool in enumerate(catalog.tools):
        name = tool.get("name") if isinstance(tool, dict) else None
        if isinstance(name, str) and name:
            findings = [*_name_findings(name, name_by_stem), *_schema_findings(tool)]
        else:
            message = f"This tool has no name, so no file can be named for it: {shown(tool)}"
            findings = [Finding(rule="unusable-tool", message=message, help="Give the tool a name.")]
        yield from (Problem(position, finding) for finding in findings)
    for name, named in catalog.extras.get("types", {}).items():
        if breach := bounds_breach(named.get("schema")):
            message = f"The type {name}: {breach.message}"
            yield Problem(None, Finding(rule=breach.rule, path=breach.path, message=message, help=breach.help))


def _name_findings(name: str, name_by_stem: dict[str, str]) -> Iterator[Finding]:
    stem = _stem(name)
    rival = name_by_stem.get(stem.lower())
    name_by_stem.setdefault(stem.lower(), name)
    if _LEAVES_THE_FOLDER.search(name):
        message = "As a file name, the tool's name would lead out of the folder."
    elif len(stem) > MAX_NAME_LENGTH:
        message = f"As a file name, the tool's name takes {len(stem):,} characters; the limit is {MAX_NAME_LENGTH}."
    elif rival == name:
        message = "Two tools have this name, so they would share their files."
    elif rival is not None:
        message = f"The tool would share its files with {rival!r} where file names ignore case."
    else:
        return
    yield Finding(rule="unusable-tool", tool=name, path=("name",), message=message, help="Rename the tool.")


def _schema_findings(tool: dict[str, Any]) -> Iterator[Finding]:
    def finding(rule: str, path: KeyPath, message: str, fix: str) -> Finding:
        return Finding(rule=rule, tool=tool["name"], path=path, message=message, help=fix)

    for key in _SUFFIXES:
        schema = tool.get(key)
        if isinstance(schema, dict):
            if breach := bounds_breach(schema):
                yield finding(breach.rule, (key, *breach.path), breach.message, breach.help)
        elif schema is not None or key == "inputSchema":
            message = f"`{key}` is {'missing' if schema is None else 'not an object'}, so it cannot be described."
            yield finding("unusable-tool", (key,), message, 'Give the tool a JSON Schema there: {"type": "object"...}.')
