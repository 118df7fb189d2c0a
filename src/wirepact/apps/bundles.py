"""Bundles on disk: where they lie, and the stamp that tells a fresh one from a stale one."""

import hashlib
import os
import re
from pathlib import Path, PurePath
from urllib.parse import quote, unquote

from wirepact.errors import WirepactError

BUNDLE_SUFFIX = ".app.html"

_STAMP = re.compile(r"<!-- wirepact (?P<uri>\S+) (?P<source>\S+) (?P<digest>\w+) -->\s*")
_SOURCE_FILE = re.compile(
    r"[^.].*\.([cm]?[jt]sx?|html|s?css|less|json|vue|svelte|svg|png|jpe?g|gif|webp|avif|woff2?|wasm)"
)


def bundle_path(folder: Path, app_id: str) -> Path:
    """Beside the catalog, so that it is installed with the contracts package."""
    return folder / f"{app_id}{BUNDLE_SUFFIX}"


def stamp(uri: str, source: Path, folder: Path) -> str:
    """The last line of a bundle in `folder`: the contracts and the source that it is made from."""
    way = Path(os.path.relpath(source, folder.resolve())).as_posix()
    return f"<!-- wirepact {uri} {quote(way)} {_source_digest(source)} -->\n"


def read_bundle(folder: Path, app_id: str, uri: str) -> str:
    """The App's HTML. Raises unless it was made for this address and, in a checkout, from the present source."""

    def refusal(cause: str) -> WirepactError:
        fix = "Run `wirepact build`, `wirepact test` or `wirepact dev` in the project: each bundles it."
        return WirepactError.of("stale-bundle", f"The App {app_id!r} {cause}.", help=fix)

    try:
        html, _, last_line = bundle_path(folder, app_id).read_text(encoding="utf-8").rstrip().rpartition("\n")
    except FileNotFoundError:
        raise refusal("has not been bundled") from None
    made = _STAMP.fullmatch(last_line)
    if made is None or made["uri"] != uri:
        raise refusal("was bundled for other contracts")
    source = folder.resolve() / unquote(made["source"])
    if (source / "index.html").is_file() and _source_digest(source) != made["digest"]:
        raise refusal("has been edited since it was bundled")
    return html


def is_source(path: PurePath) -> bool:
    """Whether a change to this file, given from the App's folder, makes the bundle stale."""
    is_product = path.name == "package-lock.json" or path.name.endswith(BUNDLE_SUFFIX)
    return bool(_SOURCE_FILE.fullmatch(path.name)) and not is_product and all(map(_holds_source, path.parts[:-1]))


def _holds_source(folder: str) -> bool:
    return folder not in ("node_modules", "dist") and not folder.startswith(".")


def _source_digest(source: Path) -> str:
    digest = hashlib.sha256()
    for parent, folders, names in os.walk(source):
        folders[:] = sorted(filter(_holds_source, folders))
        for path in (Path(parent, name).relative_to(source) for name in sorted(names)):
            if is_source(path) and (source / path).is_file():
                digest.update(os.fsencode(path.as_posix()))
                digest.update(hashlib.sha256((source / path).read_bytes()).digest())
    return digest.hexdigest()[:16]
