"""`wirepact diff`: two sources, or one source and this project."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from wirepact.catalog import Catalog
from wirepact.diff import DiffReport, diff_catalogs
from wirepact.findings import Finding
from wirepact.manifest import find_manifest, load_manifest
from wirepact.sources import DEFAULT_TIMEOUT, Source, read_source


def diff_sources(
    old: Source,
    new: Source | None = None,
    *,
    directory: Path | None = None,
    accept: Sequence[str] = (),
    headers: Mapping[str, str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> DiffReport:
    """The changes from `old` to `new`, or to the project at `directory`. That project's accepted ids count too."""

    def read(source: Source) -> Catalog:
        is_commit = isinstance(source, str) and source.startswith("git:")
        return read_source(source, root=directory if is_commit else None, headers=headers, timeout=timeout)

    if new is not None:
        accepted = load_manifest(directory).accept if find_manifest(directory or Path()) else ()
        return diff_catalogs(read(old), read(new), accept=[*accept, *accepted])

    from wirepact.project.catalog import current

    manifest = load_manifest(directory)
    before, derived = read(old), current(manifest)
    report = diff_catalogs(before, derived.catalog, accept=[*accept, *manifest.accept])

    def located(finding: Finding) -> Finding:
        if finding.tool is None or finding.rule == "tool-removed":
            return finding
        place = derived.locate(finding.tool, finding.path or ())
        return replace(finding, file=place[0], line=place[1]) if place else finding

    return replace(report, findings=list(map(located, report.findings)))
