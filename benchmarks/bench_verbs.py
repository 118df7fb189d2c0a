"""Every verb, on a small project.

Whole processes on the project that `wirepact new` writes, beside what Python takes to start and to import the SDK.
`test`, `build` and `dev` have sections of their own.
"""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import BIN, Cost, Row, run, side_by_side

WIREPACT = BIN / "wirepact"
CATALOG = "src/greeter/contracts/tools.json"
IN_THE_PROJECT = (
    ("--help",),
    ("explain", "no-properties"),
    ("generate",),
    ("validate",),
    ("check", CATALOG),
    ("diff", CATALOG),
    ("call", "greet", '{"name": "Ada"}'),
)


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        project, spare = Path(scratch, "greeter"), Path(scratch, "spare")
        run([WIREPACT, "new", project])

        def afresh(*arguments: str | Path, copy: bool = False) -> Cost:
            shutil.rmtree(spare, ignore_errors=True)
            shutil.copytree(project, spare) if copy else spare.mkdir()
            return run([WIREPACT, *arguments], cwd=spare)

        modules = ("sys", "wirepact", "wirepact.root_tool", "mcp")
        contenders = {f"`import {name}`": partial(run, [sys.executable, "-c", f"import {name}"]) for name in modules}
        for arguments in IN_THE_PROJECT:
            contenders[f"`{arguments[0]}`"] = partial(run, [WIREPACT, *arguments], cwd=project)
        contenders["`new`"] = partial(afresh, "new", "greeter")
        contenders["`add`"] = partial(afresh, "add", "wave", copy=True)
        contenders["`init` of a file"] = partial(afresh, "init", project / CATALOG)
        for case, cost in side_by_side(contenders).items():
            yield Row(case, f"{cost.cpu_seconds * 1000:,.0f} ms, {cost.peak_megabytes:.0f} MB")
