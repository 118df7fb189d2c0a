"""The words and the order that every printer shares."""

import json
from collections import Counter

from wirepact.findings import Finding, Report, Severity
from wirepact.text import counted, format_path

LABELS: dict[Severity, str] = {"violation": "violation", "warning": "warning", "info": "note"}
"""Worst first."""

_MAX_LISTED = 12
_RANKS = {severity: rank for rank, severity in enumerate(LABELS)}


def rank(finding: Finding) -> int:
    """A sort key that puts violations first."""
    return _RANKS[finding.severity]


def summary(report: Report) -> str:
    """`Checked 12 tools: 1 violation, 3 warnings.`"""
    counts = Counter(finding.severity for finding in report.findings)
    tally = ", ".join(counted(counts[severity], label) for severity, label in LABELS.items() if counts[severity])
    return f"Checked {counted(report.checked, 'tool')}: {tally or 'no findings'}."


def listed(items: list[str]) -> list[str]:
    """The first few, and a count of the rest."""
    if len(items) <= _MAX_LISTED + 1:
        return items
    return [*items[:_MAX_LISTED], f"{len(items) - _MAX_LISTED:,} more (--format json has all)"]


def details(finding: Finding) -> list[str]:
    """The labelled lines that follow a message."""
    example = finding.example and json.dumps(finding.example.value, ensure_ascii=False)
    labelled = {"example": example, "fix": finding.help, "id": finding.id}
    return [f"{label}: {text}" for label, text in labelled.items() if text]


def subject(finding: Finding) -> str:
    """The tool and the path in it, as far as they apply."""
    return ": ".join(filter(None, (finding.tool, format_path(finding.path or ()))))


def in_full(finding: Finding) -> str:
    """All that a finding says but its rule and file, for formats that carry those apart."""
    return "\n".join([": ".join(filter(None, (subject(finding), finding.message))), *details(finding)])
