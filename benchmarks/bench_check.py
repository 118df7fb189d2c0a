"""Checking tool definitions.

`wirepact check` over the 964 tools of 70 public servers, as a whole process, beside a process that only imports
pydantic and jsonschema-rs and parses the same files. The larger case has ten renamed copies of each tool. The
`root_tool` functions are timed in one process, beside pydantic validating the same contract.
"""

import json
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from benchmarks.measure import BIN, ROOT, Cost, Row, run, side_by_side
from wirepact import root_tool
from wirepact.catalog import Catalog
from wirepact.rules import check_catalog, check_static
from wirepact.rules.hosts import HOSTS

CORPUS = Path(os.environ.get("WIREPACT_CORPUS", ROOT.parent / "shared" / "data"))
FLOOR = "import pydantic.main, jsonschema_rs, json, sys; [json.load(open(name, 'rb')) for name in sys.argv[1:]]"


def rows() -> Iterator[Row]:
    files = sorted((CORPUS / "tools").glob("*.json"))
    servers = [json.loads(file.read_bytes())["tools"] for file in files]
    with tempfile.TemporaryDirectory() as folder:
        yield from _processes(files, servers, Path(folder))
    yield from _functions([tool for tools in servers for tool in tools])
    yield _wide_schema()
    with tempfile.TemporaryDirectory() as folder:
        yield _static(Path(folder), servers[0][0])


def _processes(files: list[Path], servers: list[list[Any]], folder: Path) -> Iterator[Row]:
    larger = [folder / file.name for file in files]
    for file, tools in zip(larger, servers, strict=True):
        file.write_text(json.dumps([{**tool, "name": f"{tool['name']}{copy}"} for copy in range(10) for tool in tools]))

    def check(*arguments: str | Path) -> Callable[[], Cost]:
        return lambda: run([BIN / "wirepact", "check", *arguments], exit_codes=[1])

    contenders = {
        "floor": lambda: run([sys.executable, "-c", FLOOR, *files]),
        "check": check(*files),
        "larger": check(*larger),
        "hosts": check(*files, *(f"--host={host}" for host in HOSTS)),
    }
    floor, once, tenfold, hosts = (cost.cpu_seconds for cost in side_by_side(contenders, rounds=7).values())
    yield Row(
        "`check`, 964 tools",
        f"{once * 1000:.0f} ms; importing and reading {floor * 1000:.0f} ms: {once / floor:.2f}x",
        "at most 2x",
        once <= 2 * floor,
    )
    figures = f"{tenfold * 1000:.0f} ms: {tenfold / once:.1f}x that of 964"
    yield Row("`check`, 9,640 tools", figures, "at most 11x", tenfold <= 11 * once)
    yield Row(f"`check`, 964 tools, all {len(HOSTS)} hosts named", f"{hosts * 1000:.0f} ms")


def _functions(tools: list[Any]) -> Iterator[Row]:
    adapter = TypeAdapter(root_tool.RootToolDef)

    def with_pydantic() -> None:
        for tool in tools:
            with suppress(ValidationError):
                adapter.validate_python(tool)

    cases = {
        "`conforms`": lambda: [root_tool.conforms(tool) for tool in tools],
        "`report`": lambda: root_tool.report(tools),
        "`assert_root_tools`": lambda: root_tool.assert_root_tools(tools, ignore=["no-properties", "input-not-object"]),
        "pydantic with `RootToolDef`, which gives no warnings": with_pydantic,
    }
    for case, work in cases.items():
        yield Row(case, f"{_seconds(work) / len(tools) * 1e6:.1f} µs a tool")


def _wide_schema() -> Row:
    def seconds(width: int) -> float:
        properties = {f"p{n}": {"$ref": "#/$defs/Count", "description": "A count.", "default": n} for n in range(width)}
        schema = {"type": "object", "properties": properties, "$defs": {"Count": {"type": "integer"}}}
        return _seconds(lambda: check_catalog(Catalog([{"name": "a", "description": "b", "inputSchema": schema}])))

    narrow, wide = seconds(2_000), seconds(20_000)
    return Row("One tool of 2,000 and of 20,000 references with defaults", f"{narrow * 1000:.0f}, {wide * 1000:.0f} ms")


def _static(folder: Path, tool: Any) -> Row:
    for number in range(2_000):
        call = f"from wirepact.root_tool import def_root_tool\nTOOL = def_root_tool({tool!r})\n"
        (folder / f"m{number}.py").write_text("x = f(1, 2)\n" * 300 + call * (number % 100 == 0), encoding="utf-8")
    return Row(
        "`check --static`, 2,000 files, 20 with a call", f"{_seconds(lambda: check_static([folder])) * 1000:.0f} ms"
    )


def _seconds(work: Callable[[], object]) -> float:
    def once() -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    return statistics.median(once() for _ in range(5))
