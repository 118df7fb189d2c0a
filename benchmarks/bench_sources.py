"""Reading a server's tools

A process reads every page of `tools/list` from a stdio server that only prints prepared pages of 100 tools. It does so
with `read_source`, which also bounds the reply and hides secrets, and with the SDK's own client.
"""

import json
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import Row, run, side_by_side

_PAGE = 100

_SERVER = """
import json, sys
pages = open("pages.jsonl").read().splitlines()
hello = '{"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}, "serverInfo": {"name": "s", "version": "1"}}'
for line in sys.stdin:
    message = json.loads(line)
    if "id" in message:
        page = pages[int((message.get("params") or {}).get("cursor", 0))]
        result = {"initialize": hello, "tools/list": page}.get(message["method"])
        body = f'"result": {result}' if result else '"error": {"code": -32601, "message": "Unknown"}'
        print(f'{{"jsonrpc": "2.0", "id": {json.dumps(message["id"])}, {body}}}', flush=True)
"""

_READERS = {
    "wirepact": """
import sys
from wirepact.sources import read_source
assert len(read_source([sys.executable, "server.py"]).tools) == int(sys.argv[1])
""",
    "SDK": """
import sys, anyio
from mcp import Client, StdioServerParameters
async def main():
    async with Client(StdioServerParameters(command=sys.executable, args=["server.py"])) as client:
        tools = (page := await client.list_tools()).tools
        while page.next_cursor is not None:
            tools += (page := await client.list_tools(cursor=page.next_cursor)).tools
    assert len(tools) == int(sys.argv[1])
anyio.run(main)
""",
}


def rows() -> Iterator[Row]:
    for count in (100, 1_000, 10_000):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "server.py").write_text(_SERVER)
            (folder / "pages.jsonl").write_text("\n".join(map(json.dumps, _pages(count))))
            commands = {who: [sys.executable, "-c", code, str(count)] for who, code in _READERS.items()}
            costs = side_by_side({who: partial(run, command, cwd=folder) for who, command in commands.items()}, 3)
        yield Row(f"{count:,} tools", ", ".join(f"{who} {cost.cpu_seconds:.2f} s" for who, cost in costs.items()))


def _pages(count: int) -> Iterator[dict[str, object]]:
    properties = {f"field_{number}": {"type": "string", "description": "Some text. " * 8} for number in range(8)}
    schema = {"type": "object", "properties": properties}
    for start in range(0, count, _PAGE):
        names = (f"tool_{number}" for number in range(start, start + _PAGE))
        tools = [{"name": name, "description": "Does one thing.", "inputSchema": schema} for name in names]
        yield {"tools": tools, "nextCursor": str(start // _PAGE + 1) if start + _PAGE < count else None}
