"""Bundling an App into one HTML file, with its own Vite."""

import re
import tempfile
from pathlib import Path

from wirepact.apps.bundles import bundle_path, stamp
from wirepact.apps.checks import app_folder, folder_finding
from wirepact.apps.node import Progress, install_packages, printed_path, run_tool, summary
from wirepact.catalog import CATALOG_FILE, catalog_of_document
from wirepact.errors import WirepactError
from wirepact.jsontext import parse_json
from wirepact.manifest import AppEntry, Manifest
from wirepact.text import shown_path

_RULE = "bundle-failed"
_PLACE = re.compile(r"(?:\[ ?|^file: )(?P<file>[^\[\]\n]+?):(?P<line>\d+):\d+", re.MULTILINE)


def bundle_app(manifest: Manifest, app: AppEntry, folder: Path, progress: Progress | None = None) -> Path:
    """Bundle the App for the catalog in `folder`, where the server looks for it. It is not type-checked."""
    source = ready_folder(manifest, app, progress)
    # Taken first, so that an edit made while Vite runs leaves the bundle stale.
    last_line = stamp(_address(app, folder), source, folder)
    if progress:
        progress(f"Bundling the App {app.id}")
    path = bundle_path(folder, app.id)
    try:
        # On the bundle's own file system, so that a running server reads the old one or the new one, whole.
        with tempfile.TemporaryDirectory(dir=folder, prefix=".bundle-") as scratch:
            page = _single_page(source, Path(scratch))
            page.write_bytes(page.read_bytes().rstrip() + b"\n" + last_line.encode())
            page.replace(path)
    except OSError as error:
        message = f"Cannot write the bundle: {error.strerror}."
        raise WirepactError.of(_RULE, message, help="Make the folder writable.", file=shown_path(path)) from None
    return path


def ready_folder(manifest: Manifest, app: AppEntry, progress: Progress | None = None) -> Path:
    """The App's folder, with its packages installed."""
    if finding := folder_finding(manifest, app):
        raise WirepactError(finding)
    source = app_folder(manifest, app)
    install_packages(source, progress)
    return source


def _address(app: AppEntry, folder: Path) -> str:
    path, origin = folder / CATALOG_FILE, shown_path(folder / CATALOG_FILE)
    extras = catalog_of_document(parse_json(path.read_bytes(), origin), origin).extras if path.is_file() else {}
    if app.id not in extras.get("apps", {}):
        raise WirepactError.of(
            _RULE, f"The catalog has no App {app.id!r}.", help="Run `wirepact generate`.", file=origin
        )
    return str(extras["apps"][app.id]["uri"])


def _single_page(source: Path, out: Path) -> Path:
    done = run_tool(source, "vite", "vite", "build", "--outDir", out.absolute(), "--emptyOutDir", "--logLevel", "error")
    page = out / "index.html"
    if done.returncode or not page.is_file():
        place = _PLACE.search(done.stdout)
        raise WirepactError.of(
            _RULE,
            f"Vite could not bundle the App: {summary(done.stdout) or 'it wrote no index.html.'}",
            help=f"Run `npx vite build` in {shown_path(source)} to see all that it says.",
            file=shown_path(printed_path(source, place["file"] if place else "index.html")),
            line=int(place["line"]) if place else None,
        )
    others = [path for path in out.rglob("*") if path.is_file() and path != page and path.suffix != ".map"]
    if others:
        names = ", ".join(sorted(path.relative_to(out).as_posix() for path in others)[:5])
        raise WirepactError.of(
            _RULE,
            f"A host loads the page alone, but the App also needs {names}.",
            help="Add vite-plugin-singlefile to the Vite config, and import assets from outside public/.",
            file=shown_path(source / "index.html"),
        )
    return page
