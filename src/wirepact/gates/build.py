"""From the source to a wheel: generate, validate, type-check and bundle the Apps, and package them."""

import re
import shutil
import tempfile
import tomllib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from wirepact.apps.bundling import bundle_app
from wirepact.apps.typecheck import check_types
from wirepact.catalog import CATALOG_FILE
from wirepact.errors import WirepactError
from wirepact.findings import Finding, Report
from wirepact.gates.validate import validate
from wirepact.gates.wheel import has_console_script, is_local, make_wheel, put_files, read_members, requirements
from wirepact.manifest import Manifest
from wirepact.project.catalog import current
from wirepact.project.generate import generate
from wirepact.ruledoc import RuleDoc
from wirepact.text import shown_path

Progress = Callable[[str], None]

WHEEL_CONTENT = RuleDoc(
    id="wheel-content",
    summary="The wheel lacks the contracts or the server, or holds other code than was checked.",
    why="An installed server trusts its catalog, so it would fail to start or break its contract.",
    fix="Have the build backend include the package, and delete a build/ folder left by an earlier build.",
)
NO_CONSOLE_SCRIPT = RuleDoc(
    id="no-console-script",
    summary="The wheel has no console script.",
    why="A host has no command with which to start the server.",
    fix='Add one under [project.scripts], as in `shop = "shop.server:server.run"`.',
)
LOCAL_DEPENDENCY = RuleDoc(
    id="local-dependency",
    severity="info",
    summary="The wheel depends on a local path.",
    why="It installs only on a machine that has that path.",
    fix="Before you share the wheel, put the address of the dependency's repository in pyproject.toml.",
)


@dataclass(frozen=True, slots=True)
class Build:
    """The findings, and the wheel if they allowed one."""

    report: Report
    wheel: Path | None = None


def build(manifest: Manifest, *, strict: bool = False, progress: Progress = lambda _: None) -> Build:
    """Put a wheel in `dist/`. After a failure there is none of this version, so that an old one cannot pass for it."""
    if manifest.contracts is None:
        fix = "Build it with its own tools. `wirepact validate` and `wirepact test` are its gates."
        raise WirepactError.of("cannot-build", "An adopted server is not built here.", help=fix, file=manifest.file)
    outcome = None
    try:
        outcome = _build(manifest, manifest.contracts, strict, progress)
    except OSError as error:
        message, file = f"{error.strerror}.", shown_path(error.filename or manifest.root)
        raise WirepactError.of("cannot-build", message, help="Check it and its permissions.", file=file) from None
    finally:
        if outcome is None or outcome.wheel is None:
            _remove_outdated_wheels(manifest.root, progress)
    return outcome


def _build(manifest: Manifest, contracts: str, strict: bool, progress: Progress) -> Build:
    progress("Generating and validating the contracts")
    derived = current(manifest)
    generate(manifest, derived)
    findings = list(validate(manifest, derived).findings)
    report = Report(len(derived.catalog.tools), findings)
    if report.passes(strict=strict):
        findings += (found for app in manifest.apps for found in check_types(manifest, app, derived.folder, progress))
    if not report.passes(strict=strict):
        return Build(report)

    bundles = [bundle_app(manifest, app, derived.folder, progress) for app in manifest.apps]
    package = contracts.replace(".", "/")
    with tempfile.TemporaryDirectory() as scratch:
        wheel = make_wheel(manifest.root, Path(scratch), progress)
        findings += _wheel_findings(manifest, read_members(wheel), package, derived.folder)
        if not report.passes(strict=strict):
            return Build(report)
        put_files(wheel, package, {path.name: path.read_bytes() for path in (derived.folder / CATALOG_FILE, *bundles)})
        return Build(report, _deliver(wheel, manifest.root / "dist"))


def _wheel_findings(manifest: Manifest, members: Mapping[str, bytes], package: str, folder: Path) -> Iterator[Finding]:
    file = shown_path(manifest.root / "pyproject.toml")
    sources = {f"{package}/{path.relative_to(folder).as_posix()}": path for path in sorted(folder.rglob("*.py"))}
    for name, path in sources.items():
        if name not in members:
            yield WHEEL_CONTENT.finding(f"The wheel lacks {name}.", file=file)
        elif members[name] != path.read_bytes():
            yield WHEEL_CONTENT.finding(f"The wheel's {name} is not the one in the project.", file=file)
    if manifest.server is not None:
        module = manifest.server.partition(":")[0].replace(".", "/")
        if not members.keys() & {f"{module}.py", f"{module}/__init__.py"}:
            yield WHEEL_CONTENT.finding(f"The wheel lacks {module}.py.", file=file)
        if not has_console_script(members):
            fix = f'Add under [project.scripts]: {module.partition("/")[0]} = "{manifest.server}.run"'
            yield NO_CONSOLE_SCRIPT.finding(help=fix, file=file)
    for requirement in filter(is_local, requirements(members)):
        yield LOCAL_DEPENDENCY.finding(f"The wheel depends on {requirement}, which only this machine has.", file=file)


def _deliver(wheel: Path, dist: Path) -> Path:
    """Copied under another name first, so that `dist/` never holds half a wheel."""
    dist.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=dist, prefix=".") as scratch:
        return Path(shutil.copy(wheel, scratch)).replace(dist / wheel.name)


def _remove_outdated_wheels(root: Path, progress: Progress) -> None:
    """Those that this build would have replaced. Other versions are the user's to keep."""
    try:
        project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8-sig"))["project"]
        prefix = f"{re.sub(r'[-_.]+', '_', project['name'])}-{project['version']}-".lower()
        for path in (root / "dist").glob("*.whl"):
            if path.name.lower().startswith(prefix):
                path.unlink()
                progress(f"Removed {shown_path(path)}, which was built from older source")
    except (OSError, KeyError, TypeError, ValueError):
        # The build's own failure is what to report, and with no fixed name and version no wheel is known to be ours.
        return
