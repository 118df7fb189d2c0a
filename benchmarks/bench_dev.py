"""From a save to its effect, in `wirepact dev`.

Wall time, since a wait is what the developer feels; the median of 5 rounds, in which the contenders take turns. A save
changes one contract, once `dev` is at rest. It is timed until `contracts.ts` holds the change, and until a call gives
the new result. The first is held to one `wirepact generate` of a like change plus the debounce; the second to that plus
one `wirepact serve`, from its start to its first answer. In the last case each save follows the one before at once,
when the spare processes have had no time to warm up.
"""

import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil
from tests.support.dev import PATIENCE_SECONDS, Dev

from benchmarks.measure import BIN, Row, run
from wirepact.preview.watching import DEBOUNCE_MILLISECONDS

ROUNDS = 5
DEBOUNCE = 2 * DEBOUNCE_MILLISECONDS / 1000
CONTRACTS = "shop/contracts/__init__.py"
HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}


def write_project(root: Path, tools: int) -> Path:
    manifest = 'contracts = "shop.contracts"\nserver = "shop.server:server"\n'
    contracts = "from typing import Literal\nfrom pydantic import BaseModel\n"
    server = 'from shop.contracts import *\nfrom wirepact import Server\nserver = Server("shop.contracts")\n'
    for n in range(tools):
        manifest += f'[[tools]]\nname = "t{n}"\ndescription = "Tool {n}."\ninput = "In{n}"\noutput = "Out{n}"\n'
        contracts += (
            f'class In{n}(BaseModel):\n    query: str\n    """What to find."""\n'
            f"class Row{n}(BaseModel):\n    name: str\n    price: float\n    tags: list[str]\n"
            f"class Out{n}(BaseModel):\n    rows: list[Row{n}]\n"
        )
        contracts += '    mark: Literal["mark0"] = "mark0"\n' if n == 0 else ""
        server += f'@server.handler("t{n}")\ndef t{n}(args: In{n}) -> Out{n}:\n    return Out{n}(rows=[])\n'
    (root / CONTRACTS).parent.mkdir(parents=True)
    files = {"wirepact.toml": manifest, "shop/__init__.py": "", CONTRACTS: contracts, "shop/server.py": server}
    for name, text in files.items():
        (root / name).write_text(text)
    return root


def rest(dev: Dev) -> None:
    """Wait until the spare processes have stopped working."""

    def used() -> dict[int, float]:
        seconds = {}
        for child in psutil.Process(dev.process.pid).children():
            with suppress(psutil.NoSuchProcess):
                seconds[child.pid] = sum(child.cpu_times()[:2])
        return seconds

    dev.settled()
    before = None
    while before != (before := used()):
        time.sleep(0.2)


def time_save(dev: Dev, number: int) -> tuple[float, float]:
    typescript, mark, server = dev.root / "shop/contracts/contracts.ts", f"mark{number + 1}", dev.state["server"]
    began = time.perf_counter()
    dev.edit(CONTRACTS, f"mark{number}", mark)
    while mark not in typescript.read_text():
        assert time.perf_counter() - began < PATIENCE_SECONDS, dev.terminal
        time.sleep(0.003)
    generated = time.perf_counter() - began
    dev.until(lambda state: state["server"] != server)
    assert dev.call("t0", query="")["structuredContent"]["mark"] == mark
    return generated, time.perf_counter() - began


def time_by_hand(root: Path, number: int) -> tuple[float, float]:
    path = root / CONTRACTS
    path.write_text(path.read_text().replace(f"mark{number}", f"mark{number + 1}"))
    began = time.perf_counter()
    run([BIN / "wirepact", "generate"], cwd=root)
    generated = time.perf_counter() - began
    with subprocess.Popen(
        [BIN / "wirepact", "serve"], cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as server:
        assert server.stdin and server.stdout
        server.stdin.write(
            json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": HELLO}).encode() + b"\n"
        )
        server.stdin.flush()
        assert "result" in json.loads(server.stdout.readline())
        return generated + DEBOUNCE, time.perf_counter() - began + DEBOUNCE


def compare(case: str, tools: int, *, at_rest: bool = True) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        watched, by_hand = (write_project(Path(scratch, name), tools) for name in ("watched", "by-hand"))
        saves, budgets = [], []
        with Dev(watched) as dev:
            for number in range(ROUNDS + 1):
                rest(dev)
                budgets.append(time_by_hand(by_hand, number))
                if not at_rest:
                    time_save(dev, 2 * number)
                saves.append(time_save(dev, number if at_rest else 2 * number + 1))
    for index, effect in enumerate(("`contracts.ts`", "a callable server")):
        ours, budget = (statistics.median(sample[index] for sample in samples[1:]) for samples in (saves, budgets))
        figures = f"{ours * 1000:,.0f} ms against {budget * 1000:,.0f} ms: {budget / ours:.1f}x"
        yield Row(f"{case}: save to {effect}", figures, "1x" if at_rest else "", ours <= budget or not at_rest)


def rows() -> Iterator[Row]:
    yield from compare("3 tools", 3)
    yield from compare("200 tools", 200)
    yield from compare("3 tools, saves back to back", 3, at_rest=False)
