import pytest

from support import write_files
from support.servers import names, refusal
from wirepact.sources import connect, read_source

LOW_LEVEL = """
    from mcp.server import Server
    from mcp_types import ListToolsResult, Tool

    async def list_tools(context, params):
        if params is None or params.cursor is None:
            return ListToolsResult(tools=[Tool(name="a", input_schema={"type": "object"})], next_cursor="more")
        return ListToolsResult(tools=[Tool(name="b", input_schema={"type": "object"})])

    server = Server("paged", on_list_tools=list_tools)
"""


def test_a_list_is_read_whatever_the_module_prints_or_parses(tmp_path, capfd):
    source = """
        import argparse, os, sys, types
        argparse.ArgumentParser().parse_args()
        print("loading", sys.stdin.read())
        os.write(1, b"raw")
        TOOLS = ({"name": "a"}, types.MappingProxyType({"name": "b"}), None)
    """
    write_files(tmp_path, {"src/shop/tools.py": source})
    assert read_source("shop.tools:TOOLS", root=tmp_path).tools == [{"name": "a"}, {"name": "b"}, None]
    assert capfd.readouterr() == ("", "")


def test_each_reading_sees_the_file_as_it_is(tmp_path):
    for name in ("first", "and_then"):
        write_files(tmp_path, {"my café/tools.py": f"TOOLS = {{'tools': [{{'name': '{name}'}}]}}"})
        assert names(read_source("my café/tools.py:TOOLS", root=tmp_path)) == [name]


def test_the_sdks_tool_objects_get_their_wire_names(tmp_path):
    schema = {"type": "object", "properties": {"a": {"default": None}}}
    write_files(tmp_path, {"tools.py": f"from mcp_types import Tool\nTOOLS = [Tool(name='a', input_schema={schema})]"})
    assert read_source("tools:TOOLS", root=tmp_path).tools == [{"name": "a", "inputSchema": schema}]


def test_a_low_level_server_is_paged_through(tmp_path):
    write_files(tmp_path, {"server.py": LOW_LEVEL})
    assert names(read_source("server.py:server", root=tmp_path)) == ["a", "b"]


@pytest.mark.anyio
async def test_connect_serves_the_object_from_a_process_of_its_own(tmp_path):
    write_files(tmp_path, {"server.py": LOW_LEVEL})
    async with connect("server:server", root=tmp_path) as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == ["a"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def TOOLS(): ...", "It is a function"),
        ("TOOLS = [{'name': 'a', 'required': {'b'}}]", "not JSON: they hold a set"),
        ("TOOLS = [{'default': float('nan')}]", "not JSON: Out of range float"),
        ("TOOL = []", "has no `TOOLS`"),
        ("import os, sys; sys.stderr.write('bye\\n'); os._exit(4)", "exited with code 4. Its stderr ends:\nbye"),
    ],
)
def test_what_holds_no_definitions_is_refused(tmp_path, source, cause):
    write_files(tmp_path, {"tools.py": source})
    assert cause in refusal("tools:TOOLS", root=tmp_path).message


def test_an_import_error_points_at_the_users_line_and_hides_secrets(tmp_path, monkeypatch):
    write_files(tmp_path, {"app/tools.py": "import os\nraise ValueError(os.environ['KEY'])"})
    monkeypatch.chdir(tmp_path)
    finding = refusal("tools:TOOLS", root=tmp_path / "app", env={"KEY": "hunter"})
    assert (finding.place, finding.message) == ("app/tools.py:2", "Importing `tools` raised ValueError: ***")


def test_a_failing_lifespan_points_at_the_users_line(tmp_path, monkeypatch):
    source = """
        from contextlib import asynccontextmanager
        from mcp.server.mcpserver import MCPServer

        @asynccontextmanager
        async def lifespan(server):
            raise OSError("no database")
            yield

        server = MCPServer("shop", lifespan=lifespan)
    """
    monkeypatch.chdir(write_files(tmp_path, {"server.py": source}))
    finding = refusal("server:server")
    assert (finding.place, finding.message) == ("server.py:6", "Listing the tools raised OSError: no database")


def test_an_import_that_hangs_is_ended(tmp_path):
    write_files(tmp_path, {"tools.py": "import time; time.sleep(120)"})
    assert "gave no tools within 0.5 s" in refusal("tools:TOOLS", root=tmp_path, timeout=0.5).message
