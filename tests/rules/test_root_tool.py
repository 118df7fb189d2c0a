import pickle
import subprocess
import sys
from types import MappingProxyType

import pytest
from pydantic import TypeAdapter, ValidationError

from support import write_files
from support.rules import TEXT, nested, taking, tool
from wirepact import WirepactError, root_tool
from wirepact.root_tool import RootToolContractError, RootToolDef, conforms, report, violations
from wirepact.rules.pytest_maker import root_tools_test

PING = tool("ping", inputSchema={"type": "object"})
ALL_THREE = ["blank-name", "blank-description", "input-not-object"]

CASES = [
    (tool(), []),
    (tool(anything={"goes": 1}), []),
    (taking({"x-vendor": 1, "description": 3}), []),
    (tool(" \n"), ["blank-name"]),
    (tool(7), ["blank-name"]),
    (tool(description=""), ["blank-description"]),
    (tool(description=None), ["blank-description"]),
    (tool(inputSchema=[]), ["input-not-object"]),
    (taking(type="array"), ["input-not-object"]),
    (taking(type=["object"]), ["input-not-object"]),
    (tool(inputSchema={}), ["input-not-object", "no-properties"]),
    (PING, ["no-properties"]),
    (taking(properties={}), ["no-properties"]),
    (taking(properties=["a"]), ["no-properties"]),
    (taking(properties={"a": True, "b": "string", "c": TEXT}), ["invalid-property"] * 2),
    *((junk, ALL_THREE) for junk in ({}, None, 3, "name", [], object(), dict)),
]


@pytest.mark.parametrize(("definition", "rules"), CASES)
def test_violations(definition, rules):
    assert [finding.rule for finding in violations(definition)] == rules
    assert conforms(definition) == (not rules)


@pytest.mark.parametrize(("definition", "rules"), CASES)
def test_pydantic_reads_the_same_contract_from_the_type(definition, rules):
    try:
        assert TypeAdapter(RootToolDef).validate_python(definition) == definition
    except ValidationError:
        assert rules
    else:
        assert not rules


def test_a_property_without_a_description_only_warns():
    definition = taking(properties={"a": {}, "b": {"description": " "}, "c": TEXT})
    assert conforms(definition)
    assert [(found.rule, found.severity, found.path) for found in root_tool.warnings(definition)] == [
        ("undescribed-property", "warning", ("inputSchema", "properties", name, "description")) for name in "ab"
    ]


def test_any_mapping_and_any_depth():
    assert conforms(MappingProxyType(tool(_meta=nested(100_000, lambda inner: {"a": inner}))))


def test_the_sdks_objects():
    from mcp.types import ListToolsResult, Tool

    good, bad = Tool.model_validate(tool()), Tool.model_validate(PING)
    assert root_tool.assert_root_tool(good) is good
    assert list(report(ListToolsResult(tools=[good, bad])).violations) == ["ping"]
    assert report(good).checked == 1
    assert len(violations(Tool)) == 3


def test_a_python_spelling_is_pointed_out():
    [finding] = violations({"name": "a", "description": "b", "input_schema": tool()["inputSchema"]})
    assert finding.message == '`inputSchema` is missing. The protocol does not read "input_schema".'


def test_one_error_names_every_offender():
    with pytest.raises(RootToolContractError) as raised:
        root_tool.assert_root_tools([tool(), PING, tool(""), tool(None), tool("a\nb", description="")])
    error = raised.value
    assert {label: len(found) for label, found in error.violations.items()} == {"ping": 1, "<unnamed>": 2, "a\nb": 1}
    assert len(root_tool.format_findings(error.violations).splitlines()) == 4
    assert "waive `no-properties:ping`" in str(error)
    assert pickle.loads(pickle.dumps(error)).violations == error.violations


def test_what_passes_comes_back():
    tools = [tool()]
    assert root_tool.assert_root_tools(tools) is tools
    assert root_tool.def_root_tool(tools[0]) is tools[0]
    assert list(root_tool.assert_root_tools(iter(tools))) == tools


def test_waivers():
    assert root_tool.def_root_tool(PING, ignore=["no-properties:ping"]) is PING
    assert conforms(PING, ignore="no-properties")
    assert conforms({**PING, "name": "a:b"}, ignore=["no-properties:a:b"])
    with pytest.raises(RootToolContractError):
        root_tool.def_root_tool(PING, ignore=["no-properties:pong", "host-enum"])
    with pytest.raises(WirepactError, match="Did you mean `no-properties`"):
        conforms(PING, ignore=["no-property:ping"])


def test_the_pytest_maker_takes_lists_and_functions():
    async def listed():
        return [PING]

    root_tools_test(listed, ignore=["no-properties"])()
    with pytest.raises(AssertionError, match="ping"):
        root_tools_test(listed)()
    with pytest.raises(AssertionError, match="no-tools"):
        root_tools_test([])()


def test_pytest_collects_what_the_maker_makes(tmp_path):
    module = f"""
        import sys
        from wirepact.root_tool import def_root_tool
        from wirepact.testing import root_tools_test

        test_good = root_tools_test([def_root_tool({tool()!r})])
        test_bad = root_tools_test([{PING!r}])
        assert not {{"mcp", "pydantic", "jsonschema_rs"}} & set(sys.modules)
    """
    write_files(tmp_path, {"test_tools.py": module})
    command = [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "1 failed, 1 passed" in output
    assert "ping: inputSchema.properties" in output
