"""A stdio server that keeps the protocol but for the flaws named as its arguments. It imports no SDK, to start fast.

Each call to a tool is appended to calls.log in the current folder.
"""

import json
import sys
from pathlib import Path

MODERN = "2026-07-28"
APPS = "io.modelcontextprotocol/ui"
ADDRESS = "ui://flawed/card.html"
NUMBER = {"type": "object", "properties": {"n": {"type": "integer", "description": "A number."}}, "required": ["n"]}
TOOLS = [
    {
        "name": "double",
        "description": "Double a number.",
        "inputSchema": NUMBER,
        "outputSchema": NUMBER,
        "annotations": {"readOnlyHint": True},
        "_meta": {"ui": {"resourceUri": ADDRESS}},
    },
    {"name": "wipe", "description": "Delete a row.", "inputSchema": NUMBER},
]


class Refusal(Exception):
    pass


class Server:
    def __init__(self, flaws):
        self.flaws, self.revision, self.has_apps = flaws, MODERN, False

    def capabilities(self):
        offered = {"tools": {}, "resources": {}, "extensions": {APPS: {}}}
        offered |= {name: {} for name in ("prompts", "logging", "completions") if f"boasts-{name}" in self.flaws}
        return {name: value for name, value in offered.items() if f"hides-{name}" not in self.flaws}

    def server_discover(self, params):
        if "old-only" in self.flaws:
            raise Refusal(-32601)
        return {"supportedVersions": [MODERN], "capabilities": self.capabilities()}

    def initialize(self, params):
        if "modern-only" in self.flaws:
            raise Refusal(-32022)
        self.revision = "2025-06-18" if "old-only" in self.flaws else params["protocolVersion"]
        self.has_apps = APPS in params["capabilities"].get("extensions", {})
        info = {"name": "flawed", "version": "1"}
        return {"protocolVersion": self.revision, "capabilities": self.capabilities(), "serverInfo": info}

    def tools_list(self, params):
        double, wipe = json.loads(json.dumps(TOOLS))
        if "reworded" in self.flaws:
            double["description"] = "Twice."
        if "boolean-as-text" in self.flaws:
            double["annotations"]["readOnlyHint"] = "true"
        if "array-output" in self.flaws:
            wipe["outputSchema"] = {"type": "array"}
        if "null-title" in self.flaws:
            wipe["title"] = None
        if "cursor" not in params:
            return {"tools": [] if "needs-apps" in self.flaws and not self.has_apps else [double], "nextCursor": ""}
        return {"tools": [wipe, *([wipe | {"name": "extra"}] if "extra-tool" in self.flaws else [])]}

    def resources_list(self, params):
        return {"resources": [{"uri": ADDRESS, "name": "card"}]}

    def resources_read(self, params):
        if "app-missing" in self.flaws:
            raise Refusal(-32602)
        mime = "text/html" if "app-mime" in self.flaws else "text/html;profile=mcp-app"
        return {"contents": [{"uri": ADDRESS, "mimeType": mime, "text": "<p>card</p>"}]}

    def tools_call(self, params):
        with Path("calls.log").open("a") as log:
            print(json.dumps([params["name"], params["arguments"]]), file=log)
        if params["name"] not in ("double", "wipe"):
            if "unknown-as-result" in self.flaws:
                return {"content": [], "isError": True}
            raise Refusal(-32603 if "unknown-wrong-code" in self.flaws else -32602)
        if not isinstance(n := params["arguments"].get("n"), int):
            if "bad-as-error" in self.flaws:
                raise Refusal(-32602)
            return {"content": [{"type": "text", "text": "n?"}], "isError": "takes-anything" not in self.flaws}
        return self.doubled(n)

    def doubled(self, n):
        if "crashes" in self.flaws:
            sys.exit("out of memory")
        if "bad-notification" in self.flaws:
            send({"method": "notifications/message", "params": {"level": "loud", "data": n}})
        value = {"n": "many" if "breaks-schema" in self.flaws else 3 * n if "triples" in self.flaws else 2.0 * n}
        result = {"content": [{"type": "text", "text": json.dumps(value)}], "structuredContent": value}
        result |= {"content": []} if "no-text" in self.flaws else {}
        result |= {"isError": True} if "fails" in self.flaws else {}
        return {key: item for key, item in result.items() if f"no-{key}" not in self.flaws}

    def reply_to(self, request):
        params = request.get("params", {})
        if client := params.get("_meta", {}).get("io.modelcontextprotocol/clientCapabilities"):
            self.has_apps = APPS in client.get("extensions", {})
        try:
            if not (answer := getattr(self, request["method"].replace("/", "_"), None)):
                raise Refusal(-32601)
            result = answer(params)
        except Refusal as refusal:
            return {"error": {"code": refusal.args[0], "message": "No."}}
        if self.revision == MODERN and not ("no-envelope" in self.flaws and request["method"] == "resources/list"):
            result |= {"resultType": "complete", "ttlMs": 0, "cacheScope": "private"}
        return {"result": result}


def send(message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


if __name__ == "__main__":
    server = Server(sys.argv[1:])
    for line in sys.stdin:
        if "id" in (request := json.loads(line)):
            reply = server.reply_to(request)
            if not ("hangs" in server.flaws and "structuredContent" in reply.get("result", {})):
                send({"id": request["id"], **reply})
