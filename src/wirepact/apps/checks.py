"""What is wrong with a manifest's Apps."""

import re
from collections.abc import Iterator
from pathlib import Path

from wirepact.findings import Finding, Severity
from wirepact.manifest import AppEntry, Manifest
from wirepact.text import KeyPath, nearest

# Hosts paste these into a Content-Security-Policy, where a space or a semicolon would start something else.
_ORIGIN = re.compile(r"(https?|wss?)://(\*\.)?([A-Za-z0-9.-]+|\[[0-9A-Fa-f:]+\])(:(\d+|\*))?(/[\w./%~-]*)?", re.ASCII)


def app_findings(manifest: Manifest) -> list[Finding]:
    """Tools that name no App, Apps that no tool shows, and Apps that cannot be built or served as declared."""
    findings = list(_tool_findings(manifest))
    shown = {tool.ui for tool in manifest.tools}
    for index, app in enumerate(manifest.apps):
        if app.id not in shown:
            message, fix = f"No tool uses the App {app.id!r}.", f'Set ui = "{app.id}" on a tool, or remove the App.'
            findings.append(_finding(manifest, ("apps", index, "id"), "unused-app", message, fix, "warning"))
        if problem := folder_problem(manifest, app):
            findings.append(_finding(manifest, ("apps", index, "dir"), "app-folder", *problem))
        findings += _origin_findings(manifest, index, app)
    return findings


def app_folder(manifest: Manifest, app: AppEntry) -> Path:
    """Where the App's source is."""
    return (manifest.root / app.dir).resolve()


def folder_problem(manifest: Manifest, app: AppEntry) -> tuple[str, str] | None:
    """Why the App's folder will not do, and the fix."""
    folder = app_folder(manifest, app)
    if not folder.is_relative_to(manifest.root.resolve()):
        return f"The folder {app.dir!r} lies outside the project.", "Move the App below the manifest's folder."
    if not (folder / "index.html").is_file():
        return (
            f"There is no index.html in {app.dir!r}.",
            "Name the App's folder, from the project's root. `wirepact new --template app` writes one to copy.",
        )
    first = next(other for other in manifest.apps if app_folder(manifest, other) == folder)
    if first.id != app.id:
        return f"The Apps {first.id!r} and {app.id!r} share a folder.", "Give each its own, or make them one App."
    return None


def _tool_findings(manifest: Manifest) -> Iterator[Finding]:
    ids = [app.id for app in manifest.apps]
    for index, tool in enumerate(manifest.tools):
        if tool.ui is not None and tool.ui not in ids:
            near = nearest(tool.ui, ids)
            fix = f"Did you mean {near!r}?" if near else "Declare it under [[apps]], with an `id` and a `dir`."
            yield _finding(manifest, ("tools", index, "ui"), "unknown-app", f"There is no App {tool.ui!r}.", fix)
        elif not ids and tool.visibility and "model" not in tool.visibility:
            message, fix = "Only an App may call the tool, and there is none.", "Remove `visibility`, or add an App."
            yield _finding(manifest, ("tools", index, "visibility"), "unreachable-tool", message, fix, "warning")


def _origin_findings(manifest: Manifest, index: int, app: AppEntry) -> Iterator[Finding]:
    for key, origins in app.csp.items():
        for origin in origins:
            if not _ORIGIN.fullmatch(origin):
                fix = "Write one origin to a string, with its scheme: https://api.example.com or https://*.example.com."
                yield _finding(manifest, ("apps", index, "csp", key), "app-csp", f"{origin!r} is not an origin.", fix)


def _finding(
    manifest: Manifest, keys: KeyPath, rule: str, message: str, fix: str, severity: Severity = "violation"
) -> Finding:
    tool = manifest.tools[int(keys[1])].name if keys[0] == "tools" else None
    line = manifest.line_of(*keys)
    return Finding(rule=rule, severity=severity, tool=tool, message=message, help=fix, file=manifest.file, line=line)
