"""Which files are ours to replace, and which to remove. The index is a file like any other: it may be forged."""

import os
import posixpath
from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import Path

from wirepact.artifacts.folders import Folder, Obstacle
from wirepact.artifacts.index import digest
from wirepact.artifacts.layout import is_generated_name, is_marked, is_marked_conflict
from wirepact.catalog import APP_LAYER_FILE, CATALOG_FILE
from wirepact.manifest import MANIFEST_FILE, manifest_in

_NEVER_OURS = frozenset({"", ".", "..", ".git", "node_modules", "site-packages"})
_SIGNS_OF_A_PROJECT = (MANIFEST_FILE, "pyproject.toml", ".git")


def folder_of(path: str) -> str:
    """All but the last part of a path from the project's root."""
    return path.rpartition("/")[0]


def name_of(path: str) -> str:
    """The last part of a path from the project's root."""
    return path.rpartition("/")[2]


def catalog_folder(files: Iterable[str]) -> str:
    """The folder of `tools.json`, the schema files and `contracts.ts`."""
    return next(folder_of(path) for path in files if name_of(path) == CATALOG_FILE)


def refuse_nested_project(root: Path, folder: str) -> None:
    """Another project's generated files are marked too, and must not be taken for ours."""
    for step in _steps(root, folder):
        if manifest_in(step):
            raise Obstacle(
                step,
                "Generated files would go into this folder, which is another wirepact project.",
                "Run wirepact there, or generate into a folder of this project.",
            )


def may_replace(path: str, content: bytes, indexed: Container[str]) -> bool:
    """Whether the file at a generated path is ours."""
    return path in indexed or is_marked(name_of(path), content) or is_marked_conflict(content)


def former_catalog_folder(indexed: Iterable[str], current: str) -> str:
    """Where the index says that the catalog was. A true index names one such folder, so two are not believed."""
    match [path for path in indexed if name_of(path) == CATALOG_FILE]:
        case [path] if _is_plain(path):
            return folder_of(path)
    return current


def is_in_namespace(path: str, catalog_folder: str) -> bool:
    """Whether the path could have been generated while the catalog was in that folder."""
    name = name_of(path)
    if name == APP_LAYER_FILE:
        return _is_plain(path)
    return is_generated_name(name) and path == posixpath.join(catalog_folder, name)


def is_in_nested_project(root: Path, folder: str, current_folders: Iterable[str]) -> bool:
    """Whether the folder is in a project or repository, below the root, that nothing is generated into now."""
    ours = {step for current in current_folders for step in _steps(root, current)}
    steps = (step for step in _steps(root, folder) if step not in ours)
    return any(os.path.lexists(step / sign) for step in steps for sign in _SIGNS_OF_A_PROJECT)


def reason_to_keep(name: str, content: bytes, recorded_digest: str) -> str | None:
    """Why an obsolete file in the namespace is not ours to remove."""
    if digest(content) != recorded_digest:
        return "It was modified after it was generated."
    return None if is_marked(name, content) else "It has no generated marker."


def leftovers(project: Folder, files: Mapping[str, bytes], indexed: Container[str]) -> Iterator[str]:
    """The paths of marked files beside the catalog that are neither generated now nor indexed."""
    current = catalog_folder(files)
    if (folder := project.find(current)) is None:
        return
    prefix = posixpath.join(current, "")
    for name in folder.names():
        path = prefix + name
        if path not in files and path not in indexed and is_generated_name(name):
            try:
                content = folder.read(name)
            except Obstacle:
                continue
            if content and is_marked(name, content):
                yield path


def _is_plain(path: str) -> bool:
    """Whether the path stays in the project on every system, and out of what other tools own."""
    return _NEVER_OURS.isdisjoint(path.lower().split("/")) and not any(char in path for char in "\\:\0")


def _steps(root: Path, folder: str) -> list[Path]:
    parts = folder.split("/") if folder else []
    return [root.joinpath(*parts[:depth]) for depth in range(1, len(parts) + 1)]
