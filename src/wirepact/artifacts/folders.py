"""Folders of the project, held open, so that a link put in a folder's place cannot redirect what is done in it."""

import os
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from wirepact.errors import WirepactError
from wirepact.text import shown_path

HAS_HANDLES = {os.open, os.mkdir, os.rename, os.stat, os.unlink} <= os.supports_dir_fd
"""False on Windows. There, links are looked for before each step, which leaves a moment between look and step."""

MAX_FILE_BYTES = 128 * 1024 * 1024

_NO_FOLLOW = getattr(os, "O_NOFOLLOW", 0)
_BINARY = getattr(os, "O_BINARY", 0)
# Opening a named pipe would otherwise wait for a writer.
_NO_WAIT = getattr(os, "O_NONBLOCK", 0)
_NAME_SURROGATE = 0x20000000
"""The bit that sets junctions and symlinks apart from Windows' other reparse points, such as cloud files."""


class Obstacle(WirepactError):
    """Something at a path that stops it from being read or written."""

    def __init__(self, path: Path, cause: str, fix: str) -> None:
        super().__init__(*WirepactError.of("blocked-path", cause, help=fix, file=shown_path(path)).findings)
        self.cause = cause


class Folder:
    """One folder at or below the project's root. Every failure is an Obstacle."""

    def __init__(self, root: Path, parts: tuple[str, ...], handle: int | None, closer: ExitStack) -> None:
        self.path = root.joinpath(*parts)
        self.handle = handle
        self._root = root
        self._parts = parts
        self._closer = closer
        self._children: dict[str, Folder] = {}

    def find(self, relative: str) -> "Folder | None":
        """The folder at a relative path, if there is one."""
        folder: Folder | None = self
        for name in filter(None, relative.split("/")):
            folder = folder and folder._child(name)
        return folder

    def make(self, relative: str) -> "Folder":
        """The folder at a relative path, made if it is missing."""
        folder = self
        for name in filter(None, relative.split("/")):
            if (child := folder._child(name)) is None:
                with folder._doing("make the folder", name), suppress(FileExistsError):
                    os.mkdir(folder._at(name), dir_fd=folder.handle)
                child = folder._child(name)
            if child is None:
                raise Obstacle(folder.path / name, "The folder was removed meanwhile.", "Try again.")
            folder = child
        return folder

    def read_path(self, relative: str) -> bytes | None:
        """The content of the file at a relative path, if there is one."""
        parent, _, name = relative.rpartition("/")
        folder = self.find(parent)
        return folder.read(name) if folder else None

    def names(self) -> list[str]:
        """What the folder holds, in order."""
        with (
            self._doing("list the folder", ""),
            os.scandir(self._at("") if self.handle is None else self.handle) as entries,
        ):
            return sorted(entry.name for entry in entries)

    def read(self, name: str) -> bytes | None:
        """A regular file's content, or None when there is no such file."""
        with self._doing("read the file", name), suppress(FileNotFoundError):
            if self.handle is None:
                self._refuse_link(name)
            descriptor = os.open(self._at(name), os.O_RDONLY | _NO_FOLLOW | _NO_WAIT | _BINARY, dir_fd=self.handle)
            try:
                return _content(descriptor, self.path, name)
            finally:
                os.close(descriptor)
        return None

    def create(self, name: str, content: bytes, *, meant_as: str) -> None:
        """Write a file that does not exist yet. An error names the file that it is meant to become."""
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | _BINARY
        with (
            self._doing("write the file", meant_as),
            os.fdopen(os.open(self._at(name), flags, 0o666, dir_fd=self.handle), "wb") as file,
        ):
            file.write(content)

    def rename(self, old: str, new: str) -> None:
        """Put one file in another's place, atomically."""
        with self._doing("replace the file", new):
            os.replace(self._at(old), self._at(new), src_dir_fd=self.handle, dst_dir_fd=self.handle)

    def remove(self, name: str) -> None:
        """Remove a file, if it is still there."""
        with self._doing("remove the file", name), suppress(FileNotFoundError):
            os.unlink(self._at(name), dir_fd=self.handle)

    def _child(self, name: str) -> "Folder | None":
        if name in self._children:
            return self._children[name]
        with self._doing("open the folder", name), suppress(FileNotFoundError):
            handle = None
            if self.handle is None:
                self._refuse_link(name)
            else:
                handle = os.open(name, os.O_RDONLY | os.O_DIRECTORY | _NO_FOLLOW, dir_fd=self.handle)
                self._closer.callback(os.close, handle)
            self._children[name] = Folder(self._root, (*self._parts, name), handle, self._closer)
        return self._children.get(name)

    def _at(self, name: str) -> str:
        """What to call a file in a system call that is also given the handle."""
        if self.handle is not None:
            return name
        for depth in range(1, len(self._parts) + 1):
            _refuse_link(self._root.joinpath(*self._parts[:depth]), None)
        return str(self.path / name)

    def _refuse_link(self, name: str) -> None:
        _refuse_link(self.path / name, self.handle)

    @contextmanager
    def _doing(self, action: str, name: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            with suppress(OSError):
                self._refuse_link(name)
            raise _failure(action, self.path / name, error) from None
        except ValueError:
            raise Obstacle(self.path / name, "This system cannot take the name.", "Choose another.") from None


@contextmanager
def open_root(root: Path) -> Iterator[Folder]:
    """The project's own folder. It and all that are found from it stay open to the end of the block."""
    with ExitStack() as closer:
        handle = None
        if HAS_HANDLES:
            try:
                handle = os.open(root, os.O_RDONLY | os.O_DIRECTORY)
            except OSError as error:
                raise _failure("open the folder", root, error) from None
            closer.callback(os.close, handle)
        yield Folder(root, (), handle, closer)


def _content(descriptor: int, folder: Path, name: str) -> bytes:
    status = os.fstat(descriptor)
    if not stat.S_ISREG(status.st_mode):
        raise Obstacle(folder / name, "It is not a regular file.", "Move it away.")
    if status.st_size > MAX_FILE_BYTES:
        cause = f"The file takes {status.st_size:,} bytes; the limit is {MAX_FILE_BYTES:,}."
        raise Obstacle(folder / name, cause, "Move it away.")
    with open(descriptor, "rb", buffering=0, closefd=False) as file:
        return file.readall()


def _refuse_link(path: Path, parent_handle: int | None) -> None:
    status = os.stat(path if parent_handle is None else path.name, dir_fd=parent_handle, follow_symlinks=False)
    if stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) & _NAME_SURROGATE:
        raise Obstacle(
            path, "It is a link, and wirepact follows none: it could lead out of the project.", "Replace the link."
        )


def _failure(action: str, path: Path, error: OSError) -> Obstacle:
    if isinstance(error, PermissionError):
        fix = "Check the permissions of the file and its folder."
    elif isinstance(error, NotADirectoryError | IsADirectoryError):
        fix = "Move what is in the way."
    else:
        fix = "Mend that, then run `wirepact generate`."
    return Obstacle(path, f"Cannot {action}: {error.strerror}.", fix)
