"""For code scanning: SARIF 2.1.0."""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from wirepact.findings import Finding, Report
from wirepact.printers._wording import in_full, subject
from wirepact.text import path_in_repository

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"violation": "error", "warning": "warning", "info": "note"}


def render(report: Report) -> str:
    """A log with one run."""
    rules = [
        {"id": rule, "help": {"text": f"Run `wirepact explain {rule}`."}}
        for rule in sorted({finding.rule for finding in report.findings})
    ]
    run = {
        "tool": {"driver": {"name": "wirepact", "version": version("wirepact"), "rules": rules}},
        "results": [_result(finding) for finding in report.findings],
        "properties": {"checked": report.checked},
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _result(finding: Finding) -> dict[str, Any]:
    location: dict[str, Any] = {}
    if finding.file:
        # Code scanning shows nothing that lacks a region.
        region = {"startLine": finding.line or 1}
        location["physicalLocation"] = {"artifactLocation": {"uri": _uri(finding.file)}, "region": region}
    if name := subject(finding):
        location["logicalLocations"] = [{"fullyQualifiedName": name}]
    return {
        "ruleId": finding.rule,
        "level": _LEVELS[finding.severity],
        # SARIF reads single braces as placeholders.
        "message": {"text": in_full(finding).replace("{", "{{").replace("}", "}}")},
        "locations": [location] if location else [],
    }


def _uri(file: str) -> str:
    file = path_in_repository(file) or file
    if Path(file).is_absolute():
        return Path(file).as_uri()
    is_address = file.startswith(("http://", "https://"))
    return quote(file, safe=":/[]%" if is_address else "/", errors="backslashreplace")
