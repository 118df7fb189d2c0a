"""The version bump that a set of changes calls for."""

import re
from collections.abc import Sequence

from wirepact.findings import Finding

_COSMETIC = frozenset({"description-changed", "unreadable-tool"})
_REASONS = {
    "major": "some changes may break clients",
    "minor": "the contract changed, and nothing breaks",
    "patch": "only descriptions changed",
}


def suggested_bump(findings: Sequence[Finding], old_version: str | None) -> str | None:
    """A sentence that names the bump, and the next version where the old one is known. None for no change."""
    if all(finding.rule == "unreadable-tool" for finding in findings):
        return None
    if any(finding.severity == "violation" for finding in findings):
        bump = "major"
    else:
        bump = "patch" if all(finding.rule in _COSMETIC for finding in findings) else "minor"
    numbers = re.fullmatch(r"(\d{1,9})\.(\d{1,9})\.(\d{1,9})", old_version or "", re.ASCII)
    advice = f"Suggested version bump: {bump}, as {_REASONS[bump]}."
    if not numbers:
        return advice
    step = f"{old_version} to {_bumped(bump, *map(int, numbers.groups()))}"
    if int(numbers[1]) == 0 and bump != "patch":
        return f"{advice} Before 1.0, that raises the {'second' if bump == 'major' else 'third'} number: {step}."
    return f"{advice} That is {step}."


def _bumped(bump: str, major: int, minor: int, patch: int) -> str:
    # Before 1.0, the second number is the one that marks a break.
    if major == 0:
        return f"0.{minor + 1}.0" if bump == "major" else f"0.{minor}.{patch + 1}"
    steps = {"major": (major + 1, 0, 0), "minor": (major, minor + 1, 0), "patch": (major, minor, patch + 1)}
    return ".".join(map(str, steps[bump]))
