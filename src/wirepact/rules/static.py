"""The root-tool contract, checked on the text of `def_root_tool` calls. No code is run."""

import ast
import os
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from wirepact.errors import WirepactError
from wirepact.findings import Finding, Report
from wirepact.rules.calls import calls_of
from wirepact.rules.literals import UNDECIDED, expansion_view, literal_value
from wirepact.rules.root import contract_findings
from wirepact.rules.terms import COMPUTED
from wirepact.rules.waivers import Waivers
from wirepact.text import KeyPath, shown_path

_FUNCTION = "def_root_tool"
_NOT_SOURCE = frozenset({"__pycache__", "node_modules", "site-packages"})


def check_static(paths: Iterable[str | os.PathLike[str]], *, ignore: Iterable[str] = ()) -> Report:
    """What the calls in these files and folders already decide. `checked` counts the calls."""
    waivers = Waivers.parse(ignore)
    checked = 0
    findings: list[Finding] = []
    problems: list[Finding] = []
    files = {file.resolve(): file for path in paths for file in _python_files(Path(path))}
    for file in files.values():
        try:
            calls = _calls_in(file)
        except WirepactError as error:
            problems += error.findings
            continue
        checked += len(calls)
        shown = shown_path(file) if calls else ""
        findings += [finding for call in calls for finding in _call_findings(call, shown, waivers)]
    if problems:
        raise WirepactError(*problems)
    return Report(checked, findings)


def _python_files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for folder, inner, names in os.walk(path, onerror=_refuse_folder):
        inner[:] = sorted(name for name in inner if _holds_source(Path(folder, name)))
        # An editor's lock file is named after its source.
        sources = (Path(folder, name) for name in sorted(names) if name.endswith(".py") and not name.startswith("."))
        yield from filter(os.path.isfile, sources)


def _refuse_folder(error: OSError) -> None:
    message, fix = f"Cannot read the folder: {error.strerror}.", "Check its permissions, or name other paths."
    raise WirepactError.of("unreadable-source", message, help=fix, file=shown_path(error.filename))


def _holds_source(folder: Path) -> bool:
    return not (folder.name.startswith(".") or folder.name in _NOT_SOURCE or os.path.lexists(folder / "pyvenv.cfg"))


def _calls_in(file: Path) -> list[ast.Call]:
    def refusal(message: str, fix: str, line: int | None = None) -> WirepactError:
        return WirepactError.of("unreadable-source", message, help=fix, file=shown_path(file), line=line)

    try:
        content = file.read_bytes()
        # Every alias starts from the function's own name. Without its zeros, UTF-16 is parsed too, and refused.
        if _FUNCTION.encode() not in content.replace(b"\0", b""):
            return []
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(content)
    except OSError as error:
        raise refusal(f"Cannot read the file: {error.strerror}.", "Give Python files, or folders of them.") from None
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        cause, line = (error.msg, error.lineno) if isinstance(error, SyntaxError) else (repr(error), None)
        fix = "Mend the syntax, save the file as UTF-8, or run wirepact on the project's version of Python."
        raise refusal(f"Cannot parse the file: {cause}.", fix, line) from None
    return calls_of(f"wirepact.root_tool.{_FUNCTION}", module)


def _call_findings(call: ast.Call, file: str, waivers: Waivers) -> list[Finding]:
    keywords = {keyword.arg: keyword.value for keyword in call.keywords}
    node = call.args[0] if call.args else keywords.get("tool")
    ignore = literal_value(keywords["ignore"]) if "ignore" in keywords else ()
    # `**options`, or an `ignore` that is computed, may waive anything.
    if node is None or None in keywords or not _is_strings(ignore):
        return []
    definition = expansion_view(node) if isinstance(node, ast.Dict) else literal_value(node)
    if definition is UNDECIDED:
        return []
    try:
        waivers = Waivers(waivers.entries | Waivers.parse(ignore).entries)
    except WirepactError as error:
        return [replace(finding, file=file, line=keywords["ignore"].lineno) for finding in error.findings]

    findings = contract_findings(definition, file=file)
    if findings and findings[0].tool == COMPUTED:
        # The name may turn out to be any that a waiver names.
        waivers = Waivers(frozenset(entry.partition(":")[0] for entry in waivers.entries))
    lines = _lines(node, ()) if findings else {}
    return [replace(finding, line=_nearest_line(lines, finding.path or ())) for finding in waivers.apply(findings)]


def _is_strings(value: object) -> bool:
    return isinstance(value, str | list | tuple | set) and all(isinstance(item, str) for item in value)


def _lines(node: ast.expr, path: KeyPath) -> dict[KeyPath, int]:
    """The line of each key in nested dict literals."""
    lines = {path: node.lineno}
    if isinstance(node, ast.Dict):
        for key, value in zip(node.keys, node.values, strict=True):
            if isinstance(key, ast.Constant):
                inner = (*path, str(key.value))
                lines |= {**_lines(value, inner), inner: key.lineno}
    return lines


def _nearest_line(lines: dict[KeyPath, int], path: KeyPath) -> int:
    return lines[path] if path in lines else _nearest_line(lines, path[:-1])
