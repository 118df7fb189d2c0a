"""What is wrong with a manifest's Apps."""

import re
from collections.abc import Iterator
from pathlib import Path

from wirepact.findings import Finding
from wirepact.manifest import AppEntry, Manifest
from wirepact.ruledoc import RuleDoc
from wirepact.text import nearest

UNKNOWN_APP = RuleDoc(
    id="unknown-app",
    summary="A tool's `ui` names no App.",
    why="Hosts would show the tool's result as text alone.",
    fix="Declare the App under [[apps]], with an `id` and a `dir`.",
)
UNUSED_APP = RuleDoc(
    id="unused-app",
    severity="warning",
    summary="No tool uses the App.",
    why="A host opens an App only to show a tool's result, so this one is built and shipped for nothing.",
    fix="Set `ui` to its id on a tool, or remove the App.",
)
UNREACHABLE_TOOL = RuleDoc(
    id="unreachable-tool",
    severity="warning",
    summary="Only an App may call the tool, and the project has none.",
    why="Hosts hide the tool from the model, so nothing can call it.",
    fix="Remove `visibility`, or add an App.",
)
APP_FOLDER = RuleDoc(
    id="app-folder",
    summary="An App's `dir` is not a folder of its own, inside the project, with an index.html.",
    why="The App's typed layer is generated there, and its bundle is made from that page.",
    fix="Name the App's own folder, from the project's root. `wirepact new --template app` writes one to copy.",
)
APP_CSP = RuleDoc(
    id="app-csp",
    summary="An entry of an App's `csp` is not an origin.",
    why="Hosts put these in a Content-Security-Policy, where anything else is dropped or opens more than was meant.",
    fix="Write one origin to a string, with its scheme: `https://api.example.com` or `https://*.example.com`.",
)

_ORIGIN = re.compile(r"(https?|wss?)://(\*\.)?([A-Za-z0-9.-]+|\[[0-9A-Fa-f:]+\])(:(\d+|\*))?(/[\w./%~-]*)?", re.ASCII)


def app_findings(manifest: Manifest) -> list[Finding]:
    """Tools that name no App, Apps that no tool shows, and Apps that cannot be built or served as declared."""
    return [*_tool_findings(manifest), *(found for app in manifest.apps for found in _findings_of(manifest, app))]


def app_folder(manifest: Manifest, app: AppEntry) -> Path:
    """Where the App's source is."""
    return (manifest.root / app.dir).resolve()


def folder_finding(manifest: Manifest, app: AppEntry) -> Finding | None:
    """Why the App's folder will not do."""
    folder = app_folder(manifest, app)
    first = next(other for other in manifest.apps if app_folder(manifest, other) == folder)
    if not folder.is_relative_to(manifest.root.resolve()):
        message = f"The folder {app.dir!r} lies outside the project."
    elif not (folder / "index.html").is_file():
        message = f"There is no index.html in {app.dir!r}."
    elif first.id != app.id:
        message = f"The Apps {first.id!r} and {app.id!r} share a folder."
    else:
        return None
    line = manifest.line_of("apps", manifest.apps.index(app), "dir")
    return APP_FOLDER.finding(message, file=manifest.file, line=line)


def _tool_findings(manifest: Manifest) -> Iterator[Finding]:
    ids = [app.id for app in manifest.apps]
    for index, tool in enumerate(manifest.tools):
        if tool.ui is not None and tool.ui not in ids:
            near = nearest(tool.ui, ids)
            yield UNKNOWN_APP.finding(
                f"There is no App {tool.ui!r}.",
                help=f"Did you mean {near!r}?" if near else UNKNOWN_APP.fix,
                tool=tool.name,
                file=manifest.file,
                line=manifest.line_of("tools", index, "ui"),
            )
        elif not ids and tool.visibility and "model" not in tool.visibility:
            line = manifest.line_of("tools", index, "visibility")
            yield UNREACHABLE_TOOL.finding(tool=tool.name, file=manifest.file, line=line)


def _findings_of(manifest: Manifest, app: AppEntry) -> Iterator[Finding]:
    keys = ("apps", manifest.apps.index(app))
    if not any(tool.ui == app.id for tool in manifest.tools):
        line = manifest.line_of(*keys, "id")
        yield UNUSED_APP.finding(f"No tool uses the App {app.id!r}.", file=manifest.file, line=line)
    if finding := folder_finding(manifest, app):
        yield finding
    for key, origins in app.csp.items():
        for origin in origins:
            if not _ORIGIN.fullmatch(origin):
                line = manifest.line_of(*keys, "csp", key)
                yield APP_CSP.finding(f"{origin!r} is not an origin.", file=manifest.file, line=line)
