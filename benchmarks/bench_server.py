"""Serving a call.

The server's CPU time per call, as the median of 12 rounds in which the servers take turns. One client calls the same
handler, which returns prepared rows of five fields, under each protocol revision. Each server runs with its defaults
and logs only warnings. wirepact checks input and output against the schemas on every call. Start-up is from launch to
the first reply, in a checkout, where wirepact also compares the catalog with its source.
"""

import json
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import cycle, islice, permutations
from pathlib import Path

from benchmarks.measure import Cost, Row, side_by_side
from benchmarks.rows_servers import CURRENT, PREVIOUS, Caller, running, write_project

SERVERS = ("wirepact", "SDK", "FastMCP")
CALLS = {1: 60, 100: 30, 10_000: 1}
TARGETS = {
    ("SDK", "stdio"): (2, 2, 3),
    ("SDK", "HTTP"): (1, 1.5, 3),
    ("FastMCP", "stdio"): (3, 3, 4),
    ("FastMCP", "HTTP"): (2, 2, 4),
}
ROUNDS = 12


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        write_project(root)
        for transport in ("stdio", "HTTP"):
            for revision in (CURRENT, PREVIOUS):
                yield from _calls(root, transport, revision)
        yield _start_up(root)


def _calls(root: Path, transport: str, revision: str) -> Iterator[Row]:
    http = transport == "HTTP"
    with ExitStack() as stack:
        started = {name: stack.enter_context(running(name, root, http=http)) for name in SERVERS}
        callers = {name: Caller(process, port if http else None, revision) for name, (process, port) in started.items()}
        cases = [("rows", count) for count in CALLS] + [("rows_sync", 1)] * (revision == CURRENT)
        for tool, count in cases:
            # Each server goes first as often as the others.
            orders = islice(cycle(permutations(SERVERS)), ROUNDS + 1)
            samples = [
                {name: _cost(started[name][0].pid, callers[name], tool, count) for name in order} for order in orders
            ][1:]
            cost = {name: statistics.median(sample[name] for sample in samples) for name in SERVERS}
            ratios = {peer: cost[peer] / cost["wirepact"] for peer in SERVERS[1:]}
            targets = {peer: TARGETS[peer, transport][list(CALLS).index(count)] for peer in ratios}
            yield Row(
                f"{transport}, {revision}, {count:,} row{'s' * (count > 1)}{', sync handler' * (tool != 'rows')}",
                f"{cost['wirepact'] * 1e3:.2f} ms; " + ", ".join(f"{peer} {ratios[peer]:.1f}x" for peer in ratios),
                ", ".join(f"{target}x" for target in targets.values()),
                all(ratios[peer] >= targets[peer] for peer in ratios),
            )
        # FastMCP is left out, as the target is the SDK's.
        if revision == CURRENT:
            ours, theirs = (_peak_megabytes(started[name][0].pid) for name in SERVERS[:2])
            figures = f"{ours:.0f} MB; {ours / theirs:.2f} of the SDK's"
            yield Row(f"{transport}, peak memory", figures, "1.2", ours <= 1.2 * theirs)


def _cost(pid: int, caller: Caller, tool: str, count: int) -> float:
    before = _cpu_seconds(pid)
    for _ in range(CALLS[count]):
        reply = caller.call(tool, {"count": count, "label": "a"})
    time.sleep(0.01)  # What the server does after it has replied counts too.
    spent = _cpu_seconds(pid) - before
    result = json.loads(reply)["result"]
    assert len(result["structuredContent"]["rows"]) == len(json.loads(result["content"][0]["text"])["rows"]) == count
    return spent / CALLS[count]


def _cpu_seconds(pid: int) -> float:
    """The process's own CPU clock on Linux, which is finer than the ticks in /proc."""
    return time.clock_gettime((~pid << 3) | 2)


def _peak_megabytes(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def _start_up(root: Path) -> Row:
    def first_call(server: str) -> Cost:
        with running(server, root, http=False) as (process, _):
            assert b"structuredContent" in Caller(process, None, CURRENT).call("rows", {"count": 1, "label": "a"})
            return Cost(_cpu_seconds(process.pid), _peak_megabytes(process.pid))

    ours, theirs = side_by_side({name: partial(first_call, name) for name in SERVERS[:2]}).values()
    cpu, memory = ours.cpu_seconds / theirs.cpu_seconds, ours.peak_megabytes / theirs.peak_megabytes
    figures = f"{ours.cpu_seconds:.2f} s, {ours.peak_megabytes:.0f} MB; {cpu:.2f} and {memory:.2f} of the SDK's"
    return Row("Start-up", figures, "1.2", max(cpu, memory) <= 1.2)
