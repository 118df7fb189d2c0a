"""Which of a project's source files were saved.

Events only say where to look. A file has changed when its content has, so it does not matter how an editor saves.
"""

import hashlib
import os
from collections.abc import AsyncGenerator, AsyncIterator, Iterable
from contextlib import aclosing, suppress
from importlib.util import cache_from_source
from pathlib import Path

from watchfiles import awatch

from wirepact.apps.bundles import is_source
from wirepact.apps.checks import app_folder
from wirepact.catalog import MARKER
from wirepact.errors import WirepactError
from wirepact.fixtures import FIXTURES_FOLDER
from wirepact.manifest import MANIFEST_FILE, AppEntry, Manifest

DEBOUNCE_MILLISECONDS = 30
"""The quiet that ends a burst of events. It takes one such wait to see the burst, and one to see its end."""

MANIFESTS = (MANIFEST_FILE, "pyproject.toml")

_RULE = "cannot-watch"
_LONGEST_BURST_MILLISECONDS = 500
_TICK_MILLISECONDS = 1000
# Code alone: a database or a log that a tool writes must not restart the server, whatever it is called.
_OTHER_CODE = frozenset(
    {".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".go", ".rs", ".rb", ".php", ".java", ".kt", ".cs"}
    | {".swift", ".ex", ".exs", ".sh"}
)
_SKIPPED_FOLDERS = ("node_modules", "__pycache__", "site-packages")
_NOT_SOURCE_MARKS = frozenset({"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"})


class Sources:
    """The files that a project is made from, and what each held when it was last seen."""

    def __init__(self, manifest: Manifest) -> None:
        self._root = manifest.root
        self._digests: dict[Path, bytes] = {}
        self._folders: set[Path] = set()
        self.follow(manifest)

    def follow(self, manifest: Manifest) -> None:
        """Take the manifest's word on what is source. The files that this adds are not changes."""
        self._is_adopted = manifest.source is not None
        self._apps = {app_folder(manifest, app): app for app in manifest.apps}
        words = [manifest.source] if isinstance(manifest.source, str) else manifest.source or []
        named = (self._root / word for word in (*MANIFESTS, ".env", *_programs_in(words)))
        self._named = {Path(os.path.normpath(path)) for path in named}
        self._changed_among(self._walk() - self._digests.keys())

    def app_of(self, path: Path) -> AppEntry | None:
        """The App whose source this file is."""
        homes = (home for home in self._apps if path.is_relative_to(home) and is_source(path.relative_to(home)))
        return next((self._apps[home] for home in homes), None)

    def is_fixture(self, path: Path) -> bool:
        return path.is_relative_to(self._root / FIXTURES_FOLDER) and path.suffix.lower() == ".json"

    async def saves(self) -> AsyncIterator[set[Path]]:
        """The files that changed, as they do; and no files, about once a second, when none did."""
        while True:
            try:
                async with aclosing(self._saves_in(set(self._folders))) as saves:
                    async for paths in saves:
                        yield paths
            except FileNotFoundError:
                # A folder went before its watch began.
                yield self._changed_anywhere()
            except UnicodeEncodeError as error:
                message = f"Cannot watch {error.object}: its name does not read as text in this locale."
                raise WirepactError.of(_RULE, message, help="Set PYTHONUTF8=1, or rename the folder.") from None
            except OSError as error:
                fix = "Raise the system's limit on watches, or set WATCHFILES_FORCE_POLLING=1."
                raise WirepactError.of(_RULE, f"Cannot watch the project: {error}", help=fix) from None

    async def _saves_in(self, watched: set[Path]) -> AsyncGenerator[set[Path], None]:
        """Ends when the folders to watch are others."""
        # Folder by folder, since a recursive watch would take in every folder of node_modules and .venv.
        events = awatch(
            *watched,
            watch_filter=None,
            recursive=False,
            step=DEBOUNCE_MILLISECONDS,
            debounce=_LONGEST_BURST_MILLISECONDS,
            rust_timeout=_TICK_MILLISECONDS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        is_first = True
        async with aclosing(events):
            async for burst in events:
                paths = {Path(path) for _, path in burst}
                # A folder that was made again, under its old name, needs a new watch too.
                has_moved = any(path in watched or self._is_new_folder(path) for path in paths)
                # The first look is for what changed before the watch began.
                yield self._changed_anywhere() if is_first or has_moved else self._changed_among(paths)
                if has_moved or watched != self._folders:
                    return
                is_first = False

    def _changed_anywhere(self) -> set[Path]:
        if not self._root.is_dir():
            raise WirepactError.of(_RULE, f"{self._root} is gone.", help="Run `wirepact dev` in the project's folder.")
        return self._changed_among(self._walk() | self._digests.keys())

    def _is_new_folder(self, path: Path) -> bool:
        return not _is_skipped(path.name) and os.path.isdir(path)  # noqa: PTH112 (it never raises)

    def _is_source(self, path: Path) -> bool:
        if path in self._named:
            return True
        if path.name.startswith("."):
            return False
        if self.is_fixture(path) or self.app_of(path):
            return True
        if path.suffix == ".py":
            return not (path.name.startswith("test_") or path.name.endswith("_test.py") or path.name == "conftest.py")
        return self._is_adopted and path.suffix in _OTHER_CODE

    def _walk(self) -> set[Path]:
        self._folders = {path.parent for path in self._named if path.parent.is_dir()}
        files = set(self._named)
        for parent, folders, names in os.walk(self._root):
            if Path(parent) != self._root and _NOT_SOURCE_MARKS.intersection([*names, *folders]):
                folders.clear()
                continue
            folders[:] = [name for name in folders if not _is_skipped(name)]
            self._folders.add(Path(parent))
            files.update(Path(parent, name) for name in names)
        return files

    def _changed_among(self, paths: Iterable[Path]) -> set[Path]:
        changed = set()
        for path in filter(self._is_source, paths):
            digest = self._digest(path)
            if digest != self._digests.pop(path, None):
                changed.add(path)
            if digest:
                self._digests[path] = digest
        return changed

    def _digest(self, path: Path) -> bytes | None:
        """None for a file that is gone, or that wirepact wrote."""
        try:
            content = path.read_bytes() if path.is_file() else None
        except OSError:
            return None
        if content is None or (content.startswith(f"// {MARKER}".encode()) and path not in self._named):
            return None
        return hashlib.sha256(content).digest()


def _is_skipped(folder: str) -> bool:
    return folder.startswith(".") or folder in _SKIPPED_FOLDERS


def _programs_in(words: Iterable[str]) -> list[str]:
    """The file that a source may be, or the program that its command runs. Its arguments may name a database."""
    return [word for word in list(words)[:1] if "://" not in word and not Path(word).is_absolute()]


def forget_bytecode(paths: Iterable[Path]) -> None:
    """Python trusts its cache while a file's size and whole second agree, which two quick saves can leave true."""
    for path in paths:
        if path.suffix == ".py":
            # An adopted server may run another version of Python, which has its own file.
            for folder in {path.parent / "__pycache__", Path(cache_from_source(str(path))).parent}:
                with suppress(OSError):
                    for cached in folder.iterdir():
                        if cached.name.startswith(f"{path.stem}."):
                            cached.unlink()
