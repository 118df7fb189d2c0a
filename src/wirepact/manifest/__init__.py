"""The manifest: `wirepact.toml`, or `[tool.wirepact]` in `pyproject.toml`."""

from wirepact.manifest.model import AppEntry, Manifest, ToolEntry
from wirepact.manifest.reading import (
    MANIFEST_FILE,
    find_manifest,
    load_manifest,
    manifest_in,
    parse_manifest,
    table_in_pyproject,
)

__all__ = [
    "MANIFEST_FILE",
    "AppEntry",
    "Manifest",
    "ToolEntry",
    "find_manifest",
    "load_manifest",
    "manifest_in",
    "parse_manifest",
    "table_in_pyproject",
]
