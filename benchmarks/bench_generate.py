"""Generating from Python contracts.

`wirepact generate` beside `pydantic2ts` (pydantic-to-typescript with json-schema-to-typescript), as whole processes on
the same package: two documented 8-field models per tool. Each run starts with no generated files. wirepact writes
the schemas and the catalog as well as the TypeScript. Peak memory is that of the largest process.
"""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import BIN, NODE_BIN, Cost, Row, run, side_by_side

# Tools, the ratio to reach, and rounds.
SIZES = ((5, 2, 15), (100, 4, 9), (1000, 2, 3))

HEAD = """\
from datetime import datetime
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, Field


class Status(StrEnum):
    OPEN = "open"
    CLOSED = "closed"
"""

MODELS = '''

class Query{n}(BaseModel):
    """What to look for in shelf {n}."""

    text: str = Field(description="Words to match.")
    limit: int = Field(20, ge=1, le=100, description="The most rows to return.")
    offset: int = Field(0, description="Rows to skip.")
    exact: bool = Field(False, description="Whether to match whole words.")
    tags: list[str] = Field(default_factory=list, description="Tags that a row must have.")
    status: Status | None = Field(None, description="Only rows in this state.")
    order: Literal["newest", "oldest"] = Field("newest", description="How to sort.")
    score: float | None = Field(None, description="The lowest score to return.")


class Reply{n}(BaseModel):
    """What was found in shelf {n}."""

    id: int
    """The row's number."""
    title: str
    status: Status
    score: float
    tags: list[str]
    counts: dict[str, int]
    updated: datetime
    note: str | None = None
'''

TOOL = """
[[tools]]
name = "search_{n}"
description = "Search shelf {n}."
input = "Query{n}"
output = "Reply{n}"
"""


def rows() -> Iterator[Row]:
    for tools, target, rounds in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            costs = _measure(write_project(Path(folder), tools), rounds)
        ours, check, theirs = costs["generate"], costs["validate"], costs["pydantic2ts"]
        ratio = theirs.cpu_seconds / ours.cpu_seconds
        yield Row(
            f"`generate`, {tools:,} tools",
            f"{ratio:.1f}x ({ours.cpu_seconds:.2f} s against {theirs.cpu_seconds:.2f} s); "
            f"{ours.peak_megabytes:.0f} MB against {theirs.peak_megabytes:.0f} MB",
            f"{target}x, in less memory",
            ratio >= target and ours.peak_megabytes < theirs.peak_megabytes,
        )
        yield Row(
            f"`validate`, {tools:,} tools",
            f"{check.cpu_seconds / ours.cpu_seconds:.2f} of `generate` ({check.cpu_seconds:.2f} s); "
            f"{check.peak_megabytes:.0f} MB",
            "no more than `generate`",
            check.cpu_seconds <= ours.cpu_seconds,
        )


def write_project(root: Path, tools: int) -> Path:
    (root / "shelves").mkdir(parents=True)
    (root / "shelves" / "__init__.py").write_text(HEAD + "".join(MODELS.format(n=n) for n in range(tools)))
    manifest = 'name = "shelves"\ncontracts = "shelves"\n' + "".join(TOOL.format(n=n) for n in range(tools))
    (root / "wirepact.toml").write_text(manifest)
    return root


def _measure(root: Path, rounds: int) -> dict[str, Cost]:
    def generate() -> Cost:
        shutil.rmtree(root / ".wirepact", ignore_errors=True)
        for path in [*root.glob("shelves/*.json"), *root.glob("shelves/*.ts")]:
            path.unlink()
        return run([BIN / "wirepact", "generate"], cwd=root)

    def peer() -> Cost:
        arguments = ["--module", "shelves/__init__.py", "--output", "peer.ts", "--json2ts-cmd", NODE_BIN / "json2ts"]
        return run([BIN / "pydantic2ts", *arguments], cwd=root)

    contenders = {"generate": generate, "validate": lambda: run([BIN / "wirepact", "validate"], cwd=root)}
    return side_by_side(contenders | {"pydantic2ts": peer}, rounds)
