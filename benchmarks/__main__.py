"""`python -m benchmarks [NAME...]` prints the figures as Markdown, and fails when a target is missed.

Each `bench_NAME.py` has a docstring (a title, then the method) and `rows()`.
"""

import os
import platform
import subprocess
import sys
from importlib import import_module
from pathlib import Path

HEAD = f"""\
# Benchmarks

<!-- Generated: python -m benchmarks > docs/benchmarks.md -->

`scripts/setup`, then `.venv/bin/python -m benchmarks`, prints this page; names such as `generate` or `server` select
sections. Unless a section says otherwise, figures are medians of CPU time, and contenders take turns within one run,
all with compiled bytecode. Ratios carry over to other machines better than times do.

Measured on {platform.system()} {platform.machine()} with {os.cpu_count()} cores and Python {platform.python_version()}.
"""
FIRST = ("generate", "server", "load", "check", "diff", "typescript")


def print_section(name: str) -> bool:
    """Whether every target was met."""
    benchmark = import_module(f"benchmarks.bench_{name}")
    title, _, method = str(benchmark.__doc__).strip().partition("\n\n")
    print(f"## {title.rstrip('.')}\n\n{method}\n\n| Case | Measured | Target |\n|---|---|---|")
    all_met = True
    for row in benchmark.rows():
        print(f"| {row.case} | {row.figures} | {row.target}{'' if row.met else ' (**missed**)'} |", flush=True)
        all_met &= row.met
    print()
    return all_met


def main(names: list[str]) -> bool:
    if len(names) == 1:
        return print_section(names[0])
    if not names:
        print(HEAD, flush=True)
        found = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
        names = list(dict.fromkeys([*FIRST, *found]))
    # A process each, because a child's peak memory starts from its parent's.
    return not sum(subprocess.run([sys.executable, "-m", "benchmarks", name]).returncode != 0 for name in names)


sys.exit(0 if main(sys.argv[1:]) else 1)
