"""TypeScript for other people's schemas.

One process for each side reads the 1,338 schemas of 70 real servers and writes their types, start-up included.
json-schema-to-typescript runs with its default formatting and without; wirepact's output is always formatted.
The last rows time wirepact alone on one schema of growing size, to show that its cost grows no faster.
"""

import json
import os
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.measure import ROOT, Row, run, side_by_side

TOOLS = Path(os.environ.get("WIREPACT_CORPUS", ROOT.parent / "shared" / "data")) / "tools"

OURS = """
import json, pathlib, sys
from wirepact.catalog import Catalog
from wirepact.typescript import render_typescript

for path in sorted(pathlib.Path(sys.argv[1]).glob("*.json")):
    sys.stdout.buffer.write(render_typescript(Catalog(json.loads(path.read_bytes())["tools"])).encode())
"""

THEIRS = """
import { readdirSync, readFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

const [folder, format] = process.argv.slice(1);
for (const file of readdirSync(folder).filter((name) => name.endsWith(".json")))
  for (const tool of JSON.parse(readFileSync(`${folder}/${file}`, "utf8")).tools)
    for (const schema of [tool.inputSchema, tool.outputSchema].filter(Boolean))
      process.stdout.write(await compile(schema, tool.name, { format: format === "formatted" }));
"""


def rows() -> Iterator[Row]:
    peer = ["node", "--input-type=module", "--eval", THEIRS, TOOLS]
    costs = side_by_side(
        {
            "wirepact": partial(run, [sys.executable, "-c", OURS, TOOLS]),
            "formatted": partial(run, [*peer, "formatted"], cwd=ROOT),
            "unformatted": partial(run, [*peer, "unformatted"], cwd=ROOT),
        }
    )
    ours = costs["wirepact"].cpu_seconds
    for mode, target in (("formatted", 4), ("unformatted", 2)):
        theirs = costs[mode].cpu_seconds
        figures = f"{theirs / ours:.1f}x ({ours:.2f} s against {theirs:.2f} s)"
        yield Row(f"1,338 schemas, peer {mode}", figures, f"{target}x", theirs / ours >= target)

    for case, build in (("Properties of one object", _wide), ("A chain of references", _chain)):
        small, large = (_seconds_for(build(nodes)) for nodes in (10_000, 99_990))
        figures = f"{small:.2f} s for 10,000 nodes, {large:.2f} s for 100,000"
        yield Row(case, figures, "at most 15 times as long", large <= 15 * small)


def _wide(nodes: int) -> dict[str, Any]:
    return {"type": "object", "properties": {f"p{number}": {"type": "string"} for number in range(nodes)}}


def _chain(nodes: int) -> dict[str, Any]:
    links = {f"d{n}": {"type": "array", "items": {"$ref": f"#/$defs/d{n + 1}"}} for n in range(nodes // 2)}
    return {"$ref": "#/$defs/d0", "$defs": links | {f"d{len(links)}": {"type": "string"}}}


def _seconds_for(schema: dict[str, Any]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tools.json").write_text(json.dumps({"tools": [{"name": "it", "outputSchema": schema}]}))
        return side_by_side({"": partial(run, [sys.executable, "-c", OURS, folder])}, rounds=1)[""].cpu_seconds
