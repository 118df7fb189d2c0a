"""What the page shows. page/src/api.ts has the same keys, as `Project`."""

import json
import linecache
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from typing import Any

import anyio

from wirepact.findings import Finding
from wirepact.printers import render_error
from wirepact.text import format_path

GENERATING = "Generating"
STARTING = "Starting the server"

_BEFORE_A_SERVER = (GENERATING, STARTING)
_LOG_LINES = 200
_LINE_CHARACTERS = 2000
# Lets a burst of changes, such as a server's log, go out as one.
_PAUSE_SECONDS = 0.02


class Board:
    """The state of the project. A value is replaced and never changed, so that `is` tells what is new."""

    def __init__(self, name: str, progress: Callable[[str], None], show: Callable[[str], None]) -> None:
        self.progress = progress
        self.show = show
        """Takes a report, which is already safe for a terminal."""
        self._changed = anyio.Event()
        self._is_closed = False
        self._state: dict[str, Any] = {
            "name": name,
            "tools": [],
            "generation": 0,
            "findings": [],
            "changes": [],
            "uncompared": None,
            "errors": {},
            "busy": [],
            "server": None,
            "outdated": False,
            "bundles": 0,
            "fixtures": [],
            "log": [],
        }

    def __getitem__(self, key: str) -> Any:
        return self._state[key]

    def post(self, **changes: Any) -> None:
        """Set some keys, and wake those who wait."""
        self._state |= {key: value for key, value in changes.items() if value != self._state[key]}
        self._changed.set()
        self._changed = anyio.Event()

    def set_errors(self, step: str, findings: Sequence[Finding] = ()) -> None:
        """Show why a step failed, in the page and in the terminal; with no findings, that it no longer does."""
        others = {other: errors for other, errors in self["errors"].items() if other != step}
        errors = others | ({step: shown(findings)} if findings else {})
        self.post(errors=errors, outdated=not errors.keys().isdisjoint(_BEFORE_A_SERVER))
        if findings:
            is_outdated = self["server"] and step in _BEFORE_A_SERVER
            self.progress(f"{step} failed.{' The last good server is still running.' if is_outdated else ''}")
            self.show(render_error(findings))

    def log(self, line: str) -> None:
        """Show a line that the user's code printed, or one about that code."""
        self.progress(f"| {line}")
        self.post(log=[*self["log"][1 - _LOG_LINES :], line[:_LINE_CHARACTERS]])

    def close(self) -> None:
        """End every stream of updates."""
        self._is_closed = True
        self.post()

    async def until(self, condition: Callable[[], object]) -> None:
        """Wait for something that comes true with a post."""
        while not condition():
            await self._changed.wait()

    async def updates(self) -> AsyncIterator[dict[str, Any]]:
        """The whole state, and from then on the keys that have changed."""
        sent: dict[str, Any] = {}
        while not self._is_closed:
            changed = self._changed
            if news := {key: value for key, value in self._state.items() if key not in sent or sent[key] is not value}:
                sent |= news
                yield news
            await changed.wait()
            await anyio.sleep(_PAUSE_SECONDS)


def shown(findings: Iterable[Finding], *, excerpts: bool = True) -> list[dict[str, Any]]:
    """Findings as the page takes them."""
    linecache.clearcache()
    return [
        {
            "rule": finding.rule,
            "severity": finding.severity,
            "tool": finding.tool,
            "path": format_path(finding.path or ()),
            "message": finding.message,
            "help": finding.help,
            "place": finding.place,
            "excerpt": _excerpt(finding) if excerpts else None,
            "id": finding.id,
            "example": finding.example and json.dumps(finding.example.value, ensure_ascii=False),
        }
        for finding in findings
    ]


def _excerpt(finding: Finding) -> str | None:
    line = linecache.getline(finding.file, finding.line) if finding.file and finding.line else ""
    return line.strip()[:_LINE_CHARACTERS] or None
