import pytest

from wirepact.schema.refs import References
from wirepact.schema.validator import DRAFT_07, DRAFT_2020_12, dialect_of, validator_for

INNER = {"$id": "inner.json", "$defs": {"a": {"$anchor": "same"}}}
ROOT = {
    "$id": "https://example.com/root.json",
    "$defs": {
        "a": {"$anchor": "same"},
        "a/b~ %": True,
        "dynamic": {"$dynamicAnchor": "node"},
        "old": {"$id": "#old"},
        "inner": INNER,
    },
    "anyOf": [{}, False],
}


@pytest.mark.parametrize(
    ("ref", "holder", "path"),
    [
        ("#", ROOT, ()),
        ("#/anyOf/1", ROOT, ("anyOf", 1)),
        ("#/$defs/a~1b~0%20%25", ROOT, ("$defs", "a/b~ %")),
        ("#same", ROOT, ("$defs", "a")),
        ("#node", ROOT, ("$defs", "dynamic")),
        ("#old", ROOT, ("$defs", "old")),
        ("https://example.com/inner.json", ROOT, ("$defs", "inner")),
        ("#same", INNER, ("$defs", "inner", "$defs", "a")),
        ("#/$defs/a", INNER, ("$defs", "inner", "$defs", "a")),
        ("root.json#/$defs/a", INNER, ("$defs", "a")),
    ],
)
def test_a_reference_resolves_from_its_holders_resource(ref, holder, path):
    target = ROOT
    for key in path:
        target = target[key]
    assert References(ROOT).resolve(ref, holder) == (path, target)


@pytest.mark.parametrize("ref", ["#/anyOf/2", "#/anyOf/-1", "#/anyOf", "#/$id/x", "#gone", "elsewhere.json"])
def test_what_is_no_local_schema_does_not_resolve(ref):
    assert References(ROOT).resolve(ref, ROOT) is None


def test_the_dialect_comes_from_the_schema():
    pair = {"$schema": "https://json-schema.org/draft-07/schema", "items": [{"type": "string"}]}
    assert [dialect_of(each) for each in (pair, {}, True, {"$schema": 7})] == [DRAFT_07, *[DRAFT_2020_12] * 2, None]
    assert [validator_for(pair).is_valid(value) for value in (["a", 1], [1])] == [True, False]


def test_formats_are_checked_on_request():
    assert validator_for({"format": "date"}).is_valid("never")
    assert not validator_for({"format": "date"}, formats=True).is_valid("never")


def test_a_validator_reads_no_file(tmp_path):
    (tmp_path / "a.json").write_text("{}")
    with pytest.raises(ValueError, match=r"a\.json"):
        validator_for({"$ref": (tmp_path / "a.json").as_uri()})
