"""Breaking changes.

Whole processes, by CPU time, children included. The history is that of github/github-mcp-server. The hard schema is a
random 3-SAT formula over 40 fields, against another. Each large input has one change, and is timed at two sizes.
"""

import json
import os
import random
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.measure import BIN, ROOT, Cost, Row, run, side_by_side
from wirepact.schema.subset import MAX_CHILD_BYTES, MAX_SECONDS

HISTORY = Path(os.environ.get("WIREPACT_CORPUS", ROOT.parent / "shared" / "data")) / "history" / "github"


def _wirepact(*arguments: str | Path) -> Cost:
    return run([BIN / "wirepact", *arguments], exit_codes=(0, 1))


def _diff(old: Any, new: Any) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, "old.json"), Path(folder, "new.json")]
        for file, schema in zip(files, (old, new), strict=True):
            file.write_text(json.dumps({"tools": [{"name": "tool", "inputSchema": schema}]}))
        return run([BIN / "wirepact", "diff", *files], exit_codes=(1,))


def _object(**properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties)[:1]}


def _fields(count: int, last: Any) -> Any:
    return _object(**{f"f{number}": {"type": "string", "maxLength": number} for number in range(count)}, last=last)


def _kinds(count: int, last: Any) -> Any:
    kinds = [_object(kind={"const": f"k{number}"}, size={"type": "integer"}) for number in range(count)]
    return _object(shape={"anyOf": [*kinds, _object(kind={"const": "last"}, size=last)]})


def _ring(count: int, last: Any) -> Any:
    links = {f"T{number}": _object(id={}, next={"$ref": f"#/$defs/T{number + 1}"}) for number in range(count)}
    closing = {f"T{count}": _object(id=last, next={"$ref": "#/$defs/T0"})}
    return {**_object(first={"$ref": "#/$defs/T0"}), "$defs": links | closing}


def _formula(seed: int) -> Any:
    chance = random.Random(seed)
    fields = {f"v{number}": {"type": "boolean"} for number in range(40)}
    clauses = [
        {"anyOf": [{"properties": {name: {"const": chance.random() < 0.5}}} for name in chance.sample([*fields], 3)]}
        for _ in range(160)
    ]
    return {"type": "object", "properties": fields, "required": [*fields], "allOf": clauses}


_LARGE: dict[str, tuple[Callable[[int, Any], Any], int]] = {
    "fields": (_fields, 1000),
    "kinds in a union": (_kinds, 100),
    "mutually recursive types": (_ring, 100),
}


def rows() -> Iterator[Row]:
    files = HISTORY / "old.json", HISTORY / "new.json"
    costs = side_by_side({verb: partial(_wirepact, verb, *files) for verb in ("diff", "check")})
    diff, check = costs["diff"].cpu_seconds, costs["check"].cpu_seconds
    figures = f"{diff:.2f} s; `check` of both files {check:.2f} s; {diff / check:.1f}x"
    yield Row("`diff` of the GitHub history", figures, "at most 3x `check`", diff <= 3 * check)

    for name, (make, size) in _LARGE.items():
        small, large = (_diff(make(n, {"type": "number"}), make(n, {"type": "integer"})) for n in (size, 10 * size))
        yield Row(f"{size:,} and {10 * size:,} {name}", f"{small.cpu_seconds:.2f} s and {large.cpu_seconds:.2f} s")

    hard = _diff(_formula(1), _formula(2))
    is_bounded = hard.cpu_seconds < MAX_SECONDS + 1 and hard.peak_megabytes < MAX_CHILD_BYTES / 2**20
    figures = f"{hard.cpu_seconds:.1f} s, {hard.peak_megabytes:.0f} MB"
    target = f"undecided after at most {MAX_SECONDS} s of work, plus start-up, in 1 GiB"
    yield Row("A schema made to be hard", figures, target, is_bounded)
