"""Type-checking an App against the contracts, with its own `tsc`."""

import json
import re
import secrets
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from wirepact.apps.bundling import ready_folder
from wirepact.apps.node import Progress, printed_path, run_tool, summary
from wirepact.catalog import APP_LAYER_FILE
from wirepact.errors import WirepactError
from wirepact.findings import Finding
from wirepact.manifest import AppEntry, Manifest
from wirepact.ruledoc import RuleDoc
from wirepact.text import shown_path

APP_TYPE = RuleDoc(
    id="app-type",
    summary="An App does not compile against the contracts.",
    why="It would show `undefined`, miss a kind of result, or make a call that the server refuses.",
    fix="Bring the App in line with the contracts, or undo the change to them.",
)
APP_UNTYPED = RuleDoc(
    id="app-untyped",
    summary="Nothing that the App's tsconfig.json includes imports the contracts.",
    why="The App's type check passes whatever becomes of the contracts.",
    fix=f"Get results through `connect` from the App's {APP_LAYER_FILE}, and list the App's sources under `include`.",
)

# Vite's own templates keep the sources' settings in the first of these, and only references in the second.
_CONFIGS = ("tsconfig.app.json", "tsconfig.json")
_ERROR = re.compile(r"^(?:(?P<file>.+?)\((?P<line>\d+),\d+\): )?error TS\d+: (?P<text>.*(?:\n +.*)?)", re.MULTILINE)


def check_types(
    manifest: Manifest,
    app: AppEntry,
    folder: Path,
    progress: Progress | None = None,
    generated: Mapping[str, bytes] | None = None,
) -> list[Finding]:
    """The compiler's errors. `folder` holds contracts.ts.

    `generated` is what `generate` would write. The App is held to that where the files on disk are stale.
    """
    source = ready_folder(manifest, app, progress)
    config = next((source / name for name in _CONFIGS if (source / name).is_file()), source / _CONFIGS[-1])
    if progress:
        progress(f"Type-checking the App {app.id}")
    contracts = folder.resolve() / "contracts.ts"
    wanted = {manifest.root.resolve() / name: content for name, content in (generated or {}).items()}
    stale = {
        path: wanted[path]
        for path in (contracts, source / APP_LAYER_FILE)
        if path in wanted and not (path.is_file() and path.read_bytes() == wanted[path])
    }
    with _standing_in(stale, config) as (project, stand_ins):
        # Without null checks, a field that became optional would pass.
        flags = ("--noEmit", "--strictNullChecks", "--listFiles", "--pretty", "false")
        done = run_tool(source, "typescript", "tsc", "--project", project, *flags)

    errors = list(_ERROR.finditer(done.stdout))
    if done.returncode and not errors:
        message, fix = f"`tsc` failed: {summary(done.stdout)}", f"Run `npx tsc` in {shown_path(source)} to see why."
        raise WirepactError.of("node-packages", message, help=fix)
    originals = {stand_in: path for path, stand_in in stand_ins.items()}
    findings = []
    for error in errors:
        path = printed_path(source, error["file"] or config.name).resolve()
        if path not in stale:
            text, line = " ".join(error["text"].split()), int(error["line"] or 0) or None
            findings.append(APP_TYPE.finding(text, file=shown_path(originals.get(path, path)), line=line))
    name = stand_ins.get(contracts, contracts).name
    read = {printed_path(source, line).resolve() for line in done.stdout.splitlines() if line.endswith(name)}
    if not findings and contracts.with_name(name) not in read:
        findings.append(APP_UNTYPED.finding(file=shown_path(config)))
    return findings


@contextmanager
def _standing_in(files: Mapping[Path, bytes], config: Path) -> Iterator[tuple[Path, dict[Path, Path]]]:
    """A project in which `tsc` reads this content in place of these files, and where it put each.

    The compiler prefers `NAME.SUFFIX.ts` to `NAME.ts`, so the files themselves are left as they are.
    """
    if not files:
        yield config, {}
        return
    suffix = f".fresh-{secrets.token_hex(4)}"
    stand_ins = {path: path.with_suffix(f"{suffix}.ts") for path in files}
    project = config.with_name(f".tsconfig{suffix}.json")
    settings = {"extends": f"./{config.name}", "compilerOptions": {"moduleSuffixes": [suffix, ""]}}
    passing = {project: json.dumps(settings).encode(), **{stand_ins[path]: files[path] for path in files}}
    with ExitStack() as stack:
        for path, content in passing.items():
            try:
                path.write_bytes(content)
            except OSError as error:
                message = f"The generated files are stale, and fresh ones cannot be written: {error.strerror}."
                raise WirepactError.of(APP_TYPE.id, message, help="Run `wirepact generate`.") from None
            stack.callback(path.unlink, missing_ok=True)
        yield project, stand_ins
