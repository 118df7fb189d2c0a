"""How Apps appear in the catalog: each one's address and policy, and each tool's `_meta.ui`."""

import hashlib
import json
import re
from dataclasses import replace
from typing import Any

from wirepact.catalog import Catalog
from wirepact.manifest import AppEntry, Manifest, ToolEntry

_CSP_KEYS = {
    "connect_domains": "connectDomains",
    "resource_domains": "resourceDomains",
    "frame_domains": "frameDomains",
    "base_uri_domains": "baseUriDomains",
}
_PERMISSION_KEYS = {"clipboard_write": "clipboardWrite"}


def attach_apps(manifest: Manifest, catalog: Catalog) -> Catalog:
    """The catalog with `_meta.ui` on its tools, and with what a server needs to offer each App."""
    entries = {tool.name: tool for tool in manifest.tools if tool.ui or tool.visibility}
    if not entries and not manifest.apps:
        return catalog
    apps = {app.id: _describe(manifest, app, catalog) for app in manifest.apps}
    tools = [_with_ui(tool, entries[tool["name"]], apps) if tool["name"] in entries else tool for tool in catalog.tools]
    extras = catalog.extras.copy()
    if apps:
        extras["apps"] = apps
    return replace(catalog, tools=tools, extras=extras)


def apps_may_call(tool: ToolEntry) -> bool:
    """Whether hosts let an App call the tool."""
    return tool.visibility is None or "app" in tool.visibility


def _describe(manifest: Manifest, app: AppEntry, catalog: Catalog) -> dict[str, Any]:
    # Empty lists say outright that the App may reach nothing.
    ui: dict[str, Any] = {"csp": {wire: list(app.csp.get(key, ())) for key, wire in _CSP_KEYS.items()}}
    if app.permissions:
        ui["permissions"] = {_PERMISSION_KEYS.get(name, name): {} for name in app.permissions}
    return {"uri": _address(manifest, app, catalog, ui), "ui": ui}


def _address(manifest: Manifest, app: AppEntry, catalog: Catalog, ui: dict[str, Any]) -> str:
    """Hosts cache a bundle by its address, so that covers all that the bundle was compiled against."""
    usable = {tool.name: tool.ui == app.id for tool in manifest.tools if tool.ui == app.id or apps_may_call(tool)}
    contracts = {
        tool["name"]: [usable[tool["name"]], tool.get("inputSchema"), tool.get("outputSchema")]
        for tool in catalog.tools
        if tool["name"] in usable
    }
    # With the version in it, a release that changes only the App's own code reaches hosts too.
    digest = hashlib.sha256(json.dumps([contracts, ui, manifest.version], sort_keys=True).encode()).hexdigest()
    server = re.sub(r"[^a-z0-9]+", "-", manifest.name.lower()).strip("-") or "server"
    return f"ui://{server}/{app.id}/{digest[:16]}.html"


def _with_ui(tool: dict[str, Any], entry: ToolEntry, apps: dict[str, dict[str, Any]]) -> dict[str, Any]:
    meta = tool.get("_meta", {})
    ui = dict(meta["ui"]) if isinstance(meta.get("ui"), dict) else {}
    if entry.ui in apps:
        ui["resourceUri"] = apps[entry.ui]["uri"]
    if entry.visibility:
        ui["visibility"] = list(entry.visibility)
    return {**tool, "_meta": {**meta, "ui": ui}} if ui else tool
