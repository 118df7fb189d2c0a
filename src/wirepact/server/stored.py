"""The catalog beside the contracts package, and whether it still matches its source."""

from importlib.util import find_spec
from pathlib import Path

from wirepact.catalog import CATALOG_FILE, Catalog, catalog_of_document
from wirepact.errors import WirepactError
from wirepact.findings import Finding
from wirepact.jsontext import parse_json
from wirepact.manifest import Manifest, find_manifest, load_manifest
from wirepact.text import shown_path

_GENERATE = "Run `wirepact generate`."


def package_folder(contracts: str) -> Path:
    """The folder of the contracts package, found without importing the package itself."""
    try:
        spec = find_spec(contracts)
    except (ImportError, ValueError):
        spec = None
    if spec is None or spec.origin is None or spec.submodule_search_locations is None:
        raise WirepactError.of(
            "no-contracts",
            f"There is no package `{contracts}`.",
            help='Give Server the name of the folder that holds the contracts\' __init__.py, as in "shop.contracts".',
        )
    return Path(spec.origin).parent


def stored_catalog(folder: Path) -> Catalog:
    """The `tools.json` in the folder."""
    path = folder / CATALOG_FILE
    origin = shown_path(path)
    try:
        content = path.read_bytes()
    except OSError as error:
        message = f"Cannot read the catalog: {error.strerror}."
        fix = f"{_GENERATE} An installed package must include the file."
        raise WirepactError.of("unreadable-catalog", message, help=fix, file=origin) from None
    return catalog_of_document(parse_json(content, origin), origin)


def current_catalog(contracts: str, folder: Path) -> Catalog | None:
    """The catalog that the source gives now. None for an installed package, which has no source to ask."""
    manifest = _manifest_of(contracts, folder.resolve())
    if manifest is None:
        return None
    from wirepact.project.catalog import current

    return current(manifest).catalog


def staleness(stored: Catalog, current: Catalog) -> list[Finding]:
    """One finding when the two differ."""
    if stored.document() == current.document():
        return []
    gone_or_new = [
        tool for tool in (*current.tools, *stored.tools) if (tool in stored.tools) != (tool in current.tools)
    ]
    names = list(dict.fromkeys(str(tool.get("name")) for tool in gone_or_new if isinstance(tool, dict)))
    which = f" for {', '.join(names[:5])}{' and others' if names[5:] else ''}" if names else ""
    message = f"The catalog is stale: the contracts or the manifest have changed{which}."
    return [Finding(rule="stale-catalog", message=message, help=_GENERATE, file=stored.origin)]


def _manifest_of(contracts: str, folder: Path) -> Manifest | None:
    # An environment often lies inside a project's folder, even that of the project installed in it.
    for above in folder.parents:
        if above.name in ("site-packages", "dist-packages"):
            return None
    if (path := find_manifest(folder)) is None:
        return None
    try:
        manifest = load_manifest(path.parent)
    except WirepactError:
        if folder.parents[contracts.count(".")] in (path.parent, path.parent / "src"):
            raise
        return None
    return manifest if manifest.contracts == contracts else None
