"""The typed layer, which is generated into each App's folder so that upgrading wirepact upgrades it."""

import json
import os
from collections.abc import Iterable
from pathlib import Path

from wirepact.apps.attach import apps_may_call
from wirepact.apps.checks import app_folder, folder_finding
from wirepact.catalog import APP_LAYER_FILE, MARKER, Catalog
from wirepact.manifest import AppEntry, Manifest

_SOURCE = Path(__file__).with_name("layer.ts")


def app_files(manifest: Manifest, catalog: Catalog, folder: Path) -> dict[str, bytes]:
    """Each App's layer, by its path from the project's root. `folder` holds contracts.ts."""
    root = manifest.root.resolve()
    return {
        (app_folder(manifest, app) / APP_LAYER_FILE).relative_to(root).as_posix(): _render(
            manifest, app, catalog, folder
        )
        for app in manifest.apps
        if not folder_finding(manifest, app)
    }


def _render(manifest: Manifest, app: AppEntry, catalog: Catalog, folder: Path) -> bytes:
    contracts = Path(os.path.relpath(folder.resolve() / "contracts", app_folder(manifest, app))).as_posix()
    non_objects = (
        tool["name"]
        for tool in catalog.tools
        if "outputSchema" in tool and tool["outputSchema"].get("type") != "object"
    )
    lines = [
        f"// {MARKER}",
        f"import type {{ Tools }} from {json.dumps(contracts if contracts.startswith('../') else './' + contracts)};",
        _SOURCE.read_text(encoding="utf-8"),
        "/** The tools that this App may call. */",
        f"export type CallableTool ={_union(tool.name for tool in manifest.tools if apps_may_call(tool))};",
        "",
        f"const APP_INFO = {json.dumps({'name': app.id, 'version': manifest.version or '0'})};",
        f"const SHOWN = {_array(tool.name for tool in manifest.tools if tool.ui == app.id)} as const;",
        f"const UNTYPED: readonly string[] = {_array(tool.name for tool in manifest.tools if not tool.output)};",
        f"const WRAPPED: readonly string[] = {_array(non_objects)};",
        "",
    ]
    return "\n".join(lines).encode()


def _union(names: Iterable[str]) -> str:
    return "".join(f"\n  | {json.dumps(name)}" for name in names) or " never"


def _array(names: Iterable[str]) -> str:
    return json.dumps(list(names))
