"""`wirepact diff`: two sources, or one source and this project."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from wirepact.catalog import Catalog
from wirepact.diff import DiffReport, diff_catalogs
from wirepact.errors import WirepactError
from wirepact.findings import Finding
from wirepact.manifest import find_manifest, load_manifest
from wirepact.sources import DEFAULT_TIMEOUT, Source, read_source, refuse_shared_headers


def diff_sources(
    old: Source,
    new: Source | None = None,
    *,
    directory: Path | None = None,
    accept: Sequence[str] = (),
    headers: Mapping[str, str] | None = None,
    old_headers: Mapping[str, str] | None = None,
    new_headers: Mapping[str, str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> DiffReport:
    """The changes from `old` to `new`, or to the project at `directory`. That project's accepted ids count too."""

    def read(source: Source, own_headers: Mapping[str, str] | None) -> Catalog:
        root = directory if isinstance(source, str) and source.startswith("git:") else None
        return read_source(source, root=root, headers={**(headers or {}), **(own_headers or {})}, timeout=timeout)

    if new is not None:
        refuse_shared_headers([old, new], headers, "Give each its own, with --old-header and --new-header.")
        accepted = load_manifest(directory).accept if find_manifest(directory or Path()) else ()
        return _compared(read(old, old_headers), read(new, new_headers), [*accept, *accepted])

    from wirepact.project.catalog import current

    manifest = load_manifest(directory)
    before, derived = read(old, old_headers), current(manifest)
    report = _compared(before, derived.catalog, [*accept, *manifest.accept])

    def located(finding: Finding) -> Finding:
        if finding.tool is None or finding.rule == "tool-removed":
            return finding
        place = derived.locate(finding.tool, finding.path or ())
        return replace(finding, file=place[0], line=place[1]) if place else finding

    return replace(report, findings=list(map(located, report.findings)))


def _compared(old: Catalog, new: Catalog, accept: Sequence[str]) -> DiffReport:
    report = diff_catalogs(old, new, accept=accept)
    if not report.checked:
        message = "Neither source has a tool with a name, so there is nothing to compare."
        raise WirepactError.of("no-tools", message, help="Check the sources: `wirepact check` says what each holds.")
    return report
