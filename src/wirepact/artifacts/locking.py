"""One publication at a time in a project, and no check in the middle of one."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from wirepact.artifacts.folders import Folder, open_root
from wirepact.errors import WirepactError

MAX_WAIT_SECONDS = 60.0


@contextmanager
def locked_root(root: Path) -> Iterator[Folder]:
    """The project's folder, open and locked. The system drops the lock when the process ends, however it ends."""
    with open_root(root) as folder:
        if _lock_handle(folder.handle):
            yield folder
        else:
            with _lock_file(root):
                yield folder


def _lock_handle(handle: int | None) -> bool:
    """Lock the folder itself, which leaves no file behind. False where that cannot be done: Windows, NFS."""
    if handle is None or sys.platform == "win32":
        return False
    import fcntl

    deadline = time.monotonic() + MAX_WAIT_SECONDS
    while time.monotonic() < deadline:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            time.sleep(0.01)
        except OSError:
            return False
        else:
            return True
    raise _busy()


@contextmanager
def _lock_file(root: Path) -> Iterator[None]:
    import tempfile

    from filelock import FileLock, Timeout

    key = sha256(os.fsencode(os.path.normcase(root.resolve()))).hexdigest()[:32]
    lock = FileLock(Path(tempfile.gettempdir(), f"wirepact-{key}.lock"))
    try:
        lock.acquire(timeout=MAX_WAIT_SECONDS)
    except Timeout:
        raise _busy() from None
    try:
        yield
    finally:
        lock.release()


def _busy() -> WirepactError:
    return WirepactError.of(
        "project-busy",
        f"Another process has held the project's lock for {MAX_WAIT_SECONDS:g} seconds.",
        help="Let it finish, or end it, and try again.",
    )
