"""`generate` on contracts of unusual shapes.

Whole processes, at one size and at ten times that. Each figure is what `generate` takes beyond importing the contracts,
which is pydantic's work and is shown beside it.
"""

import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import BIN, Row, run, side_by_side

HEAD = "from enum import Enum\nfrom typing import Literal\nfrom pydantic import BaseModel\n\n"
Modules = dict[str, str]


def _model(name: str, fields: list[str]) -> str:
    return f"\nclass {name}(BaseModel):\n" + "".join(f'    {field}\n    """Documented."""\n' for field in fields)


def deep(size: int) -> Modules:
    levels = [_model(f"L{n}", [f"next: L{n - 1} | None" if n else "leaf: int"]) for n in range(size)]
    return {"__init__": "".join(levels) + _model("Root", [f"top: L{size - 1}"])}


def wide(size: int) -> Modules:
    return {"__init__": _model("Root", [f"field_{n}: list[int] | None = None" for n in range(size)])}


def many_modules(size: int) -> Modules:
    imports = "".join(f"from .m{n} import Part{n}\n" for n in range(size))
    parts = {f"m{n}": _model(f"Part{n}", ["name: str", "count: int = 0"]) for n in range(size)}
    return parts | {"__init__": imports + _model("Root", [f"part_{n}: Part{n}" for n in range(size)])}


def large_enum(size: int) -> Modules:
    members = "".join(f'    M{n} = "m{n}"  #: Documented.\n' for n in range(size))
    return {"__init__": f"class Code(Enum):\n{members}" + _model("Root", [f"{name}: Code" for name in "abc"])}


def large_union(size: int) -> Modules:
    kinds = "".join(_model(f"K{n}", [f'kind: Literal["k{n}"]']) for n in range(size))
    return {"__init__": kinds + _model("Root", [f"one: {' | '.join(f'K{n}' for n in range(size))}"])}


SHAPES: dict[str, tuple[Callable[[int], Modules], int]] = {
    "levels": (deep, 10),
    "fields": (wide, 500),
    "modules": (many_modules, 100),
    "enum members": (large_enum, 500),
    "arms in a union": (large_union, 50),
}
MANIFEST = 'contracts = "shapes"\n[[tools]]\nname = "t"\ndescription = "A tool."\ninput = "Root"\noutput = "Root"\n'


def _costs(modules: Modules) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        (root / "shapes").mkdir()
        (root / "wirepact.toml").write_text(MANIFEST)
        for name, source in modules.items():
            (root / "shapes" / f"{name}.py").write_text(HEAD + source)
        importing = [sys.executable, "-c", "import gc; gc.disable(); import shapes; gc.freeze()"]
        commands = {"import": importing, "generate": [BIN / "wirepact", "generate"]}
        costs = side_by_side({name: partial(run, command, cwd=root) for name, command in commands.items()}, rounds=3)
    return costs["generate"].cpu_seconds - costs["import"].cpu_seconds, costs["import"].cpu_seconds


def rows() -> Iterator[Row]:
    for noun, (shape, size) in SHAPES.items():
        (small, small_import), (large, large_import) = _costs(shape(size)), _costs(shape(10 * size))
        figures = f"{small:.2f} and {large:.2f} s (importing: {small_import:.2f} and {large_import:.2f} s)"
        yield Row(f"{size:,} and {10 * size:,} {noun}", figures, "at most 11x", large <= 11 * small)
