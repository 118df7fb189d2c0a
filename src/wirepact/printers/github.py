"""For GitHub Actions: workflow commands, which it shows as annotations."""

from wirepact.findings import Finding, Report
from wirepact.printers._wording import in_full, rank, summary
from wirepact.text import path_in_repository, printable

_COMMANDS = {"violation": "error", "warning": "warning", "info": "notice"}


def render(report: Report) -> str:
    """One command for each finding. GitHub shows only the first few, so violations come first."""
    return "\n".join([*map(_command, sorted(report.findings, key=rank)), summary(report)])


def _command(finding: Finding) -> str:
    file = finding.file and (path_in_repository(finding.file) or finding.file)
    properties = {"file": file, "line": finding.line, "title": finding.rule}
    listed = ",".join(f"{name}={_property(str(value))}" for name, value in properties.items() if value)
    return f"::{_COMMANDS[finding.severity]} {listed}::{_data(in_full(finding))}"


def _data(text: str) -> str:
    return "%0A".join(printable(line).replace("%", "%25") for line in text.split("\n"))


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
