"""What a handler returns, and what the client gets."""

import json
import logging
import sys

import pytest
from mcp import Client, StdioServerParameters
from mcp.types import CallToolResult, TextContent

from support.outputs import ABSENT, SUCCESSES, A, assert_success
from support.serving import over_http
from wirepact.testing import call_tool, connect

pytestmark = pytest.mark.anyio

both_revisions = pytest.mark.parametrize("mode", ["auto", "legacy"])


def structured(result):
    return result.structured_content if "structured_content" in result.model_fields_set else ABSENT


async def assert_every_success(client, mode):
    """The client itself checks each value against the schema that it was given."""
    for success in SUCCESSES:
        result = await client.call_tool(success[0], {"case": success[1]})
        assert_success(success, result.model_dump(by_alias=True, exclude_unset=True), legacy=mode == "legacy")


@both_revisions
async def test_every_output_in_process(server, mode):
    async with connect(server, mode=mode) as client:
        await assert_every_success(client, mode)


@both_revisions
async def test_every_output_through_the_sdks_own_in_process_client(server, mode):
    async with Client(server, mode=mode) as client:
        await assert_every_success(client, mode)


@both_revisions
async def test_every_output_over_stdio(depot, mode):
    command = StdioServerParameters(command=sys.executable, args=["-m", "wirepact", "serve", "--dir", str(depot)])
    async with Client(command, mode=mode) as client:
        await assert_every_success(client, mode)


@both_revisions
@pytest.mark.parametrize("options", [{}, {"json_response": True, "stateless_http": True}], ids=["stream", "json"])
async def test_every_output_over_http(server, mode, options):
    with over_http(server.streamable_http_app(**options)) as address:
        async with Client(address, mode=mode) as client:
            await assert_every_success(client, mode)


@both_revisions
async def test_every_output_through_middleware(make_server, mode):
    async def passing(request, call_next):
        return await call_next(request)

    async with connect(make_server(middleware=[passing]), mode=mode) as client:
        await assert_every_success(client, mode)


async def test_the_catalog_is_listed_unchanged(server, depot):
    replies = []

    async def keep(message, call_next):
        replies.append(await call_next(message))
        return replies[-1]

    async with connect(server, middleware=[keep]) as client:
        await client.list_tools()
        assert (client.server_info.name, client.server_info.version) == ("depot", "1.2.3")
    assert replies[-1]["tools"] == json.loads((depot / "depot/contracts/tools.json").read_bytes())["tools"]


async def test_older_clients_get_only_object_schemas(server):
    async with connect(server, mode="legacy") as client:
        schemas = {tool.name: tool.output_schema for tool in (await client.list_tools()).tools if tool.output_schema}
    assert {schema["type"] for schema in schemas.values()} == {"object"}
    assert schemas["tags"]["properties"]["result"]["type"] == "array"
    assert set(schemas["parcel"]["properties"]) == {"ref", "weight"}


def test_a_result_can_leave_the_value_out(server):
    result = call_tool(server, "parcel", {"case": "absent"}, validate_tool_results=False)
    assert (structured(result), result.content, result.is_error) == (ABSENT, [], False)
    with pytest.raises(RuntimeError, match="did not return structured content"):
        call_tool(server, "parcel", {"case": "absent"})


def test_a_result_carries_meta(server):
    assert call_tool(server, "parcel", {"case": "image"}).meta["depot/page"] == 1


def test_the_sdks_own_result_is_checked_too(make_server):
    def parcel(args) -> CallToolResult:
        return CallToolResult(content=[TextContent(text="Hi.")], structured_content=json.loads(args.case))

    server = make_server({"parcel": parcel})
    result = call_tool(server, "parcel", {"case": json.dumps(A)})
    assert (result.structured_content, [block.text for block in result.content]) == (A, ["Hi."])
    assert call_tool(server, "parcel", {"case": '{"ref": 1}'}).is_error


@pytest.fixture
def failure(server, caplog):
    """The text of a call's tool error."""
    caplog.set_level(logging.INFO)

    def call(tool, case):
        result = call_tool(server, tool, {"case": case})
        assert result.is_error
        assert structured(result) is ABSENT
        [block] = result.content
        return block.text

    return call


@pytest.mark.parametrize(
    ("case", "text"),
    [
        ("error_text", "Lost."),
        ("error_value", '{"code":7}'),
        ("tool_error", "No parcel S3CRET"),
        ("grouped", "Lost."),
        ("lazy", "Lost."),
    ],
)
def test_text_meant_for_the_model_goes_through(failure, caplog, case, text):
    assert failure("parcel", case) == text
    assert "S3CRET" not in caplog.text


@pytest.mark.parametrize(
    ("tool", "case", "path"),
    [
        ("parcel", "wrong_dict", "ref"),
        ("parcel", "mutated", "weight"),
        ("parcel", "unvalidated", "weight"),
        ("parcel", "none", "(root)"),
        ("reading", "nan", "level"),
        ("reading", "optional_nan", "spare"),
        ("reading", "naive", "at"),
        ("reading", "key", "scores"),
    ],
)
def test_a_breach_says_that_the_tool_ran_and_names_the_path_but_no_value(failure, caplog, tool, case, path):
    text = failure(tool, case)
    assert "did run" in text
    assert f"- {path}" in text
    assert f"- {path}" in caplog.text
    assert "s3cret" not in text + caplog.text


@pytest.mark.parametrize("case", ["bad_meta", "bad_block", "bad_text"])
def test_a_result_that_cannot_be_encoded_fails_alone(failure, caplog, case):
    text = failure("parcel", case)
    assert "did run" in text
    assert "s3cret" not in text + caplog.text


@pytest.mark.parametrize(
    ("case", "logged"),
    [
        ("crash", "KeyError"),
        ("ledger", "OSError: cannot open /srv/ledger"),
        ("exit", "SystemExit"),
        ("panic", "BaseException"),
        ("misbuilt", "ValidationError for Parcel: missing ref, int_parsing"),
    ],
)
def test_an_exception_is_logged_without_values_and_gives_a_plain_failure(failure, caplog, case, logged):
    assert failure("parcel", case) == "Tool parcel failed with an internal error."
    assert logged in caplog.text
    assert "depot/handlers.py" in caplog.text
    assert "anyio" not in caplog.text
    assert "S3CRET" not in caplog.text


def test_debug_logs_an_exceptions_message(make_server, caplog):
    result = call_tool(make_server(debug=True), "parcel", {"case": "crash"})
    assert "S3CRET" in caplog.text
    assert "depot/handlers.py" in caplog.text
    assert "wirepact/server" not in caplog.text
    assert "S3CRET" not in result.content[0].text
