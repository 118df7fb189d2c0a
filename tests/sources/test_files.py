import io
import json
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from support.fake_server import tool
from support.servers import refusal
from wirepact.catalog import Catalog
from wirepact.cli.source_arguments import SourcesCommand, header_option, sources_argument
from wirepact.sources import read_source

TOOL = tool("café")


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(document, encoding="utf-8", name="tools.json"):
        (tmp_path / name).write_text(json.dumps(document, indent=1, ensure_ascii=False), encoding, newline="\r\n")
        return name

    return save


@pytest.mark.parametrize(
    "document",
    [[TOOL], {"tools": [TOOL]}, {"jsonrpc": "2.0", "id": 1, "result": {"tools": [TOOL], "nextCursor": None}}, TOOL],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_every_form_and_encoding_gives_the_same_catalog(saved, document, encoding):
    assert read_source(saved(document, encoding)) == Catalog([TOOL], origin="tools.json")


def test_a_tool_with_a_key_of_a_wrapper_is_still_one_tool(saved):
    odd = TOOL | {"tools": [], "result": 1, "error": "x"}
    assert read_source(saved(odd)).tools == [odd]


def test_a_generated_catalog_keeps_its_waivers(saved):
    document = Catalog([TOOL], {"ignore": ["no-properties"]}).document()
    assert read_source(saved(document)).extras == {"ignore": ["no-properties"]}


def test_a_files_name_may_hold_a_colon(saved):
    assert read_source(saved([TOOL], name="shop:v2.json")).tools == [TOOL]


@pytest.mark.parametrize(
    ("document", "said"),
    [
        (7, "holds no tool definitions"),
        ({"mcpServers": {}}, "a host's configuration"),
        ({"tools": {"a": {}}}, "`tools` is not a list"),
        ({"tools": [TOOL], "nextCursor": ""}, "one page of a longer list"),
        ({"jsonrpc": "2.0", "id": 1, "error": {"code": 1, "message": "Log in"}}, "an error reply: Log in"),
    ],
)
def test_a_document_that_is_no_whole_list_is_refused(saved, document, said):
    assert said in str(refusal(saved(document)))


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("missing.json", "missing.json: Cannot read the file: No such file"),
        (".", "Is a directory"),
        ("server.py", "as in server.py:mcp"),
        ("127.0.0.1:0/mcp", "start it with http://"),
        ("/dev/zero", "larger than 64 MiB"),
    ],
)
def test_what_is_no_json_file_is_refused(saved, source, said):
    assert said in str(refusal(source))


def test_a_secret_stays_hidden_in_an_address_that_lacks_its_scheme(saved):
    assert "hunter" not in str(refusal("127.0.0.1:0/mcp?key=hunter"))


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps([TOOL]).encode("utf-16"))))
    assert read_source("-") == Catalog([TOOL], origin="<stdin>")
    monkeypatch.setattr(sys, "stdin", None)
    assert "Nothing is piped" in refusal("-").message


def test_reading_a_file_imports_nothing_slow(saved):
    code = "import sys; from wirepact.sources import read_source; read_source(sys.argv[1]); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code, saved([TOOL])], text=True).split()
    assert "wirepact.sources.kinds.file" in imported
    assert not {"mcp", "pydantic", "anyio", "httpx2", "subprocess"} & set(imported)


@click.command(cls=SourcesCommand)
@sources_argument("OLD [NEW]", most=2)
@header_option
def verb(sources, headers):
    click.echo(json.dumps([sources, headers]))


def test_all_that_follows_two_dashes_is_one_source():
    result = CliRunner().invoke(verb, ["-", "-H", "A: b:c", "--", "node", "--help", "--", "-H"])
    assert json.loads(result.output) == [["-", ["node", "--help", "--", "-H"]], {"A": "b:c"}]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "Missing a source"),
        (["--"], "must be followed by the command"),
        (["a", "b", "--", "c"], "Too many sources"),
        (["-", "-"], "only once"),
        (["a", "-H", "hunter"], "Name: value"),
    ],
)
def test_a_wrong_command_line(arguments, said):
    result = CliRunner().invoke(verb, arguments)
    assert (result.exit_code, said in result.output, "hunter" in result.output) == (2, True, False)
