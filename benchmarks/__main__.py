"""`python -m benchmarks [NAME...]` prints the figures as Markdown, and fails when a target is missed.

Each `bench_NAME.py` has a docstring (a title, then the method) and `rows()`.
"""

import os
import platform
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

names = sys.argv[1:] or [p.stem.removeprefix("bench_") for p in sorted(Path(__file__).parent.glob("bench_*.py"))]
all_met = True
if not sys.argv[1:]:
    print(HEAD)
for name in names:
    benchmark = import_module(f"benchmarks.bench_{name}")
    title, _, method = str(benchmark.__doc__).strip().partition("\n\n")
    print(f"## {title.rstrip('.')}\n\n{method}\n\n| Case | Measured | Target |\n|---|---|---|")
    for row in benchmark.rows():
        print(f"| {row.case} | {row.figures} | {row.target}{'' if row.met else ' (**missed**)'} |", flush=True)
        all_met &= row.met
    print()
sys.exit(0 if all_met else 1)
