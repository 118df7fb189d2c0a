"""How every benchmark measures: whole processes, side by side, by the median of their CPU time."""

import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BIN = Path(sys.executable).parent
NODE_BIN = ROOT / "node_modules" / ".bin"


@dataclass(frozen=True)
class Cost:
    """What a process used, with the children that it waited for."""

    cpu_seconds: float
    peak_megabytes: float


@dataclass(frozen=True)
class Row:
    """One line of the page of figures."""

    case: str
    figures: str
    target: str = ""
    met: bool = True


def run(command: Sequence[str | Path], *, cwd: Path | None = None, exit_codes: Sequence[int] = (0,)) -> Cost:
    """Run a command once. Raises when it ends in a way that was not expected."""
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(command, cwd=cwd, env=environment, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in exit_codes:
            output.seek(0)
            raise RuntimeError(f"{command} ended with {process.returncode}:\n{output.read().decode()[-2000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def side_by_side(contenders: Mapping[str, Callable[[], Cost]], rounds: int = 5) -> dict[str, Cost]:
    """Median costs. Contenders take turns, after one unmeasured round that compiles everyone's bytecode."""
    samples = [{name: measure() for name, measure in contenders.items()} for _ in range(rounds + 1)][1:]
    return {
        name: Cost(
            statistics.median(sample[name].cpu_seconds for sample in samples),
            statistics.median(sample[name].peak_megabytes for sample in samples),
        )
        for name in contenders
    }
