"""What a client sends, and what the handler gets."""

import json
import random

import pytest
from jsonschema import Draft202012Validator
from mcp import MCPError

from wirepact.testing import call_tool, connect

pytestmark = pytest.mark.anyio


def test_arguments_reach_the_handler_typed(make_server, contracts):
    seen = []
    server = make_server({"order": lambda args: seen.append(args) or args})
    sent = {"count": 1, "size": "large", "cell": [1, "a"], "account": "9007199254740993", "parcel": {"ref": "t"}}
    assert not call_tool(server, "order", sent).is_error
    [order] = seen
    assert (order.size, order.cell, order.account) == (contracts.Size.LARGE, (1, "a"), 2**53 + 1)
    assert order.parcel == contracts.Parcel(ref="t")


def test_a_refusal_names_each_path_what_was_expected_and_the_near_key(make_server):
    server = make_server({"order": lambda args: pytest.fail("The handler ran.")})
    result = call_tool(server, "order", {"dryrun": True, "parcel": {"ref": 5}, "size": "huge"})
    assert result.is_error
    assert result.content[0].text.splitlines() == [
        "Invalid arguments for tool order, which did not run:",
        "- count: is required; expected an integer",
        '- dryrun: unknown key; did you mean "dry_run"?',
        "- parcel.ref: expected a string, got a number",
        '- size: expected one of "small", "large"',
    ]


def test_json_in_a_string_is_decoded_only_where_no_string_is_admitted(server):
    sent = {"count": "7", "parcel": '{"ref": "t"}', "names": "[1, 2]", "extra": "7"}
    got = call_tool(server, "order", sent).structured_content
    assert (got["count"], got["parcel"]["ref"], got["names"], got["extra"]) == (7, "t", "[1, 2]", "7")


def test_the_users_validators_run(server):
    assert call_tool(server, "even", {"number": 2}).structured_content == 2
    assert "must be even" in call_tool(server, "even", {"number": 3}).content[0].text


def test_a_tool_without_arguments_takes_none(server):
    assert call_tool(server, "ping").structured_content == "pong"
    assert call_tool(server, "ping", {"loud": True}).is_error


def test_an_unknown_tool_is_a_protocol_error(server):
    with pytest.raises(MCPError, match="Unknown tool: pong") as caught:
        call_tool(server, "pong")
    assert caught.value.code == -32602


async def test_a_value_deep_in_a_recursive_union(server):
    def rule(value):
        nested = {"kind": "leaf", "value": value}
        for _ in range(90):
            nested = {"inner": nested, "kind": "both"}
        return {"rule": nested}

    # The client's own check of a result is exponential here.
    async with connect(server, validate_tool_results=False) as client:
        assert (await client.call_tool("rule", rule(1))).structured_content == rule(1)
        refusal = await client.call_tool("rule", rule(None))
    assert f"rule{'.inner' * 90}.value: expected an integer" in refusal.content[0].text


LEAF = {"kind": "leaf", "value": 1}
# No string here holds JSON that a field without strings would take: the leniency is tested above.
JUNK = [None, True, 0, -1, 3.0, 2.5, 99, 100, 1e20, "", "abc", "abcde", "ABC", "abc\n1", [], ["a"], [1], {}, {"a": 1}]
NEAR = {
    "count": [0, 7, 99],
    "dry_run": [True, False],
    "label": ["", "abcd"],
    "names": ["x", ["x", "y"], ["x", 1]],
    "parcel": [None, {"ref": "t"}, {"ref": "t", "weight": 2.0}, {"ref": "t", "weight": -1}, {"ref": "t", "x": 1}],
    "cell": [[1, "a"], [1.0, ""], [1], [1, "a", 2], ["a", 1]],
    "size": ["small", "large", "SMALL"],
    "ratio": [1, 0.25, -1e300],
    "account": ["12", "-12", "9007199254740993", "1_0", "twelve"],
    "unit": ["", "kg"],
    "stock": [{}, {"a": 1}, {"a": True}, {"a": 1.5}],
    "day": ["2030-02-28", "2030-02-30", "2030-02-28T00:00:00Z"],
    "at": ["2030-01-01T00:00:00Z", "2030-01-01T00:00:00.5+02:00", "2030-01-01T00:00:00", "2030-01-01"],
    "id": ["123e4567-e89b-12d3-a456-426614174000", "123e4567e89b12d3a456426614174000"],
    "rule": [LEAF, {"kind": "not", "inner": LEAF}, {"kind": "not"}, {"value": 1}, {"kind": "both", "inner": {}}],
    "extra": [{"a": [None]}],
    "undeclared": [1],
}


async def test_the_server_accepts_exactly_what_the_schema_accepts(server):
    choose = random.Random(5)
    verdicts = []
    async with connect(server, validate_tool_results=False) as client:
        [tool] = [tool for tool in (await client.list_tools()).tools if tool.name == "order"]
        takes, gives = (
            Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER)
            for schema in (tool.input_schema, tool.output_schema)
        )
        for _ in range(1500):
            keys = ["count"] * (choose.random() < 0.95) + choose.sample(sorted(NEAR), choose.randint(0, 3))
            sent = {key: choose.choice(NEAR[key] if choose.random() < 0.75 else JUNK) for key in keys}
            result = await client.call_tool("order", sent)
            text = result.content[0].text
            verdicts.append(takes.is_valid(sent))
            assert ("did not run" not in text) == verdicts[-1], (sent, text)
            if not result.is_error:
                gives.validate(result.structured_content)
                assert json.loads(text) == result.structured_content
            else:
                # The echo of a huge integer is the one accepted input that the output refuses.
                assert not verdicts[-1] or "1e+20" in json.dumps(sent), (sent, text)
    assert 400 < sum(verdicts) < 1100
