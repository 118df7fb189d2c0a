"""Refusing schemas that are out of bounds.

Each case is a whole process whose address space is capped at 1 GB. `generate` reads the schema from an adopted
server's tool list; `validate` finds it in place of a generated schema file. The figure is the median CPU time of three
runs, and a run counts only if it ends in the refusal that names the limit.
"""

import json
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tests.support import large_schemas as large

from benchmarks.measure import BIN, Row, run

TARGET_SECONDS = 2
_CAPPED = ["sh", "-c", 'ulimit -v 1048576 && exec "$@"', "sh", str(BIN / "wirepact")]


def _cases() -> Iterator[tuple[str, str, str]]:
    """The name, the schema's text, and words of the refusal."""
    yield "4 MiB and a byte", json.dumps(large.of_size(4 * 2**20 + 1)), "limit is 4,194,304"
    yield "40 MiB", json.dumps(large.of_size(40 * 2**20)), "limit is 4,194,304"
    yield "129 levels", json.dumps(large.of_depth(129)), "limit is 128"
    yield "50,000 levels", '{"not":' * 49_999 + "{}" + "}" * 49_999, "limit is 128"
    yield "100,001 nodes", json.dumps(large.of_nodes(100_001)), "limit is 100,000"
    yield "1,000,000 nodes", json.dumps({"anyOf": [{}] * 999_999}), "limit is 100,000"
    yield "1,000,001 units of reference work", json.dumps(large.of_work(1_000_001)), "limit is 1,000,000"
    yield "References that double 40 times", json.dumps(large.doubling(40)), "limit is 1,000,000"
    yield "References that double 30,000 times", json.dumps(large.doubling(30_000)), "limit is 1,000,000"
    yield "A chain of 99,000 references", json.dumps(large.of_chain(99_000)), "limit is 128"
    yield "An external reference", json.dumps({"$ref": "other.json"}), "is external"


def _serve(project: Path, schema: str) -> None:
    (project / "server.json").write_text(f'{{"tools": [{{"name": "big", "inputSchema": {schema}}}]}}')


def _refusal(project: Path, verb: str, exit_code: int, words: str) -> float:
    said = subprocess.run([*_CAPPED, verb], cwd=project, capture_output=True, text=True)
    if words not in said.stdout + said.stderr:
        raise RuntimeError(f"{verb} did not say {words!r}:\n{said.stdout[-1000:]}{said.stderr[-1000:]}")
    costs = [run([*_CAPPED, verb], cwd=project, exit_codes=[exit_code]) for _ in range(3)]
    return statistics.median(cost.cpu_seconds for cost in costs)


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder)
        (project / "wirepact.toml").write_text('source = "server.json"\nout = "out"\n')
        for case, schema, words in _cases():
            _serve(project, schema)
            generating = _refusal(project, "generate", 2, words)
            _serve(project, '{"type": "object"}')
            run([*_CAPPED, "generate"], cwd=project)
            (project / "out/big_input.schema.json").write_text(schema)
            validating = _refusal(project, "validate", 1, words)
            yield Row(
                case,
                f"generate {generating:.2f} s, validate {validating:.2f} s",
                f"under {TARGET_SECONDS} s",
                max(generating, validating) < TARGET_SECONDS,
            )
