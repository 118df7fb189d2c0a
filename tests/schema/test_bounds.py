import random

import pytest

from support import large_schemas as large
from wirepact.schema.bounds import MAX_BYTES, MAX_DEPTH, MAX_NODES, MAX_REFERENCE_WORK, bounds_breach
from wirepact.schema.expansion import groups
from wirepact.schema.refs import MAX_ID_LENGTH


@pytest.mark.parametrize(
    ("build", "limit", "stated"),
    [
        (large.of_size, MAX_BYTES, 4_194_304),
        (large.of_depth, MAX_DEPTH, 128),
        (large.of_chain, MAX_DEPTH, 128),
        (lambda length: {"$id": "a/", "not": {"$id": "b" * (length - 2)}}, MAX_ID_LENGTH, 2048),
        (large.of_nodes, MAX_NODES, 100_000),
        (large.of_work, MAX_REFERENCE_WORK, 1_000_000),
    ],
)
def test_a_limit_admits_its_value_and_refuses_one_more(build, limit, stated):
    assert limit == stated
    assert bounds_breach(build(limit)) is None
    message = bounds_breach(build(limit + 1)).message
    assert f"{limit + 1:,}" in message
    assert f"limit is {limit:,}" in message


def test_size_counts_bytes_and_not_characters():
    assert "4,194,322 bytes" in bounds_breach({"description": "é" * (MAX_BYTES // 2)}).message


def test_great_depth_is_refused_with_its_figure_and_place():
    breach = bounds_breach(large.of_depth(50_000))
    assert "50,000 levels" in breach.message
    assert breach.path == ("properties", "deep", *["items"] * 126)


@pytest.mark.parametrize("keyword", ["allOf", "anyOf", "prefixItems"])
def test_doubling_is_refused_where_it_passes_the_limit(keyword):
    breach = bounds_breach(large.doubling(40, keyword))
    assert "4,398,046,511,103 units" in breach.message
    assert breach.path == ("$defs", "d22")


def test_a_cycle_does_not_hide_a_doubling():
    assert "units of work" in bounds_breach(large.doubling(40, last={"items": {"$ref": "#/$defs/d0"}})).message


def test_many_mutually_recursive_types_are_cheap():
    def any_node():
        return {"anyOf": [{"$ref": f"#/$defs/n{n}"} for n in range(40)]}

    nodes = {f"n{n}": {"properties": {"left": any_node(), "right": any_node()}} for n in range(40)}
    assert bounds_breach({"properties": {"tree": any_node()}, "$defs": nodes}) is None


@pytest.mark.parametrize(
    "schema",
    [
        {"$ref": "#"},
        {"anyOf": [{"type": "null"}, {"$ref": "#"}]},
        {"$defs": {"a": {"$ref": "#/$defs/b"}, "b": {"not": {"$ref": "#/$defs/a"}}}},
    ],
)
def test_references_that_never_reach_into_the_value_are_endless(schema):
    assert "endless" in bounds_breach(schema).message


@pytest.mark.parametrize("keyword", ["$ref", "$dynamicRef"])
@pytest.mark.parametrize(
    ("ref", "cause"),
    [
        ("https://example.com/a.json", "is external"),
        ("file:///a.json#/b", "is external"),
        ("other.json", "is external"),
        ("http://[", "is external"),
        ("#/$defs/missing", "points at no schema"),
        ("#nowhere", "points at no schema"),
        ("#/title", "points at no schema"),
    ],
)
def test_external_and_dangling_references_are_refused_at_their_place(keyword, ref, cause):
    breach = bounds_breach({"title": "T", "properties": {"a": {"anyOf": [{}, {keyword: ref}]}}})
    assert breach.path == ("properties", "a", "anyOf", 1, keyword)
    assert ref in breach.message
    assert cause in breach.message


def test_data_that_looks_like_a_reference_is_none():
    fake = {"$ref": "https://example.com/a.json"}
    schema = {"properties": {"$ref": {"type": "string"}}, "const": fake, "enum": [fake], "default": fake}
    assert bounds_breach(schema | {"examples": [fake]}) is None


def test_data_that_a_reference_points_at_is_a_schema():
    breach = bounds_breach({"items": {"$ref": "#/default"}, "default": {"not": {"$ref": "a.json"}}})
    assert breach.path == ("default", "not", "$ref")


@pytest.mark.parametrize("junk", [None, 3, "a", [], [[{"$ref": "x"}]], {"$ref": 1}, {"properties": 1, "$ref": {}}])
def test_junk_within_the_limits_is_left_to_the_rules(junk):
    assert bounds_breach(junk) is None


def test_python_values_that_are_no_finite_json_are_refused():
    holds_itself = {}
    holds_itself["not"] = holds_itself
    shared = {}
    for _ in range(60):
        shared = {"allOf": [shared] * 50}
    assert "levels deep" in bounds_breach(holds_itself).message
    assert "bytes" in bounds_breach(shared).message
    assert "not JSON" in bounds_breach({"default": float("nan")}).message
    assert "not JSON" in bounds_breach({"enum": {1}}).message


@pytest.mark.parametrize("seed", range(30))
def test_groups_are_the_nodes_that_reach_one_another_and_come_last_first(seed):
    rng = random.Random(seed)
    graph = [rng.choices(range(12), k=rng.randrange(3)) for _ in range(12)]
    reach = [{node} for node in range(12)]
    for _ in range(12):
        reach = [own.union(*(reach[target] for target in graph[node])) for node, own in enumerate(reach)]
    done = set()
    for group in groups(graph):
        assert set(group) == {other for other in reach[group[0]] if group[0] in reach[other]}
        done.update(group)
        assert reach[group[0]] <= done
    assert len(done) == 12
