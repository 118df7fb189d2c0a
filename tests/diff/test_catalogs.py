import pytest

from support.diffing import INPUT, OUTPUT, STRING, diff_tool, obj
from wirepact.catalog import Catalog
from wirepact.diff import diff_catalogs


def hints(**stated):
    return {"annotations": {f"{name}Hint": value for name, value in stated.items()}}


def ui(**stated):
    return {"_meta": {"ui": stated}}


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        ({OUTPUT: obj()}, {}, ["output-schema-removed"]),
        ({}, {OUTPUT: obj()}, ["safe-change"]),
        ({INPUT: {}}, {INPUT: {"type": "object"}}, []),
        (hints(readOnly=True), {}, ["hint-weakened"]),
        (hints(destructive=False), {}, ["hint-weakened"]),
        (hints(idempotent=True, openWorld=False), hints(idempotent=False), ["hint-weakened"] * 2),
        ({}, hints(readOnly=False, destructive=True, idempotent=False, openWorld=True), []),
        (hints(readOnly=True, destructive=False), hints(readOnly=True), []),
        (hints(idempotent=True), hints(readOnly=True), ["safe-change"]),
        ({}, ui(visibility=["app"]), ["access-narrowed"]),
        ({}, ui(visibility=["app", "model"]), []),
        (ui(resourceUri="ui://a/1"), ui(resourceUri="ui://a/2"), []),
        (ui(resourceUri="ui://a/1"), {}, ["app-removed"]),
        ({}, {"execution": {"taskSupport": "required"}}, ["access-narrowed", "safe-change"]),
        ({"output_schema": obj()}, {"output_schema": STRING}, ["undecided"]),
        ({"description": "a"}, {"description": "b"}, ["description-changed"]),
        ({"annotations": 1, "_meta": []}, {"execution": "x"}, []),
    ],
)
def test_a_tools_own_keys(old, new, rules):
    assert [finding.rule for finding in diff_tool(old, new).findings] == rules


def nested(depth):
    schema = STRING
    for _ in range(depth):
        schema = {"items": schema}
    return schema


@pytest.mark.parametrize(
    "junk",
    [7, [], {"type": "text"}, {"$ref": "#"}, {"$ref": "other.json"}, {"pattern": "("}, {"$schema": "x"}, nested(200)],
)
def test_a_schema_that_cannot_be_read_is_undecided(junk):
    for old, new in ((obj(), junk), (junk, obj())):
        assert [finding.rule for finding in diff_tool({INPUT: old}, {INPUT: new}).findings] == ["undecided"]


def test_junk_entries_and_shared_names_are_reported():
    old = Catalog([{"name": "a"}, None])
    new = Catalog([{"name": "a"}, {"name": "a", "description": "other"}, {"name": 1}])
    assert [finding.rule for finding in diff_catalogs(old, new).findings] == [*["unreadable-tool"] * 2, "undecided"]


def test_a_renamed_tool_is_a_hint_on_the_removal():
    old, new = (Catalog([{"name": name, INPUT: obj()}]) for name in ("get_user", "getUser"))
    [removed] = [finding for finding in diff_catalogs(old, new).findings if finding.rule == "tool-removed"]
    assert removed.message == "The tool is gone; it was probably renamed to `getUser`."


def test_an_accepted_id_that_matches_nothing_does_not_fail():
    report = diff_tool({}, {}, accept=["t:tool-removed:0"])
    assert [finding.rule for finding in report.findings] == ["unused-accept"]
    assert report.passes(strict=True)
    assert report.advice is None


@pytest.mark.parametrize(
    ("version", "tools", "bump"),
    [
        ("1.2.3", [], "major, as some changes may break clients. That is 1.2.3 to 2.0.0."),
        (
            "0.2.3",
            [],
            "major, as some changes may break clients. Before 1.0, that raises the second number: 0.2.3 to 0.3.0.",
        ),
        (
            "1.2.3",
            [{"name": "a"}, {"name": "b"}],
            "minor, as the contract changed, and nothing breaks. That is 1.2.3 to 1.3.0.",
        ),
        ("next", [{"name": "a", "title": "A"}], "patch,"),
    ],
)
def test_the_version_bump(version, tools, bump):
    assert bump in diff_catalogs(Catalog([{"name": "a"}], {"version": version}), Catalog(tools)).advice
