"""Saved calls: `fixtures/TOOL/NAME.json`, which `dev` writes and `test` checks and runs."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from wirepact.errors import WirepactError
from wirepact.findings import Example, Finding
from wirepact.jsontext import dump_json, parse_json
from wirepact.ruledoc import RuleDoc
from wirepact.text import nearest, shown_path

FIXTURES_FOLDER = "fixtures"

INVALID_FIXTURE = RuleDoc(
    id="invalid-fixture",
    summary="A file under fixtures/ is not a fixture.",
    why="The call that it was meant to save is neither checked nor run.",
    fix='Write it as `{"arguments": {...}, "result": ..., "run": false}`, in fixtures/TOOL/NAME.json.',
)

_RULE = INVALID_FIXTURE.id
_KEYS: dict[str, tuple[type, str]] = {
    "arguments": (dict, "an object"),
    "result": (object, "any value"),
    "run": (bool, "true or false"),
    "exact": (bool, "true or false"),
}
_UNSAFE = frozenset('/\\:*?"<>|%')


@dataclass(frozen=True, slots=True)
class Fixture:
    """One saved call."""

    tool: str
    name: str
    path: Path
    arguments: dict[str, Any]
    result: Example | None = None
    """The structured value, boxed because `null` is a result too."""
    run: bool = False
    """Whether `test` calls the handler."""
    exact: bool = False
    """Whether that call must give `result`."""

    @property
    def file(self) -> str:
        """The path, as findings show it."""
        return shown_path(self.path)


def load_fixtures(root: Path) -> tuple[list[Fixture], list[Finding]]:
    """The project's fixtures, by tool and name, and what is wrong with the files that are not among them."""
    fixtures, findings = [], []
    folder = root / FIXTURES_FOLDER
    for path in sorted(folder.rglob("*.[jJ][sS][oO][nN]")):
        parts = path.relative_to(folder).parts
        if any(part.startswith(".") for part in parts) or path.is_dir():
            continue
        if len(parts) != 2:
            message, fix = (
                "The file is not checked, as it is no fixture's place.",
                "Move it to fixtures/TOOL/NAME.json.",
            )
            findings.append(Finding(rule=_RULE, severity="warning", message=message, help=fix, file=shown_path(path)))
            continue
        try:
            fixtures.append(_read(path))
        except WirepactError as error:
            findings += error.findings
    return fixtures, findings


def save_fixture(
    root: Path,
    tool: str,
    name: str,
    arguments: dict[str, Any],
    result: Example | None = None,
    *,
    run: bool = False,
    overwrite: bool = False,
) -> Fixture:
    """Write a fixture. Pass `run` by default only for a read-only tool."""
    path = root / FIXTURES_FOLDER / _file_name(tool) / f"{_file_name(name)}.json"
    document = {"arguments": arguments, **({"result": result.value} if result else {}), "run": run}
    content = dump_json(document)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb" if overwrite else "xb") as file:
            file.write(content)
    except OSError as error:
        taken = isinstance(error, FileExistsError) and path.exists()
        fix = "Choose another name." if taken else "Choose a shorter name, or make the folder writable."
        message = f"Cannot save the fixture: {error.strerror}."
        raise WirepactError.of(_RULE, message, help=fix, file=shown_path(path)) from None
    return Fixture(tool, name, path, arguments, result, run)


def _file_name(name: str) -> str:
    """The name as one part of a path on any system, percent-encoded where it must be."""
    if not name.strip():
        raise WirepactError.of(_RULE, "A fixture and its tool need names.", help="Give it one, such as `basic`.")
    last = len(name) - 1
    return "".join(
        "".join(f"%{byte:02X}" for byte in char.encode(errors="replace"))
        if char in _UNSAFE or not char.isprintable() or (char in ". " and index in (0, last))
        else char
        for index, char in enumerate(name)
    )


def _read(path: Path) -> Fixture:
    file, tool, name = shown_path(path), *(unquote(os.fsencode(part)) for part in (path.parent.name, path.stem))
    try:
        document = parse_json(path.read_bytes(), file)
    except OSError as error:
        message = f"Cannot read the file: {error.strerror}."
        raise WirepactError.of(_RULE, message, help="Check its permissions.", file=file) from None
    if problems := list(_problems(document)):
        raise WirepactError(*(Finding(rule=_RULE, tool=tool, message=m, help=fix, file=file) for m, fix in problems))
    result = Example(document["result"]) if "result" in document else None
    run, exact = document.get("run", False), document.get("exact", False)
    return Fixture(tool, name, path, document.get("arguments", {}), result, run, exact)


def _problems(document: Any) -> Iterator[tuple[str, str]]:
    if not isinstance(document, dict):
        yield "A fixture is a JSON object.", INVALID_FIXTURE.fix
        return
    for key, value in document.items():
        if key not in _KEYS:
            near = nearest(key, _KEYS)
            yield f"Unknown key `{key}`.", f"Did you mean `{near}`?" if near else f"The keys are: {', '.join(_KEYS)}."
        elif not isinstance(value, _KEYS[key][0]):
            yield f"`{key}` must be {_KEYS[key][1]}.", "Change it."
    if document.get("exact") is True and not ("result" in document and document.get("run")):
        yield "`exact` has nothing to compare.", 'Add a `result` and "run": true, or remove `exact`.'
