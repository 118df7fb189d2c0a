"""The error that means "could not run"."""

from dataclasses import replace
from typing import Self

from wirepact.findings import Finding


class WirepactError(Exception):
    """The work could not be done. Carries every problem found, each with its cause and fix."""

    def __init__(self, *findings: Finding) -> None:
        super().__init__(*findings)
        self.findings = findings

    @classmethod
    def of(cls, rule: str, message: str, *, help: str, file: str | None = None, line: int | None = None) -> Self:
        """An error with one problem."""
        return cls(Finding(rule=rule, message=message, help=help, file=file, line=line))

    def placed(self, file: str | None, line: int | None) -> "WirepactError":
        """The same error, with this place on each problem that has none."""
        return WirepactError(*(f if f.file else replace(f, file=file, line=line) for f in self.findings))

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))
