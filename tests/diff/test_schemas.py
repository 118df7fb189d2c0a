import pytest

from support.diffing import (
    DRAFT_07,
    INPUT,
    INTEGER,
    NULL,
    NUMBER,
    OUTPUT,
    STRING,
    any_of,
    array,
    diff_schema,
    kind,
    obj,
)
from wirepact.schema import subset
from wirepact.text import format_path


def field(schema):
    return obj("x", x=schema)


def tree(leaf, name="Tree"):
    ref = {"$ref": f"#/$defs/{name}"}
    return obj(top=ref) | {"$defs": {name: obj(leaf=leaf, children=array(ref))}}


def brief(findings):
    return [(finding.rule, format_path(finding.path[1:]).replace("properties.", "")) for finding in findings]


def pair(*items):
    return {
        "type": "array",
        "prefixItems": list(items),
        "items": any_of(*items),
        "minItems": len(items),
        "maxItems": len(items),
    }


A, B = kind("a", "n", n=INTEGER), kind("b", "n", n=STRING)
DATE = STRING | {"format": "date"}

# A schema, one that admits less, and where they differ.
NARROWINGS = {
    "number": (field(NUMBER), field(INTEGER), "x"),
    "nullable": (field(any_of(STRING, NULL)), field(STRING), "x"),
    "enum": (field({"enum": ["a", "b"]}), field({"enum": ["a"]}), "x"),
    "true is not 1": (field({"enum": [1, True]}), field({"const": 1}), "x"),
    "to enum": (field(STRING), field({"enum": ["a"]}), "x"),
    "format": (field(STRING), field(DATE), "x"),
    "draft-07 format": (field(STRING) | {"$schema": DRAFT_07}, field(DATE) | {"$schema": DRAFT_07}, "x"),
    "pattern": (field(STRING | {"pattern": r"^id-\w{4}$"}), field(STRING | {"pattern": r"^id-\d{4}$"}), "x"),
    "bound": (field(NUMBER | {"minimum": 0}), field(NUMBER | {"exclusiveMinimum": 0}), "x"),
    "length": (field(array(STRING, maxItems=3)), field(array(STRING, maxItems=2)), "x"),
    "unique": (field(array(STRING)), field(array(STRING, uniqueItems=True)), "x"),
    "item": (field(array(obj(n=NUMBER))), field(array(obj(n=INTEGER))), "x.items.n"),
    "tuple": (field(pair(STRING, NUMBER)), field(pair(STRING, INTEGER)), "x.prefixItems[1]"),
    "map": ({"additionalProperties": NUMBER}, {"additionalProperties": INTEGER}, "additionalProperties"),
    "closed": (field(obj(a=STRING)), field(obj(a=STRING, closed=True)), "x"),
    "recursive": (tree(NUMBER), tree(INTEGER), "$defs.Tree.leaf"),
    "in a kind": (field(any_of(B, kind("a", "n", n=NUMBER))), field(any_of(B, A)), "x.anyOf[1].n"),
    "in oneOf": (field({"oneOf": [B, kind("a", "n", n=NUMBER)]}), field({"oneOf": [B, A]}), "x.oneOf[1].n"),
    "overlap": (field(any_of(INTEGER, NUMBER)), field({"oneOf": [INTEGER, NUMBER]}), "x"),
    "dependent": (obj(a=STRING, b=STRING), obj(a=STRING, b=STRING) | {"dependentRequired": {"a": ["b"]}}, ""),
    "one of the keys": (obj(a=STRING), obj(a=STRING) | any_of({"required": ["a"]}), ""),
    "ref sibling": (
        field({"$ref": "#/$defs/S", "maxLength": 2}) | {"$defs": {"S": STRING}, "$schema": DRAFT_07},
        field({"$ref": "#/$defs/S", "maxLength": 2}) | {"$defs": {"S": STRING}},
        "x",
    ),
}


@pytest.mark.parametrize(("wide", "narrow", "path"), NARROWINGS.values(), ids=NARROWINGS)
def test_less_breaks_an_input_and_more_an_output(wide, narrow, path):
    for key, rule, old, new in ((INPUT, "input-narrowed", wide, narrow), (OUTPUT, "output-widened", narrow, wide)):
        findings = diff_schema(key, old, new)
        assert brief(findings) == [(rule, path)]
        assert findings[0].example
        assert brief(diff_schema(key, new, old)) == [("safe-change", path)]


REFACTORS = {
    "renamed definition": (tree(STRING), tree(STRING, "Other")),
    "inlined": (
        field({"$ref": "#/$defs/A", "description": "d"}) | {"$defs": {"A": A}},
        field(A | {"description": "d"}),
    ),
    "title": (field(A | {"title": "One"}), field(A | {"title": "Other"})),
    "nullable": (
        field(any_of(DATE | {"description": "d"}, NULL)),
        field(DATE | {"type": ["null", "string"], "description": "d"}),
    ),
    "nullable object": (field(any_of(A, NULL)), field(A | {"type": ["object", "null"]})),
    "arms reordered": (field(any_of(A, B)), field({"oneOf": [B, A]})),
    "enum as constants": (field({"enum": ["a", "b"]}), field(any_of({"const": "b"}, {"const": "a"}))),
    "kinds merged": (field(any_of(kind("a"), kind("b"))), field(obj("kind", kind={"enum": ["a", "b"]}))),
    "allOf": (field({"allOf": [obj("a", a=STRING), obj(b=STRING)]}), field(obj("a", a=STRING, b=STRING))),
    "bounds": (field(INTEGER | {"minimum": 1.0}), field(INTEGER | {"exclusiveMinimum": 0})),
    "dialect": (
        field({"items": [STRING], "additionalItems": False}) | {"dependencies": {"x": ["y"]}, "$schema": DRAFT_07},
        field({"prefixItems": [STRING], "items": False}) | {"dependentRequired": {"x": ["y"]}},
    ),
}


@pytest.mark.parametrize(("one", "other"), REFACTORS.values(), ids=REFACTORS)
@pytest.mark.parametrize("key", [INPUT, OUTPUT])
def test_a_refactor_is_silent(key, one, other):
    assert diff_schema(key, one, other) == diff_schema(key, other, one) == []


NESTINGS = {
    "root": lambda inner: inner,
    "array": lambda inner: field(array(inner)),
    "nullable": lambda inner: field(any_of(inner, NULL)),
    "untagged": lambda inner: field(any_of(obj("z", z=STRING), inner)),
    "overlapping": lambda inner: field({"oneOf": [obj("z", z=STRING), inner]}),
    "definition": lambda inner: obj(x={"$ref": "#/$defs/A"}, y={"$ref": "#/$defs/A"}) | {"$defs": {"A": inner}},
}


@pytest.mark.parametrize("nest", NESTINGS.values(), ids=NESTINGS)
def test_fields_come_and_go_at_any_depth(nest):
    few, more = nest(obj("a", a=STRING)), nest(obj("a", a=STRING, b=INTEGER))
    assert [finding.rule for finding in diff_schema(INPUT, few, more)] == ["field-added"]
    # Without `b`, more values fit both arms of the `oneOf`, which is a break of its own.
    removed, *overlaps = diff_schema(INPUT, more, few)
    assert (removed.rule, removed.path[-1]) == ("parameter-removed", "b")
    assert len(overlaps) == (nest is NESTINGS["overlapping"])
    assert "field-added" in [finding.rule for finding in diff_schema(OUTPUT, few, more)]


@pytest.mark.parametrize(
    ("key", "old", "new", "expected"),
    [
        (INPUT, obj(a=STRING), obj("a", a=STRING), ("parameter-required", "a")),
        (INPUT, obj("a", a=STRING), obj(a=STRING), ("safe-change", "a")),
        (INPUT, obj(a=STRING | {"default": ""}), obj("a", a=STRING), ("parameter-required", "a")),
        (INPUT, obj(), obj("a", a=STRING), ("parameter-required", "a")),
        (INPUT, field(STRING), field(A), ("input-narrowed", "x")),
        (INPUT, field(any_of(A, B)), field(A), ("input-narrowed", "x")),
        (INPUT, field(any_of(A, NULL)), field(any_of(A, B, NULL)), ("safe-change", "x.anyOf[1]")),
        (INPUT, obj(a=INTEGER | {"default": 1}), obj(a=INTEGER | {"default": 2}), ("default-changed", "a")),
        (INPUT, field(STRING), field(STRING | {"description": "d"}), ("description-changed", "x")),
        (OUTPUT, obj(a=STRING), obj("b", a=STRING, b=STRING), ("field-added", "b")),
        (OUTPUT, obj(closed=True), obj(closed=True, a=STRING), ("output-widened", "a")),
        (OUTPUT, obj("a", a=STRING), obj(a=STRING), ("output-widened", "a")),
        (OUTPUT, obj("a", a=STRING), obj(), ("output-field-removed", "a")),
        (OUTPUT, obj(a=STRING), obj(), ("output-field-removed", "a")),
        (OUTPUT, obj(a=STRING, closed=True), obj(closed=True), ("safe-change", "a")),
        (OUTPUT, field(A), field({}), ("output-widened", "x")),
        (OUTPUT, field(any_of(A, B)), field(any_of(kind("c"), A, B)), ("output-widened", "x.anyOf[0]")),
    ],
)
def test_an_everyday_edit_is_one_finding(key, old, new, expected):
    findings = diff_schema(key, old, new)
    assert brief(findings) == [expected]
    assert bool(findings[0].example) == (findings[0].severity == "violation")


@pytest.mark.parametrize("key", [INPUT, OUTPUT])
def test_a_rename_is_a_hint_on_the_removal(key):
    [finding] = diff_schema(
        key, obj("q", q=STRING, closed=key == INPUT), obj("query", query=STRING, closed=key == INPUT)
    )
    assert (finding.severity, finding.path[-1]) == ("violation", "q")
    assert finding.message.endswith("; it was probably renamed to `query`.")


def test_the_assumption_does_not_reach_keys_that_the_old_schema_described():
    findings = diff_schema(INPUT, {"additionalProperties": STRING}, obj(a=INTEGER) | {"additionalProperties": STRING})
    assert ("input-narrowed", "a") in brief(findings)


def test_a_narrowed_arm_is_no_break_when_another_takes_its_values():
    old, new = (field(any_of(obj("a", a=leaf), obj(a=NUMBER, b=STRING))) for leaf in (NUMBER, INTEGER))
    assert {finding.severity for finding in diff_schema(INPUT, old, new)} <= {"info"}


def ids(key, old, new):
    return {finding.id for finding in diff_schema(key, old, new) if finding.severity == "violation"}


def test_an_id_outlasts_unrelated_edits():
    old = field({"enum": ["a", "b"]})
    later = obj("x", y=STRING, x={"$ref": "#/$defs/X", "description": "d"}) | {"$defs": {"X": {"enum": ["c", "a"]}}}
    assert ids(INPUT, old, field({"enum": ["a"]})) == ids(INPUT, old, later) != set()


@pytest.mark.parametrize(
    ("key", "old", "reviewed", "later"),
    [
        (INPUT, {"enum": [1, 2, 3]}, {"enum": [1, 2]}, {"enum": [1]}),
        (INPUT, INTEGER, INTEGER | {"maximum": 9}, INTEGER | {"maximum": 8}),
        (INPUT, STRING, INTEGER, NULL),
        (INPUT, NUMBER, INTEGER, INTEGER | {"minimum": 0}),
        (OUTPUT, INTEGER | {"maximum": 1}, INTEGER | {"maximum": 2}, INTEGER),
        (OUTPUT, A, any_of(A, B), any_of(A, B, kind("c"))),
        (OUTPUT, any_of(A, B), any_of(kind("a", n=INTEGER), B), any_of(A, kind("b", n=STRING))),
    ],
)
def test_accepting_one_break_accepts_no_other_at_its_place(key, old, reviewed, later):
    [accepted] = ids(key, field(old), field(reviewed))
    for new, is_passing in ((reviewed, True), (later, False)):
        findings = diff_schema(key, field(old), field(new), accept=[accepted])
        assert all(finding.severity == "info" for finding in findings) == is_passing


def test_what_cannot_be_proved_is_undecided():
    old, new = (field(STRING | {"pattern": pattern}) for pattern in ("^(?!b)a+$", "^(?!c)a+$"))
    assert brief(diff_schema(INPUT, old, new)) == [("undecided", "x")]


def test_a_hard_question_is_cut_off(monkeypatch):
    def clauses(shift):
        keys = [[f"k{(3 * row + column * shift) % 20}" for column in range(3)] for row in range(80)]
        return {"allOf": [any_of(*(obj(**{key: {"const": n % 2}}) for n, key in enumerate(row))) for row in keys]}

    monkeypatch.setattr(subset, "MAX_SECONDS", 0.05)
    [finding] = diff_schema(INPUT, clauses(1), clauses(7))
    assert (finding.rule, finding.severity) == ("undecided", "violation")


def test_a_heavy_question_is_answered_by_a_child():
    wide, narrow = (any_of(*({"const": n} for n in range(count))) for count in (31, 30))
    assert subset.Prover().covers(wide, narrow) is True
    assert subset.Prover().covers(narrow, wide) is False
