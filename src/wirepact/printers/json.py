"""For a program: every finding, unfolded."""

import json
from typing import Any

from wirepact.findings import Finding, Report

_KEYS = ("rule", "severity", "tool", "path", "message", "help", "file", "line")


def render(report: Report) -> str:
    """`{"checked": N, "findings": [...]}`, in ASCII, with a line for each finding."""
    findings = ",\n".join(f"  {json.dumps(_fields(finding))}" for finding in report.findings)
    listed = f"[\n{findings}\n]" if findings else "[]"
    return f'{{"checked": {report.checked}, "findings": {listed}}}'


def _fields(finding: Finding) -> dict[str, Any]:
    fields = {key: getattr(finding, key) for key in _KEYS}
    if finding.id is not None:
        fields["id"] = finding.id
    if finding.example is not None:
        fields["example"] = finding.example.value
    return fields
