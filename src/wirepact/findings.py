"""What every check returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from wirepact.text import KeyPath, format_path, printable

Severity = Literal["violation", "warning", "info"]


@dataclass(frozen=True, slots=True)
class Example:
    """A JSON value that shows a break. Boxed, because `null` is an example too."""

    value: Any


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """One thing that a check found: what, where, and how to mend it."""

    rule: str
    severity: Severity = "violation"
    tool: str | None = None
    path: KeyPath | None = None
    """Keys from the root of the tool definition."""
    message: str
    help: str | None = None
    file: str | None = None
    line: int | None = None
    id: str | None = None
    """Set by `diff`: the stable name by which a break is accepted."""
    example: Example | None = None

    @property
    def place(self) -> str | None:
        """`file:line`, or as much of it as is known."""
        return f"{self.file}:{self.line}" if self.file and self.line else self.file

    def __str__(self) -> str:
        parts = (self.place, self.tool, format_path(self.path or ()), self.message)
        fix = f" Fix: {self.help}" if self.help else ""
        return printable(f"{': '.join(part for part in parts if part)} [{self.rule}]{fix}")


@dataclass(frozen=True, slots=True)
class Report:
    """The outcome of a gate: how many tools it checked and what it found."""

    checked: int
    findings: Sequence[Finding]

    def passes(self, *, strict: bool = False) -> bool:
        """Whether there is no violation and, when strict, no warning."""
        failing = ("violation", "warning") if strict else ("violation",)
        return not any(finding.severity in failing for finding in self.findings)
