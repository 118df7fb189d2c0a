"""An MCP server on the standard library alone, which starts at once and misbehaves on request.

Run as a script, it serves stdio with the behaviours named in its arguments. Tests also put `reply_to` behind HTTP.
"""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

MALFORMED = [
    {"name": "no_schema", "description": None, "x-vendor": {"kept": None}},
    {"name": 7, "inputSchema": "object"},
    {"name": "bad_header", "inputSchema": {"type": "object", "properties": {"a": {"x-mcp-header": "a b"}}}},
    "junk",
    None,
]


def tool(name, description="Does one thing."):
    properties = {"text": {"type": "string", "description": "Any text."}}
    return {"name": name, "description": description, "inputSchema": {"type": "object", "properties": properties}}


PAGES = {
    "malformed": lambda cursor: {"tools": MALFORMED},
    "paged": lambda cursor: {
        None: {"tools": [tool("a")], "nextCursor": ""},
        "": {"tools": [], "nextCursor": "last"},
        "last": {"tools": [tool("b")], "nextCursor": None},
    }[cursor],
    "endless": lambda cursor: {"tools": [], "nextCursor": str(int(cursor or 0) + 1)},
    "looping": lambda cursor: {"tools": [tool("a")], "nextCursor": ""},
    "number-cursor": lambda cursor: {"tools": [], "nextCursor": 2},
    "no-list": lambda cursor: {"tools": {}},
    "no-object": lambda cursor: [],
    "nan": lambda cursor: {"tools": [{"name": "a", "default": float("nan")}]},
    "deep": lambda cursor: {"tools": json.loads("[" * 400 + "]" * 400)},
    "large": lambda cursor: {"tools": [tool("a", "x" * 3_000_000)], "nextCursor": "more" if cursor is None else None},
    "reversed": lambda cursor: {"tools": [tool("b"), tool("a")]},
    "echo": lambda cursor: {"tools": [tool(Path.cwd().name, f"{os.environ.get('SHOP_TOKEN')} {sys.argv[2:]}")]},
}


def reply_to(message, behaviours):
    """The reply to one message, or None."""
    method, params = message["method"], message.get("params") or {}
    revision = next((word for word in behaviours if word.startswith("202")), "2025-11-25")
    if "id" not in message or (method == "tools/list" and "hang-on-list" in behaviours):
        return None
    if method == "server/discover" and revision == "2026-07-28":
        result = {"supportedVersions": [revision], "capabilities": {"tools": {}}}
        result |= {"resultType": "complete", "ttlMs": 0, "cacheScope": "public"}
    elif method == "initialize" and revision != "2026-07-28":
        result = {"protocolVersion": revision, "capabilities": {"tools": {}}}
        result |= {} if "nameless" in behaviours else {"serverInfo": {"name": "fake", "version": str(time.time())}}
    elif method == "tools/list" and "no-tools" not in behaviours:
        page = next((PAGES[word] for word in behaviours if word in PAGES), lambda _: {"tools": [tool("a"), tool("b")]})
        result = page(params.get("cursor"))
    else:
        return {"jsonrpc": "2.0", "id": message["id"], "error": {"code": -32601, "message": "Method not found"}}
    return {"jsonrpc": "2.0", "id": message["id"], "result": result}


def main(behaviours):
    if "stubborn" in behaviours:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if "parent" in behaviours:
        child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(120)"])
        Path("pids").write_text(f"{os.getpid()} {child.pid}")
    if "crash" in behaviours:
        sys.stderr.write("early\n" * 50_000 + f"\x1b[2Jno database for {os.environ.get('SHOP_TOKEN')}\n")
        sys.exit(3)
    if "banner" in behaviours:
        print("Listening on port 3000", flush=True)
    while "flood" in behaviours:
        sys.stdout.write("x" * 2**20)
    if "hang" in behaviours:
        print("waiting for a login", file=sys.stderr, flush=True)
        time.sleep(120)
    for line in sys.stdin:
        message = json.loads(line)
        if message["method"] == "server/discover" and "exit-on-unknown" in behaviours:
            sys.exit("expected initialize")
        if message["method"] == "tools/call":
            sys.exit("cannot call")
        if "sloppy" in behaviours and message["method"] not in ("initialize", "tools/list"):
            print(json.dumps({"level": "debug", "got": message}))
            print(json.dumps({"jsonrpc": "2.0", "id": message.get("id"), "result": None}), flush=True)
        elif reply := reply_to(message, behaviours):
            print(json.dumps(reply), end="\r\n", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
