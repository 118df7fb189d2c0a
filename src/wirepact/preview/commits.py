"""Noticing a commit or a checkout, after which the changes since the last commit are others."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path


class Commits:
    """Follows git's log of where HEAD has been, so that asking costs no process."""

    def __init__(self, root: Path) -> None:
        # Where it would be after `git init`.
        self._log = root / ".git" / "logs" / "HEAD"
        with suppress(OSError, subprocess.CalledProcessError):
            command = ["git", "rev-parse", "--git-path", "logs/HEAD"]
            found = subprocess.run(command, cwd=root, check=True, capture_output=True).stdout
            self._log = root / os.fsdecode(found.rstrip(b"\r\n"))
        self._seen = self._size()

    def has_moved(self) -> bool:
        """Whether HEAD has moved since this was last asked."""
        before, self._seen = self._seen, self._size()
        return self._seen != before

    def _size(self) -> int:
        try:
            return self._log.stat().st_size
        except OSError:
            return 0
