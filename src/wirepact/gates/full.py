"""The full gate: the contract, the spec, the capabilities, the fixtures and the project's own tests."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from wirepact.apps.bundling import bundle_app
from wirepact.apps.typecheck import check_types
from wirepact.catalog import CATALOG_FILE
from wirepact.errors import WirepactError
from wirepact.findings import Finding, Report
from wirepact.gates.live.capability import capability_findings
from wirepact.gates.live.contract import contract_findings
from wirepact.gates.live.plan import Plan
from wirepact.gates.live.record import Visit
from wirepact.gates.live.spec import spec_findings
from wirepact.gates.saved_calls import checked_fixtures, run_findings
from wirepact.gates.suite import NO_TESTS, has_tests, run_pytest
from wirepact.gates.validate import validate
from wirepact.jsontext import parse_json
from wirepact.manifest import Manifest
from wirepact.project.catalog import Derived, current
from wirepact.project.generate import generated_files
from wirepact.sources import connect, connect_adopted
from wirepact.text import counted, shown_path

Progress = Callable[[str], None]


@dataclass
class Part:
    """One part of the gate, and how it went."""

    name: str
    findings: list[Finding] = field(default_factory=list)
    obstacles: list[Finding] = field(default_factory=list)
    """Why it could not run, or not all of it."""
    is_skipped: bool = False
    note: str = ""
    """What it covered, or why it was skipped."""

    def status(self, *, strict: bool = False) -> str:
        """`failed`, `not run`, `skipped` or `passed`."""
        if not Report(0, self.findings).passes(strict=strict):
            return "failed"
        return "not run" if self.obstacles else "skipped" if self.is_skipped else "passed"


@dataclass(frozen=True, slots=True)
class FullReport:
    """Each part of the gate."""

    checked: int
    parts: Sequence[Part]

    @property
    def report(self) -> Report:
        """All their findings. What kept a part from running is a violation, so that it fails the gate."""
        obstacles = dict.fromkeys(finding for part in self.parts for finding in part.obstacles)
        return Report(self.checked, [*(finding for part in self.parts for finding in part.findings), *obstacles])


def run_full_gate(manifest: Manifest, *, skip_pytest: bool = False, progress: Progress = lambda _: None) -> FullReport:
    """Run every part that can be run. Of the project's files, it writes only the Apps' bundles."""
    progress("Validating the contracts")
    derived = current(manifest)
    validated = validate(manifest, derived)
    parts = [Part(name) for name in ("contract", "spec", "capability", "fixtures", "pytest")]
    contract, spec, capability, saved, tests = parts
    fixtures, saved.findings = checked_fixtures(manifest.root, derived.catalog)
    for app in manifest.apps:
        with _running(contract):
            contract.findings += check_types(
                manifest, app, derived.folder, progress, generated_files(manifest, derived)
            )
    # After the Apps' errors, which a long list of stale files would bury.
    contract.findings += validated.findings

    with _running(contract, spec, capability, saved):
        _require_fresh_catalog(manifest, derived)
        for app in manifest.apps:
            with _running(capability):
                bundle_app(manifest, app, derived.folder, progress)
        progress("Checking the running server")
        plan = Plan.of(derived.catalog, fixtures, is_ours=manifest.source is None)
        visits = _visit(manifest, plan)
        contract.findings += contract_findings(visits, plan)
        spec.findings += spec_findings(visits)
        if not capability.obstacles:
            capability.findings += capability_findings(visits)
        saved.findings += run_findings(visits, plan)
        contract.note = f"{counted(len(plan.tools), 'tool')}, {counted(len(manifest.apps), 'App')}"
        spec.note = ", ".join(dict.fromkeys(visit.audience.revision for visit in visits))
        saved.note = f"{len(fixtures):,} fit the schemas, {len(plan.reading) + len(plan.writing):,} run"

    if skip_pytest or (manifest.source is not None and not has_tests(manifest.root)):
        tests.is_skipped, tests.note = True, "--skip-pytest" if skip_pytest else "the project has no Python tests"
    else:
        with _running(tests):
            _require_fresh_catalog(manifest, derived)
            progress("Running pytest")
            tests.findings += run_pytest(manifest.root)
            tests.is_skipped = any(finding.rule == NO_TESTS.id for finding in tests.findings)
    # An App's folder that will not do is found by `validate`, and stops its type check too.
    contract.obstacles = [finding for finding in contract.obstacles if finding not in contract.findings]
    return FullReport(validated.checked, parts)


@contextmanager
def _running(*parts: Part) -> Iterator[None]:
    try:
        yield
    except WirepactError as error:
        for part in parts:
            part.obstacles += error.findings


def _require_fresh_catalog(manifest: Manifest, derived: Derived) -> None:
    path = derived.folder / CATALOG_FILE
    stored = parse_json(path.read_bytes(), shown_path(path)) if path.is_file() else None
    if manifest.source is None and stored != derived.catalog.document():
        message = "The server does not start on a stale catalog, so neither it nor the project's tests were run."
        raise WirepactError.of("not-run", message, help="Run `wirepact generate`, then this again.")


def _visit(manifest: Manifest, plan: Plan) -> list[Visit]:
    from wirepact.gates.live.probe import visit_server

    if manifest.source is not None:
        return visit_server(partial(connect_adopted, manifest), plan)
    if manifest.server is None:
        fix = 'Add it to the manifest, as in server = "shop.server:server".'
        raise WirepactError.of("not-run", "There is no `server` to run.", help=fix, file=manifest.file)
    command = [sys.executable, "-P", "-m", "wirepact", "serve", "--dir", str(manifest.root)]
    return visit_server(partial(connect, command, root=manifest.root), plan)
