"""Where the files on disk disagree with one another, whatever their source says now."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from wirepact.artifacts.differences import Difference, json_differences, typescript_differences
from wirepact.artifacts.folders import Folder
from wirepact.artifacts.index import is_same
from wirepact.artifacts.layout import TYPESCRIPT_FILE, catalog_problems, schema_document, schema_files
from wirepact.artifacts.locking import locked_root
from wirepact.artifacts.ownership import catalog_folder
from wirepact.catalog import CATALOG_FILE, Catalog, catalog_of_document
from wirepact.errors import WirepactError
from wirepact.findings import Finding
from wirepact.jsontext import parse_json
from wirepact.ruledoc import RuleDoc
from wirepact.schema.bounds import bounds_breach
from wirepact.text import shown_path

CROSS_CHECK = RuleDoc(
    id="cross-check",
    summary="A schema file, or `contracts.ts`, disagrees with the `tools.json` beside it.",
    why="The server advertises `tools.json`, so whoever reads the other file is told of another contract.",
    fix="Run `wirepact generate`, and commit all that it writes.",
    severity="violation",
)


def cross_check(root: Path, files: Mapping[str, bytes], render_typescript: Callable[[Catalog], str]) -> list[Finding]:
    """The schema files and `contracts.ts` against the catalog on disk, and any of those schemas out of bounds.

    A file that is missing or cannot be parsed is passed over: `drift` reports it.
    """
    with locked_root(root) as project:
        folder = project.find(catalog_folder(files))
        if folder is None or (catalog := _catalog_in(folder)) is None:
            return []
        problems = list(catalog_problems(catalog))
        findings = [replace(problem.finding, file=catalog.origin) for problem in problems]
        unusable = {problem.position for problem in problems}
        for position, tool in enumerate(catalog.tools):
            if position not in unusable:
                findings += _schema_findings(folder, tool)
        if not problems:
            findings += _typescript_findings(folder, render_typescript(catalog).encode())
    return findings


def _catalog_in(folder: Folder) -> Catalog | None:
    origin = shown_path(folder.path / CATALOG_FILE)
    with suppress(WirepactError):
        return catalog_of_document(parse_json(folder.read(CATALOG_FILE) or b"", origin), origin)
    return None


def _schema_findings(folder: Folder, tool: dict[str, Any]) -> Iterator[Finding]:
    for name, key in schema_files(tool):
        try:
            found = parse_json(folder.read(name) or b"", name)
        except WirepactError:
            continue
        differences = json_differences(found, schema_document(tool[key]), tool["name"], (key,))
        yield from (_finding(difference, folder.path / name) for difference in differences)
        if differences and (breach := bounds_breach(found)):
            yield Finding(
                rule=breach.rule,
                tool=tool["name"],
                path=(key, *breach.path),
                message=breach.message,
                help=CROSS_CHECK.fix,
                file=shown_path(folder.path / name),
            )


def _typescript_findings(folder: Folder, expected: bytes) -> list[Finding]:
    with suppress(WirepactError):
        found = folder.read(TYPESCRIPT_FILE)
        if found is not None and not is_same(found, expected):
            return [_finding(each, folder.path / TYPESCRIPT_FILE) for each in typescript_differences(found, expected)]
    return []


def _finding(difference: Difference, file: Path) -> Finding:
    return CROSS_CHECK.finding(
        difference.worded(CATALOG_FILE),
        file=shown_path(file),
        line=difference.line,
        tool=difference.tool,
        path=difference.path,
    )
