"""Servers that others wrote, or wrote the framework of, each started locally."""

import json
import os
import sys

import pytest
from click.testing import CliRunner

from support import ROOT, tsc, write_files
from support.git import commit_all
from support.servers import EVERYTHING, listening, names
from wirepact.cli import main
from wirepact.sources import read_source

PYTHON_SERVER = '''
    import sys
    from {module} import {kind}

    mcp = {kind}("shop")

    @mcp.tool()
    def price(item: str, count: int = 1) -> float:
        """The price of some items."""
        return 2.5 * count

    if __name__ == "__main__":
        mcp.run("streamable-http", port=int(sys.argv[1])) if sys.argv[1:] else mcp.run()
'''
SDK = PYTHON_SERVER.format(module="mcp.server.mcpserver", kind="MCPServer")
FASTMCP = PYTHON_SERVER.format(module="fastmcp", kind="FastMCP")
# The reference server takes no host, and would listen on every interface.
ON_LOOPBACK = (
    "data:text/javascript,import {Server} from 'node:net'; const listen = Server.prototype.listen;"
    "Server.prototype.listen = function (port, then) { return listen.call(this, port, '127.0.0.1', then) }"
)


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FASTMCP_CHECK_FOR_UPDATES", "off")
    return tmp_path


def run(*arguments, code=0):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.stdout


def checked(*arguments, code):
    report = json.loads(run("check", "--format", "json", *arguments, code=code))
    return report["checked"], [(finding["rule"], finding["tool"], finding["path"]) for finding in report["findings"]]


@pytest.fixture(scope="module")
def everything_over_stdio():
    return checked("--", *EVERYTHING, code=1)


def test_the_reference_server_is_checked_over_stdio(everything_over_stdio):
    count, findings = everything_over_stdio
    assert count >= 12
    assert ("no-properties", "get-env") in [finding[:2] for finding in findings]


@pytest.mark.parametrize(("transport", "path"), [("streamableHttp", "/mcp"), ("sse", "/sse")])
def test_it_gives_the_same_findings_over_http(everything_over_stdio, transport, path):
    command = ["node", "--import", ON_LOOPBACK, *EVERYTHING[1:], transport]
    with listening(lambda port: (command, {"PATH": os.environ["PATH"], "PORT": str(port)})) as address:
        assert checked(address + path, code=1) == everything_over_stdio


@pytest.mark.parametrize("source", [SDK, FASTMCP], ids=["sdk", "fastmcp"])
def test_a_python_server_gives_one_catalog_by_import_stdio_and_http(root, source):
    write_files(root, {"server.py": source})
    imported = read_source("server:mcp")
    assert names(imported) == ["price"]
    with listening(lambda port: ([sys.executable, "server.py", str(port)], None)) as address:
        assert read_source(f"{address}/mcp").tools == imported.tools
    assert read_source([sys.executable, "server.py"]).tools == imported.tools


def test_a_wirepact_server_gives_its_generated_catalog():
    shop = ROOT / "examples/shop"
    generated = read_source("src/shop/contracts/tools.json", root=shop)
    assert read_source("shop.server:server", root=shop).tools == generated.tools


def test_a_typescript_server_is_adopted(root):
    assert "no-properties:get-env" in run("init", "--", *EVERYTHING)
    report = json.loads(run("validate", "--format", "json", code=1))
    violations = {finding["rule"] for finding in report["findings"] if finding["severity"] == "violation"}
    assert violations == {"no-properties"}
    use = 'import type { Tools } from "./contracts/contracts";\nexport const input: Tools["echo"]["input"] = '
    write_files(root, {"right.ts": use + '{ message: "hi" };', "wrong.ts": use + "{ message: 1 };"})
    assert [error.partition("(")[0] for error in tsc(root, "right.ts", "wrong.ts")] == ["wrong.ts"]


def test_a_changed_parameter_of_an_adopted_fastmcp_server_fails_both_gates(root):
    write_files(root, {"server.py": FASTMCP})
    run("init", "server.py:mcp")
    commit_all(root)
    run("validate")
    write_files(root, {"server.py": FASTMCP.replace("item: str", "item: int")})
    assert "stale" in run("validate", code=1)
    [finding] = json.loads(run("diff", "git:HEAD", "--format", "json", code=1))["findings"]
    assert (finding["tool"], finding["severity"], "item" in finding["path"]) == ("price", "violation", True)
