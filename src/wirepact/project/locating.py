"""The line to edit for a finding about a tool: in Python where a type is to blame, or else in the manifest."""

from collections.abc import Iterable
from dataclasses import replace

from wirepact.catalog import Derived
from wirepact.findings import Finding
from wirepact.manifest import Manifest

_MANIFEST_KEYS = {"inputSchema": "input", "outputSchema": "output", "_meta": "meta"}


def located(findings: Iterable[Finding], manifest: Manifest, derived: Derived) -> list[Finding]:
    """The findings about a project's catalog, each with its file and line."""
    positions = {tool.name: position for position, tool in enumerate(manifest.tools)}

    def place(finding: Finding) -> tuple[str, int | None]:
        path = finding.path or ()
        if manifest.source is not None:
            return manifest.file, manifest.line_of("source")
        if finding.tool not in positions:
            return manifest.file, manifest.line_of("contracts")
        if in_python := derived.locate(finding.tool, path):
            return in_python
        keys = [_MANIFEST_KEYS.get(str(key), key) for key in path[:1]]
        return manifest.file, manifest.line_of("tools", positions[finding.tool], *keys)

    def moved(finding: Finding) -> Finding:
        file, line = place(finding)
        return replace(finding, file=file, line=line)

    return [moved(finding) for finding in findings]
