"""Adopting an existing server: its manifest, and its first generated files."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import tomlkit

from wirepact.artifacts import INDEX_PATH, publish
from wirepact.errors import WirepactError
from wirepact.findings import Finding, Report
from wirepact.manifest import MANIFEST_FILE, Manifest, manifest_in, parse_manifest
from wirepact.project.catalog import current
from wirepact.project.generate import generated_files
from wirepact.rules import check_catalog
from wirepact.scaffold.address import requirement
from wirepact.sources import DEFAULT_TIMEOUT, Source
from wirepact.sources.secrecy import header_without_secret, is_secret_name, label_of, without_secrets
from wirepact.sources.variables import variables_in
from wirepact.text import shown_path

_RULE = "cannot-adopt"


@dataclass(frozen=True, slots=True)
class Adoption:
    """What `init` wrote, and what is left to the user."""

    manifest: Manifest
    written: Sequence[str]
    """The generated files, from the project's root."""
    report: Report
    """What the rules say of the server's tools."""
    variables: Mapping[str, str]
    """The environment variables that the manifest needs, each with the key that needs it."""
    requirement: str | None
    """What CI installs, where wirepact's address is known."""

    @property
    def waivers(self) -> list[str]:
        """What `[check] ignore` would need for `validate` to pass as the tools stand."""
        violations = (finding for finding in self.report.findings if finding.severity == "violation")
        return sorted({":".join(filter(None, (finding.rule, finding.tool))) for finding in violations})


def adopt(
    source: Source,
    *,
    root: Path | None = None,
    out: str = "contracts",
    headers: Mapping[str, str] | None = None,
    env: Mapping[str, str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Adoption:
    """Make `root` a project whose source of truth is the server. When it raises, it has left nothing behind."""
    root, headers, env = (root or Path()).resolve(), headers or {}, env or {}
    _refuse_existing_project(root)
    secrets = _Secrets()
    table: dict[str, Any] = {
        "source": without_secrets(_portable(source, root), secrets.stand_in),
        "out": Path(_from_root(out, root)).as_posix(),
        "timeout": timeout if timeout != DEFAULT_TIMEOUT else None,
        "env": {name: secrets.keep(name, value) for name, value in env.items()},
        "headers": {name: header_without_secret(name, value, secrets.stand_in) for name, value in headers.items()},
    }
    content, manifest = _manifest_of(table, root)
    with _environment(secrets.values), _blaming(label_of(source), instead_of=manifest):
        derived = current(manifest)
        if not derived.catalog.tools:
            raise WirepactError.of(_RULE, "It lists no tools.", help="Check the source.", file=manifest.file)
        files = generated_files(manifest, derived)
    report = Report(len(derived.catalog.tools), check_catalog(derived.catalog))
    written = _write(manifest, content, files)
    return Adoption(manifest, written, report, _variables_of(manifest), _requirement())


class _Secrets:
    """The values that are taken out of the manifest, by the variable that stands for each."""

    def __init__(self) -> None:
        self.values: dict[str, str] = {}

    def keep(self, variable: str, value: str) -> str:
        if not value or variables_in(value):
            return value
        self.values[variable] = value
        return f"${{{variable}}}"

    def stand_in(self, name: str, value: str) -> str:
        """A variable that holds the value already, as when the shell expanded it; or else a new one."""
        taken = {**os.environ, **self.values}
        for variable, held in taken.items():
            if held == value and is_secret_name(variable) and variables_in(f"${{{variable}}}"):
                return self.keep(variable, value)
        words = re.findall(r"[A-Z0-9]+", name.upper().replace("AUTHORIZATION", "TOKEN").removeprefix("X-"))
        stem = variable = "_".join(["MCP", *(words or ["TOKEN"])])
        number = 1
        while taken.get(variable, value) != value:
            number += 1
            variable = f"{stem}_{number}"
        return self.keep(variable, value)


def _portable(source: Source, root: Path) -> Source:
    """With paths inside the project made relative, so that the manifest works in another checkout."""
    if isinstance(source, str):
        return _from_root(source, root)
    program, *arguments = (_from_root(word, root) for word in source)
    return [program if "/" in program or program == source[0] else f"./{program}", *arguments]


def _from_root(word: str, root: Path) -> str:
    path = Path(word)
    return path.relative_to(root).as_posix() if path.is_absolute() and path.is_relative_to(root) else word


def _manifest_of(table: dict[str, Any], root: Path) -> tuple[bytes, Manifest]:
    def parsed(**more: str) -> tuple[bytes, Manifest]:
        text = tomlkit.dumps({key: value for key, value in (more | table).items() if value})
        content = text.encode(errors="replace")
        return content, parse_manifest(content, root / MANIFEST_FILE)

    content, manifest = parsed()
    # Where pyproject.toml gives no name, the folder's is written down: another checkout's may differ.
    return parsed(name=root.name) if manifest.name == "server" else (content, manifest)


@contextmanager
def _environment(values: Mapping[str, str]) -> Iterator[None]:
    """The server is read through the manifest, as it will be from now on, which proves that the manifest works."""
    before = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            del os.environ[name]
        os.environ.update(before)


@contextmanager
def _blaming(origin: str, *, instead_of: Manifest) -> Iterator[None]:
    """The manifest is not written yet, so an error must not point into it."""
    try:
        yield
    except WirepactError as error:
        findings = (replace(f, file=origin, line=None) if f.file == instead_of.file else f for f in error.findings)
        raise WirepactError(*findings) from None


def _refuse_existing_project(root: Path) -> None:
    if existing := manifest_in(root):
        fix = "Edit it and run `wirepact generate`, or adopt the server in another folder."
        raise WirepactError.of(_RULE, "This folder has a manifest already.", help=fix, file=shown_path(existing))


def _write(manifest: Manifest, content: bytes, files: Mapping[str, bytes]) -> Sequence[str]:
    paths = [manifest.path, *(manifest.root / path for path in [*files, INDEX_PATH])]
    if taken := [path for path in paths if os.path.lexists(path)]:
        message, fix = "It exists already, and `init` overwrites nothing.", "Move it, or choose another --out."
        raise WirepactError(*(Finding(rule=_RULE, message=message, help=fix, file=shown_path(path)) for path in taken))
    new_folders = {folder for path in paths for folder in path.parents if not os.path.lexists(folder)}
    try:
        written = publish(manifest.root, files).written
        with manifest.path.open("xb") as stream:
            stream.write(content)
    except BaseException as error:
        _remove(paths, new_folders)
        if isinstance(error, OSError):
            message = f"Cannot write it: {error.strerror}."
            raise WirepactError.of(_RULE, message, help="Check the folder's permissions.", file=manifest.file) from None
        raise
    return written


def _remove(files: Iterable[Path], folders: Iterable[Path]) -> None:
    for file in files:
        with suppress(OSError):
            file.unlink()
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            folder.rmdir()


def _variables_of(manifest: Manifest) -> dict[str, str]:
    places = {"source": str(manifest.source)}
    places |= {f"env.{name}": value for name, value in manifest.env.items()}
    places |= {f"headers.{name}": value for name, value in manifest.headers.items()}
    return {variable: place for place, template in places.items() for variable in variables_in(template)}


def _requirement() -> str | None:
    try:
        return requirement()
    except WirepactError:
        return None
