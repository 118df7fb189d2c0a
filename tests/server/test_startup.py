"""The refusals to start."""

import json
import shutil
import subprocess
import sys
from collections.abc import Awaitable, Sequence
from functools import partial, wraps
from importlib import import_module
from typing import Annotated, Any, Literal

import anyio
import pytest
from click.testing import CliRunner
from mcp import Client
from mcp.server.mcpserver import Context, Resolve
from mcp.types import InputRequiredResult

from support import write_files
from support.serving import importable
from wirepact import Result, Server, WirepactError
from wirepact.cli import main
from wirepact.manifest import load_manifest
from wirepact.project.generate import generate
from wirepact.server.annotations import returns_only
from wirepact.testing import call_tool


def problems(server):
    with pytest.raises(WirepactError) as caught:
        server.check()
    return caught.value.findings


def test_names_every_problem_at_once(make_server, contracts):
    def parcel(args: contracts.Order, stray) -> contracts.Reading: ...

    def ping(args: contracts.Case): ...

    server = make_server({"parcel": parcel, "ping": ping, "even": lambda: 0, "tags": None, "tag": print, "flag": None})
    server.handler("count")(lambda args: 1)
    server.add_tool(lambda case: True, name="flag", description="Twice.")
    server.add_tool(lambda: 1, name="bare")
    found = problems(server)
    assert sorted((finding.tool, finding.rule) for finding in found) == [
        ("bare", "blank-description"),
        ("bare", "no-properties"),
        ("count", "duplicate-handler"),
        ("even", "handler-signature"),
        ("flag", "duplicate-handler"),
        *[("parcel", "handler-signature")] * 3,
        ("ping", "handler-signature"),
        ("tag", "unknown-tool"),
        ("tags", "no-handler"),
    ]
    takes = next(finding for finding in found if "takes" in finding.message)
    assert takes.message == "The handler takes Order, but the manifest's input is Case."
    assert (takes.file.endswith("test_startup.py"), takes.line) == (True, parcel.__code__.co_firstlineno)


async def enter_sdk_client(server):
    async with Client(server):
        pass


@pytest.mark.parametrize(
    "start",
    [
        Server.streamable_http_app,
        Server.sse_app,
        lambda server: server.run("streamable-http", port=0),
        lambda server: call_tool(server, "ping"),
        lambda server: anyio.run(enter_sdk_client, server),
    ],
)
def test_every_way_of_starting_refuses(make_server, start):
    with pytest.raises(WirepactError, match="no-handler"):
        start(make_server({"tags": None}))


def test_return_annotations(contracts):
    parcel, maybe, tags = contracts.Parcel, contracts.MaybeParcel, contracts.Tags
    insured = import_module("depot.handlers").Insured
    for output, agreeing, disagreeing in [
        (
            parcel,
            [Any, insured, Result, Result[parcel], Result[None] | parcel, parcel | InputRequiredResult],
            [None, dict, maybe, Result[contracts.Order], list[parcel], Awaitable[str]],
        ),
        (maybe, [parcel, None, parcel | None, Awaitable[maybe]], [str | None]),
        (tags, [list[str], list, list[Literal["a"]], Annotated[tags, "x"]], [list[int], set[str], str]),
        (Sequence[float], [list[int], tuple[float, ...]], [list[str]]),
    ]:
        assert [given for given in agreeing + disagreeing if returns_only(given, output)] == agreeing


def test_any_callable_can_be_a_handler(make_server, contracts):
    def decorated(function):
        return wraps(function)(lambda *args, **named: function(*args, **named))

    @decorated
    async def count(args: contracts.Case, /, *, ctx: Context | None = None, limit=3) -> int:
        return limit if ctx else 0

    class Flag:
        # Names that this module lacks, as when they are imported for a type checker only.
        async def __call__(self, ctx: "Context[Any, Any]", args: "Case") -> "Result[Flag]":  # noqa: F821
            return Result(True)

    def shout(args: contracts.Case, case: str) -> str:
        return (args.case + case).upper()

    def word(prefix, args: contracts.Case, loud: Annotated[str, Resolve(shout)]) -> str:
        return prefix + loud

    server = make_server({"count": count, "flag": Flag(), "word": partial(word, ">")})
    results = [call_tool(server, tool, {"case": "a"}).structured_content for tool in ("count", "flag", "word")]
    assert results == [3, True, ">AA"]


def test_a_handler_that_returns_a_contract_type_needs_an_output_in_the_manifest(make_server, contracts):
    def loose(args) -> Result[contracts.Parcel] | None: ...

    [finding] = problems(make_server({"loose": loose}))
    assert 'output = "Parcel"' in finding.help


def test_an_annotation_that_cannot_be_read(make_server):
    def word(args: "Nowhere"): ...  # noqa: F821

    [finding] = problems(make_server({"word": word}))
    assert "Nowhere" in finding.message


def test_a_tool_added_while_serving_keeps_the_root_tool_contract(make_server):
    server = make_server()
    server.check()
    server.add_tool(lambda: 1, name="waived", description="The manifest waives its lack of properties.")
    for name in ("bare", "ping"):
        with pytest.raises(WirepactError):
            server.add_tool(lambda: 1, name=name, description="Refused.")
    assert [tool.name for tool in anyio.run(server.list_tools)][-2:] == ["ping", "waived"]


MANIFEST = """
contracts = "tiny.contracts"
server = "tiny.server:server"

[[tools]]
name = "greet"
description = "Greet."
input = "Name"
"""
SERVER = """
from wirepact import Server

server = Server("tiny.contracts", log_level=None)

@server.handler("greet")
def greet(args):
    return args.name
"""


@pytest.fixture
def tiny(tmp_path):
    contracts = "from pydantic import BaseModel\nclass Name(BaseModel):\n    name: str\n"
    files = {"tiny/__init__.py": "", "tiny/contracts/__init__.py": contracts, "tiny/server.py": SERVER}
    write_files(tmp_path, {"wirepact.toml": MANIFEST, **files})
    with importable(tmp_path, "tiny"):
        generate(load_manifest(tmp_path))
    return tmp_path


def test_a_checkout_refuses_a_stale_catalog(tiny):
    with (tiny / "tiny/contracts/__init__.py").open("a") as source:
        source.write("    age: int = 0\n")
    with importable(tiny, "tiny"):
        [finding] = problems(import_module("tiny.server").server)
    assert (finding.rule, finding.help) == ("stale-catalog", "Run `wirepact generate`.")
    assert "greet" in finding.message


def test_a_program_that_is_refused_prints_why_and_no_traceback(tiny):
    (tiny / "tiny/contracts/tools.json").unlink()
    script = "from tiny.server import server; server.run()"
    done = subprocess.run([sys.executable, "-c", script], cwd=tiny, input="", capture_output=True, text=True)
    assert (done.returncode, done.stdout, "Traceback" in done.stderr) == (2, "", False)
    assert "wirepact generate" in done.stderr


def test_a_script_that_its_handlers_import_again_is_told_so(tiny):
    script = "from wirepact import Server\nserver = Server('tiny.contracts')\nimport handlers\n"
    handlers = "from app import server\nserver.handler('greet')(lambda args: args)\n"
    write_files(tiny, {"app.py": f"{script}if __name__ == '__main__':\n    server.run()\n", "handlers.py": handlers})
    done = subprocess.run([sys.executable, "app.py"], cwd=tiny, input="", capture_output=True, text=True)
    assert (done.returncode, "Python ran app.py twice, as `__main__` and as `app`" in done.stderr) == (2, True)


@pytest.mark.parametrize("content", [None, "{", '{"tools": [7]}'])
def test_a_missing_or_damaged_catalog_is_refused_at_the_start_not_at_import(tiny, content):
    path = tiny / "tiny/contracts/tools.json"
    path.write_text(content) if content else path.unlink()
    with importable(tiny, "tiny"):
        server = import_module("tiny.server").server
        assert problems(server)[0].file.endswith("tools.json")


def test_an_unknown_package():
    assert [finding.rule for finding in problems(Server("no_such.contracts", log_level=None))] == ["no-contracts"]


def test_an_installed_server_needs_no_manifest_or_source_and_still_checks(tiny):
    installed = tiny / ".venv/lib/site-packages"
    shutil.move(tiny / "tiny", installed / "tiny")
    subprocess.run([sys.executable, "-S", "-m", "compileall", "-qb", installed], check=True)
    for source in installed.rglob("*.py"):
        source.unlink()
    (tiny / "wirepact.toml").write_text(MANIFEST.replace("Greet.", "Changed since."))
    with importable(installed, "tiny"):
        server = import_module("tiny.server").server
        assert call_tool(server, "greet", {"name": "Ada"}).content[0].text == "Ada"
        assert call_tool(server, "greet", {"name": 1}).is_error


def test_a_catalog_that_breaks_the_root_tool_contract_is_refused(tiny):
    (tiny / "wirepact.toml").unlink()
    path = tiny / "tiny/contracts/tools.json"
    path.write_text(json.dumps(json.loads(path.read_text())).replace("Greet.", " "))
    with importable(tiny, "tiny"):
        assert [finding.rule for finding in problems(import_module("tiny.server").server)] == ["blank-description"]


@pytest.mark.parametrize(
    ("line", "message"), [("", "names no server"), ('server = "tiny.server:greet"', "not a wirepact Server")]
)
def test_the_manifest_must_name_a_server(tiny, line, message):
    (tiny / "wirepact.toml").write_text(MANIFEST.replace('server = "tiny.server:server"', line))
    with importable(tiny, "tiny"):
        done = CliRunner().invoke(main, ["serve", "--http", "--port", "0", "--dir", str(tiny)])
    assert (done.exit_code, message in done.stderr) == (2, True)


def test_importing_the_test_helpers_and_result_does_not_import_the_sdk():
    script = "import sys, wirepact.testing; from wirepact import Result; sys.exit('mcp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
