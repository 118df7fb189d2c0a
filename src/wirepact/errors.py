"""The error that means "could not run"."""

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

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))
