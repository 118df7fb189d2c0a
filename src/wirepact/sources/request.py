"""What to read and how: the one argument of every kind of source."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from wirepact.errors import WirepactError

DEFAULT_TIMEOUT = 30.0
MAX_BYTES = 64 * 2**20
MAX_BYTES_TEXT = "64 MiB"

Source = str | Sequence[str]
"""As the user wrote it. A sequence is a command."""


@dataclass(frozen=True, slots=True)
class Request:
    """A source, and what is needed to reach it."""

    source: Source
    root: Path = Path()
    """Where relative paths, imports and commands start."""
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    env: Mapping[str, str] = field(default_factory=dict, repr=False)
    timeout: float = DEFAULT_TIMEOUT

    @property
    def text(self) -> str:
        """The source, or nothing when it is a command."""
        return self.source if isinstance(self.source, str) else ""


def unreadable(message: str, fix: str, *, file: str | None = None) -> WirepactError:
    """The error for a source that gave no catalog."""
    return WirepactError.of("unreadable-source", message, help=fix, file=file)
