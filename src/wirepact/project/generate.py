"""A project's generated files: working them out, and writing them."""

import os
from pathlib import Path

from wirepact.apps import app_files
from wirepact.artifacts import TYPESCRIPT_FILE, Publication, catalog_files, catalog_problems, publish
from wirepact.errors import WirepactError
from wirepact.manifest import Manifest
from wirepact.project.catalog import Derived, current
from wirepact.project.locating import located
from wirepact.typescript import render_typescript


def generate(manifest: Manifest, derived: Derived | None = None) -> Publication:
    """Make the project's generated files current. When it raises over the source, no file has changed."""
    return publish(manifest.root, generated_files(manifest, derived or current(manifest)))


def generated_files(manifest: Manifest, derived: Derived) -> dict[str, bytes]:
    """Every generated file but the index, by its path from the project's root. Writes nothing."""
    prefix = _prefix(manifest, derived.folder)
    catalog = derived.catalog
    if problems := [problem.finding for problem in catalog_problems(catalog)]:
        raise WirepactError(*located(problems, manifest, derived))
    by_name = catalog_files(catalog) | {TYPESCRIPT_FILE: render_typescript(catalog).encode()}
    files = {prefix + name: content for name, content in by_name.items()}
    return files | app_files(manifest, catalog, derived.folder)


def _prefix(manifest: Manifest, folder: Path) -> str:
    """The folder from the project's root. Links are left in it, so that they are refused and not followed."""
    whole = Path(os.path.normpath(manifest.root / folder))
    if whole.is_relative_to(manifest.root):
        return "".join(f"{part}/" for part in whole.relative_to(manifest.root).parts)
    key, fix = (
        ("contracts", "Keep the package in the root or in src/, or install it from the project with `pip install -e`.")
        if manifest.source is None
        else ("out", "Name a folder in the project.")
    )
    raise WirepactError.of(
        "outside-project",
        f"The generated files would go to {whole}, which is outside the project.",
        help=fix,
        file=manifest.file,
        line=manifest.line_of(key),
    )
