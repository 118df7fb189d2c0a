"""Making the files on disk equal the generated ones, and losing none of the user's."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from wirepact.artifacts import ownership
from wirepact.artifacts.folders import Folder, Obstacle
from wirepact.artifacts.index import INDEX_PATH, digests_of, is_same, parse_index, render_index
from wirepact.artifacts.locking import locked_root
from wirepact.artifacts.ownership import folder_of, name_of
from wirepact.errors import WirepactError
from wirepact.findings import Finding
from wirepact.text import shown_path

_STAGED_NAME = ".wirepact-{}.tmp"
_STAGED = re.compile(r"\.wirepact-\d+\.tmp")


@dataclass(frozen=True, slots=True)
class Kept:
    """A file that is no longer generated, and was left where it is."""

    path: str
    reason: str


@dataclass(frozen=True, slots=True)
class Publication:
    """What a publication did. Paths are from the project's root, and the index counts as a file."""

    written: Sequence[str]
    removed: Sequence[str]
    kept: Sequence[Kept]
    unchanged: int


def publish(root: Path, files: Mapping[str, bytes]) -> Publication:
    """Write the files that differ, remove the obsolete ones that are ours, and record it all in the index."""
    with locked_root(root) as project:
        return _Publisher(project, files).run()


class _Publisher:
    def __init__(self, project: Folder, files: Mapping[str, bytes]) -> None:
        self._project = project
        self._files = files
        self._folders = sorted(set(map(folder_of, [*files, INDEX_PATH])))
        self._found_index = project.read_path(INDEX_PATH)
        self._indexed = parse_index(self._found_index or b"", shown_path(project.path / INDEX_PATH)) or {}
        self._obsolete = [path for path in self._indexed if path not in files]
        self._removed: list[str] = []
        self._kept: list[Kept] = []

    def run(self) -> Publication:
        for folder in self._folders:
            self._project.find(folder)
            ownership.refuse_nested_project(self._project.path, folder)
        writes = self._changed_files()
        if not is_same(self._found_index, index := render_index(digests_of(self._files))):
            writes[INDEX_PATH] = index

        folders = {folder: self._project.make(folder) for folder in self._folders}
        _sweep(folders.values())
        try:
            self._commit(writes, folders)
        except BaseException:
            with suppress(Obstacle):
                _sweep(folders.values())
            raise

        unindexed = ownership.leftovers(self._project, self._files, self._indexed)
        self._kept += (Kept(path, "The index does not list it.") for path in unindexed)
        return Publication(list(writes), self._removed, self._kept, len(self._files) + 1 - len(writes))

    def _changed_files(self) -> dict[str, bytes]:
        """Raises with every path at which something of the user's stands."""
        # Where names ignore case, removing `Greet_input...` also removes what was read as `greet_input...`.
        removed_too = set(map(_folded, self._obsolete))
        changed = {}
        refusals: list[Finding] = []
        for path, expected in self._files.items():
            try:
                found = self._project.read_path(path)
                if is_same(found, expected) and _folded(path) not in removed_too:
                    continue
                if found is not None and not ownership.may_replace(path, found, self._indexed):
                    raise Obstacle(
                        self._project.path / path,
                        "A generated file belongs here, but this one is yours: it is neither indexed nor marked.",
                        "Move it or delete it, then run `wirepact generate`. Nothing was changed.",
                    )
                changed[path] = expected
            except Obstacle as obstacle:
                refusals += obstacle.findings
        if refusals:
            raise WirepactError(*refusals)
        return changed

    def _commit(self, writes: Mapping[str, bytes], folders: Mapping[str, Folder]) -> None:
        # All is staged first, so that a full disk changes nothing. The index comes last, so that the next run
        # can still remove, on its word, whatever a kill leaves.
        for number, (path, content) in enumerate(writes.items()):
            folders[folder_of(path)].create(_STAGED_NAME.format(number), content, meant_as=name_of(path))
        self._remove_obsolete()
        for number, path in enumerate(writes):
            folders[folder_of(path)].rename(_STAGED_NAME.format(number), name_of(path))

    def _remove_obsolete(self) -> None:
        former = ownership.former_catalog_folder(self._indexed, ownership.catalog_folder(self._files))
        by_folder: dict[str, list[str]] = {}
        for path in self._obsolete:
            if ownership.is_in_namespace(path, former):
                by_folder.setdefault(folder_of(path), []).append(path)
            else:
                self._kept.append(Kept(path, "It is not a path that wirepact generates here."))
        for folder, paths in by_folder.items():
            self._remove_from(folder, paths)

    def _remove_from(self, relative: str, paths: list[str]) -> None:
        try:
            folder = self._project.find(relative)
        except Obstacle as obstacle:
            self._kept += (Kept(path, f"{obstacle.findings[0].file}: {obstacle.cause}") for path in paths)
            return
        if folder is None:
            return
        if ownership.is_in_nested_project(self._project.path, relative, self._folders):
            self._kept += (Kept(path, "It is in a nested project.") for path in paths)
            return
        if _folded(relative) not in map(_folded, self._folders):
            _sweep([folder])
        for path in paths:
            self._remove_if_ours(folder, path)

    def _remove_if_ours(self, folder: Folder, path: str) -> None:
        name = name_of(path)
        try:
            content = folder.read(name)
        except Obstacle as obstacle:
            self._kept.append(Kept(path, obstacle.cause))
            return
        if content is None:
            return
        if reason := ownership.reason_to_keep(name, content, self._indexed[path]):
            self._kept.append(Kept(path, reason))
        else:
            folder.remove(name)
            self._removed.append(path)


def _sweep(folders: Iterable[Folder]) -> None:
    """Remove staged files. Under the lock, they can only be those of a run that did not finish."""
    for folder in folders:
        for name in filter(_STAGED.fullmatch, folder.names()):
            folder.remove(name)


def _folded(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold()
