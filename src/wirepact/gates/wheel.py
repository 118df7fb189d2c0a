"""Making the project's wheel with its own build backend, and making sure of what is in it."""

import base64
import configparser
import csv
import hashlib
import io
import subprocess
import sys
from collections.abc import Callable, Mapping
from email.parser import HeaderParser
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from wirepact.apps.bundles import BUNDLE_SUFFIX
from wirepact.errors import WirepactError
from wirepact.text import shown_path

_RULE = "wheel-failed"


def make_wheel(root: Path, out: Path, progress: Callable[[str], None]) -> Path:
    """Run the build backend, from this environment if it is here, and else from one made for it."""
    pyproject = shown_path(root / "pyproject.toml")
    if not any((root / name).is_file() for name in ("pyproject.toml", "setup.py")):
        fix = "Add one with [project] and [build-system]. `wirepact new` writes one to copy."
        raise WirepactError.of(_RULE, "There is no pyproject.toml to build from.", help=fix, file=pyproject)
    is_here = _backend_is_installed(root)
    progress("Building the wheel" if is_here else "Building the wheel, after fetching its build backend")
    done = subprocess.run(
        [sys.executable, "-P", "-m", "build", "--wheel", "--outdir", out, *(["--no-isolation"] * is_here), root],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    )
    if done.returncode:
        # Frames are indented, and steps are starred.
        lines = [line for line in done.stdout.splitlines() if line and not line.startswith((" ", "*", "Traceback"))]
        message = f"The build backend failed: {' '.join(lines)[-800:]}"
        raise WirepactError.of(_RULE, message, help="Run `python -m build --wheel` to see all of it.", file=pyproject)
    [wheel] = out.glob("*.whl")
    return wheel


def read_members(wheel: Path) -> dict[str, bytes]:
    """The wheel's files, by path."""
    with ZipFile(wheel) as archive:
        return {info.filename: archive.read(info) for info in archive.infolist() if not info.is_dir()}


def has_console_script(members: Mapping[str, bytes]) -> bool:
    """Whether installing the wheel gives a command."""
    entry_points = configparser.ConfigParser(interpolation=None, delimiters="=")
    entry_points.read_string(members.get(f"{_dist_info(members)}/entry_points.txt", b"").decode())
    return entry_points.has_section("console_scripts") and bool(entry_points.options("console_scripts"))


def requirements(members: Mapping[str, bytes]) -> list[str]:
    """What the wheel depends on."""
    return HeaderParser().parsestr(members[f"{_dist_info(members)}/METADATA"].decode()).get_all("Requires-Dist", [])


def is_local(requirement: str) -> bool:
    """Whether the requirement names a path, which only this machine has."""
    return requirement.partition("@")[2].lstrip().startswith(("file:", "git+file:"))


def put_files(wheel: Path, package: str, files: Mapping[str, bytes]) -> None:
    """Make these the package's data, with no other bundle.

    Backends leave out what git ignores or what is not listed, and some keep files from an earlier build.
    """
    before = read_members(wheel)
    members = {
        name: content
        for name, content in before.items()
        if not (name.endswith(BUNDLE_SUFFIX) and PurePosixPath(name).parent == PurePosixPath(package))
    } | {f"{package}/{name}": content for name, content in files.items()}
    if members == before:
        return
    dist_info = _dist_info(members)
    del members[record := f"{dist_info}/RECORD"]
    members[record] = _record(members, record)

    with ZipFile(wheel) as archive:
        infos = {info.filename: info for info in archive.infolist()}
    with ZipFile(wheel, "w") as archive:
        # The format asks for the metadata at the end.
        for name in sorted(members, key=lambda name: name.startswith(dist_info)):
            # A new file takes the backend's own time stamp, so that a reproducible build stays so.
            info = infos.get(name) or ZipInfo(name, infos[record].date_time)
            info.external_attr = info.external_attr or 0o100644 << 16
            archive.writestr(info, members[name], ZIP_DEFLATED)


def _backend_is_installed(root: Path) -> bool:
    from build import BuildBackendException, BuildException, ProjectBuilder
    from pyproject_hooks import quiet_subprocess_runner

    try:
        return not ProjectBuilder(root, runner=quiet_subprocess_runner).check_dependencies("wheel")
    except (BuildException, BuildBackendException):
        return False


def _dist_info(members: Mapping[str, bytes]) -> str:
    return next(top for top in (name.partition("/")[0] for name in members) if top.endswith(".dist-info"))


def _record(members: Mapping[str, bytes], own_name: str) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    for name, content in members.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        rows.writerow([name, f"sha256={digest}", len(content)])
    rows.writerow([own_name, "", ""])
    return text.getvalue().encode()
