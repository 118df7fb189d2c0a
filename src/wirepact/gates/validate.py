"""The fast gate: the generated files are current, and the tools keep the rules."""

from dataclasses import replace
from pathlib import Path

from wirepact.apps import app_findings
from wirepact.artifacts import cross_check, drift
from wirepact.artifacts.staleness import STALE_FILE
from wirepact.errors import WirepactError
from wirepact.findings import Finding, Report
from wirepact.manifest import Manifest
from wirepact.project.catalog import Derived, current
from wirepact.project.generate import generated_files
from wirepact.project.locating import located
from wirepact.rules import check_catalog, check_static
from wirepact.typescript import render_typescript

_CHECK_KEYS = {"unknown-rule": "ignore", "unknown-host": "hosts"}


def validate(manifest: Manifest, derived: Derived | None = None) -> Report:
    """Check the project against its source as it is now. Writes nothing."""
    derived = derived or current(manifest)
    # The files come first: working them out refuses a schema that is out of bounds, which the rules rely on.
    findings = [*_file_findings(manifest, derived), *_rule_findings(manifest, derived), *app_findings(manifest)]
    if manifest.contracts is not None:
        package = _top_level_package(manifest.contracts, derived.folder)
        findings += check_static([package], ignore=manifest.waivers).findings
    return Report(len(derived.catalog.tools), findings)


def _file_findings(manifest: Manifest, derived: Derived) -> list[Finding]:
    files = generated_files(manifest, derived)
    findings = drift(manifest.root, files)
    # Files that equal the generated ones agree with one another.
    if any(finding.rule == STALE_FILE.id for finding in findings):
        findings += cross_check(manifest.root, files, render_typescript)
    return findings


def _rule_findings(manifest: Manifest, derived: Derived) -> list[Finding]:
    try:
        findings = check_catalog(derived.catalog, ignore=manifest.waivers, hosts=manifest.hosts, is_bounded=True)
    except WirepactError as error:
        raise WirepactError(*(_at_check_key(finding, manifest) for finding in error.findings)) from None
    return located(findings, manifest, derived)


def _at_check_key(finding: Finding, manifest: Manifest) -> Finding:
    return replace(finding, file=manifest.file, line=manifest.line_of("check", _CHECK_KEYS.get(finding.rule, "")))


def _top_level_package(contracts: str, folder: Path) -> Path:
    """The folder of `shop`, given that of `shop.contracts`."""
    top = contracts.partition(".")[0]
    nearby = [folder, *folder.parents][: contracts.count(".") + 1]
    return next((each for each in reversed(nearby) if each.name == top), folder)
