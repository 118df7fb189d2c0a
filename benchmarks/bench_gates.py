"""The full gate and the build

CPU time of `wirepact test --skip-pytest` and `wirepact build`, with the processes that they start, on the App
template, and on the server template with 20 and with 200 more read-only tools that each run a fixture.
"""

import json
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import BIN, ROOT, Row, run, side_by_side

WIREPACT = BIN / "wirepact"
VERBS = {"test": ["test", "--skip-pytest"], "build": ["build"]}

ENTRY = '\n[[tools]]\nname = "t{n}"\ndescription = "Echo."\ninput = "T{n}"\noutput = "T{n}"\nread_only = true\n'
MODEL = '\nclass T{n}(BaseModel):\n    rows{n}: list[Greeting]\n    """Some rows."""\n'
HANDLER = """
from sample.contracts import T{n}
@server.handler("t{n}")
def t{n}(args: T{n}) -> T{n}:
    return args
"""


def project(root: Path, template: str, more_tools: int = 0) -> Path:
    run([WIREPACT, "new", root, "--template", template, "--name", "sample"])
    if template == "app":
        (root / "web/node_modules").symlink_to(ROOT / "node_modules")
    additions = {"wirepact.toml": ENTRY, "src/sample/contracts/__init__.py": MODEL, "src/sample/server.py": HANDLER}
    for name, text in additions.items():
        with (root / name).open("a") as file:
            file.writelines(text.format(n=n) for n in range(more_tools))
    for n in range(more_tools):
        (folder := root / f"fixtures/t{n}").mkdir()
        (folder / "a.json").write_text(json.dumps({"arguments": {f"rows{n}": [{"message": "m"}] * 10}, "run": True}))
    run([WIREPACT, "generate"], cwd=root)
    return root


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        roots = {
            "app template": project(Path(scratch, "app"), "app"),
            "21 tools": project(Path(scratch, "small"), "server", 20),
            "201 tools": project(Path(scratch, "large"), "server", 200),
        }
        for verb, words in VERBS.items():
            contenders = {case: partial(run, [WIREPACT, *words], cwd=root) for case, root in roots.items()}
            costs = side_by_side(contenders, rounds=3)
            growth = costs["201 tools"].cpu_seconds / costs["21 tools"].cpu_seconds
            figures = ", ".join(f"{case}: {cost.cpu_seconds:.2f} s" for case, cost in costs.items())
            yield Row(f"`wirepact {verb}`", figures, "ten times the tools cost under ten times the CPU", growth < 10)
