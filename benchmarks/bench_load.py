"""Serving under load.

64 clients on loopback, half of them in each protocol revision, send 100,000 calls over HTTP to one server. A tenth of
the calls have bad arguments. Every call carries a label of its own, which its reply must hold beside the request's id.
Resident memory is read after each fifth of the calls; the first fifth fills the thread pool and the caches.
"""

import json
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from benchmarks.measure import Row
from benchmarks.rows_servers import CURRENT, PREVIOUS, Caller, running, write_project

CLIENTS, CALLS = 64, 100_000


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        write_project(Path(folder))
        with running("wirepact", Path(folder), http=True) as (process, port), ThreadPoolExecutor(CLIENTS) as threads:
            callers = [Caller(process, port, (CURRENT, PREVIOUS)[n % 2]) for n in range(CLIENTS)]
            server = psutil.Process(process.pid)
            right, memory = 0, []
            for start in range(0, CALLS, CALLS // 5):
                numbers = range(start, start + CALLS // 5)
                right += sum(threads.map(_right_replies, callers, (numbers[n::CLIENTS] for n in range(CLIENTS))))
                memory.append(server.memory_info().rss / 2**20)
    yield Row("Replies", f"{right:,} of {CALLS:,} right", "None lost or crossed", right == CALLS)
    readings = ", ".join(f"{megabytes:.1f}" for megabytes in memory)
    yield Row("Memory", f"{readings} MB", "Within 5% of the first", max(memory) <= 1.05 * memory[0])


def _right_replies(caller: Caller, numbers: range) -> int:
    return sum(_is_right(caller, number) for number in numbers)


def _is_right(caller: Caller, number: int) -> bool:
    label, count = f"call_{number}_", number % 4
    is_bad = number % 20 in (0, 9)
    arguments = {"count": count, "label": label} | ({label: True} if is_bad else {})
    reply = json.loads(caller.call("rows_sync" if number % 7 == 0 else "rows", arguments))
    result = reply["result"]
    if reply["id"] != caller.last_id or result["isError"] != is_bad or label not in result["content"][0]["text"]:
        return False
    return is_bad or (result["structuredContent"]["label"], len(result["structuredContent"]["rows"])) == (label, count)
