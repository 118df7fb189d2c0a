"""Where the files on disk differ from what `generate` would write."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from wirepact.artifacts.differences import (
    Difference,
    catalog_differences,
    json_differences,
    typescript_differences,
)
from wirepact.artifacts.folders import Folder, Obstacle
from wirepact.artifacts.index import (
    INDEX_PATH,
    digests_of,
    is_same,
    parse_index,
    render_index,
)
from wirepact.artifacts.layout import schema_behind
from wirepact.artifacts.locking import locked_root
from wirepact.artifacts.ownership import folder_of, leftovers, name_of
from wirepact.errors import WirepactError
from wirepact.findings import Finding
from wirepact.jsontext import parse_json
from wirepact.ruledoc import RuleDoc
from wirepact.text import shown_path

MISSING_FILE = RuleDoc(
    id="missing-file",
    summary="A generated file is missing.",
    why="A server or an App that reads it would fail, or go on with an old copy.",
    fix="Run `wirepact generate`, and commit what it writes.",
    severity="violation",
)
STALE_FILE = RuleDoc(
    id="stale-file",
    summary="A generated file differs from what its source gives: the source changed, or the file was edited.",
    why="Hosts and Apps would rely on a contract that the server does not keep.",
    fix="Run `wirepact generate`. To keep an edit, make it in the source first.",
    severity="violation",
)
STALE_INDEX = RuleDoc(
    id="stale-index",
    summary="The ownership index is missing or damaged, or does not list exactly the generated files.",
    why="`generate` relies on it to tell its own files from yours.",
    fix="Run `wirepact generate`, and commit what it writes.",
    severity="violation",
)
LEFTOVER_FILE = RuleDoc(
    id="leftover-file",
    summary="A file has the generated marker, but is neither generated any more nor in the index.",
    why="It looks current, and nothing keeps it so. `generate` removes only what the index vouches for.",
    fix="Delete the file. To keep it, remove its marker.",
    severity="warning",
)

_LISTED_PATHS = 3


def drift(root: Path, files: Mapping[str, bytes]) -> list[Finding]:
    """Every generated file that is missing, stale or left over, and what is wrong with the index. Writes nothing."""
    with locked_root(root) as project:
        # A link or a file in a folder's place is one error, and not one for each file.
        for folder in set(map(folder_of, files)):
            project.find(folder)
        findings = [finding for path in files for finding in _file_findings(project, path, files[path])]
        index_findings, indexed = _check_index(project, digests_of(files))
        findings += (_leftover(root / path) for path in leftovers(project, files, indexed))
    return findings + index_findings


def _file_findings(project: Folder, path: str, expected: bytes) -> list[Finding]:
    name = name_of(path)
    try:
        found = project.read_path(path)
    except Obstacle as obstacle:
        return [replace(finding, rule=STALE_FILE.id, tool=_tool_of(name)) for finding in obstacle.findings]
    if is_same(found, expected):
        return []
    file = shown_path(project.path / path)
    if found is None:
        return [MISSING_FILE.finding("The file is missing.", file=file, tool=_tool_of(name))]
    try:
        differences = _differences(name, found, expected)
    except WirepactError as error:
        [cause] = error.findings
        return [STALE_FILE.finding(cause.message, file=file, line=cause.line, tool=_tool_of(name))]
    if not differences:
        message = "The file has the right values, but another order, spacing or encoding. Keep formatters off it."
        return [STALE_FILE.finding(message, file=file, tool=_tool_of(name))]
    return [
        STALE_FILE.finding(each.worded("the source"), file=file, line=each.line, tool=each.tool, path=each.path)
        for each in differences
    ]


def _differences(name: str, found: bytes, expected: bytes) -> list[Difference]:
    if name.endswith(".ts"):
        return typescript_differences(found, expected)
    had, wanted = parse_json(found, name), json.loads(expected)
    if behind := schema_behind(name):
        return json_differences(had, wanted, behind[0], (behind[1],))
    return catalog_differences(had, wanted)


def _check_index(project: Folder, digests: Mapping[str, str]) -> tuple[list[Finding], Mapping[str, str]]:
    """The findings, and the records that can be relied on."""
    file = shown_path(project.path / INDEX_PATH)
    found = project.read_path(INDEX_PATH)
    if is_same(found, render_index(digests)):
        return [], digests
    if found is None:
        return [STALE_INDEX.finding("The index is missing.", file=file)], {}
    if (indexed := parse_index(found, file)) is None:
        return [STALE_INDEX.finding("The index is damaged: it is not as `generate` writes it.", file=file)], {}
    return [STALE_INDEX.finding(message, file=file) for message in _record_faults(indexed, digests)], indexed


def _record_faults(indexed: Mapping[str, str], digests: Mapping[str, str]) -> Iterator[str]:
    faults = {
        "The index lacks": [path for path in digests if path not in indexed],
        "The index has another digest for": [p for p in digests if indexed.get(p, digests[p]) != digests[p]],
        "The index lists what is not generated now:": [path for path in indexed if path not in digests],
    }
    for start, paths in faults.items():
        if paths:
            more = f" and {len(paths) - _LISTED_PATHS:,} more" if len(paths) > _LISTED_PATHS else ""
            yield f"{start} {', '.join(paths[:_LISTED_PATHS])}{more}."


def _leftover(path: Path) -> Finding:
    message = "The file is marked as generated, but nothing generates it now."
    return LEFTOVER_FILE.finding(message, file=shown_path(path), tool=_tool_of(path.name))


def _tool_of(file_name: str) -> str | None:
    behind = schema_behind(file_name)
    return behind[0] if behind else None
