import json

import pytest

from wirepact.schema.explain import MAX_MISMATCHES, Checker


def closed(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}


INT, STR, NULL = {"type": "integer"}, {"type": "string"}, {"type": "null"}
PETS = {
    "anyOf": [
        closed(["kind", "lives"], kind={"const": "cat"}, lives=INT),
        closed(["kind", "lives"], kind={"const": "dog"}, lives=STR),
    ]
}


def told(schema, value, **options):
    return [str(mismatch) for mismatch in Checker(schema, formats=True).explain(value, **options)]


@pytest.mark.parametrize(
    ("schema", "value", "expected"),
    [
        (INT, 1, []),
        (INT, "secret", ["(root): expected an integer, got a string"]),
        (INT, 1.5, ["(root): expected an integer, got a fractional number"]),
        ({"type": "number"}, float("nan"), ["(root): expected a number, got a value that JSON cannot carry"]),
        ({"anyOf": [INT, NULL]}, [], ["(root): expected an integer or null, got an array"]),
        ({"anyOf": [{**INT, "minimum": 3}, NULL]}, 1, ["(root): expected at least 3"]),
        ({"enum": ["a", "b"]}, "secret", ['(root): expected one of "a", "b"']),
        ({"anyOf": [{"const": "a"}, {"pattern": "^x"}]}, "b", ['(root): expected "a", or a string that matches ^x']),
        ({**STR, "format": "date"}, "secret", ["(root): expected a string in the format date"]),
        (closed(dry_run={"type": "boolean"}), {"dryrun": True}, ['dryrun: unknown key; did you mean "dry_run"?']),
        (closed(a=INT, b=INT), {"zzz": 1}, ['zzz: unknown key; expected one of "a", "b"']),
        (
            closed(["a"], a=INT, b={"items": STR}),
            {"b": ["x", 2]},
            ["a: is required; expected an integer", "b[1]: expected a string, got a number"],
        ),
        (PETS, {"lives": 9, "kind": "dog"}, ["lives: expected a string, got a number"]),
        (PETS, {"kind": "eel"}, ['kind: expected one of "cat", "dog"']),
        (PETS, {}, ['kind: is required; expected one of "cat", "dog"']),
        (
            {"anyOf": [closed(["a"], a=INT), closed(["b"], b=INT)]},
            {"b": None},
            ["b: expected an integer, got null"],
        ),
        ({"prefixItems": [INT, STR], "maxItems": 2}, [1, 2], ["[1]: expected a string, got a number"]),
        (
            {"$schema": "http://json-schema.org/draft-07/schema#", "items": [INT], "additionalItems": STR},
            [1, 2],
            ["[1]: expected a string, got a number"],
        ),
        ({"propertyNames": {"maxLength": 1}}, {"ab": 1}, ["ab: as a key, expected a length of at most 1"]),
        ({"if": INT, "then": {"minimum": 2}}, 1, ["(root): expected at least 2"]),
        ({"oneOf": [INT, {"minimum": 0}]}, 1, ["(root): does not meet the schema's `oneOf`"]),
        (closed(**{"a/b ~": INT}), {"a/b ~": None}, ['["a/b ~"]: expected an integer, got null']),
    ],
)
def test_says_where_and_what_was_expected(schema, value, expected):
    assert told(schema, value) == expected


def test_the_keys_of_a_map_can_be_hidden():
    schema = closed(scores={"additionalProperties": INT})
    assert told(schema, {"scores": {"ann@x.test": None}}, hide_keys=True) == ["scores.*: expected an integer, got null"]


def test_decoding_stops_once_the_value_is_sure_to_be_refused():
    checker = Checker({"items": INT})
    assert checker.decode_strings([None, "1"]) == [None, 1]
    assert checker.decode_strings([None] * MAX_MISMATCHES + ["1"])[-1] == "1"


def test_stops_at_a_limit():
    assert len(told({"items": INT}, [None] * 100_000)) == MAX_MISMATCHES


@pytest.mark.parametrize("tag_first", [True, False])
@pytest.mark.parametrize("tagged", [True, False])
def test_a_value_deep_in_a_recursive_union(tagged, tag_first):
    """Trying every arm would take 3 ** 60 steps."""
    tags = [{"const": name} for name in "abc"] if tagged else [INT, NULL, STR]
    arms = [closed(["kind"], below={"type": "array", "items": {"$ref": "#/$defs/N"}}, kind=tag, n=INT) for tag in tags]
    checker = Checker({"$defs": {"N": {"anyOf": arms}}, "$ref": "#/$defs/N"})

    def nested(n):
        value = {"kind": "c", "n": n}
        for _ in range(60):
            value = {"kind": "c", "below": [value]} if tag_first else {"below": [value], "kind": "c"}
        return value

    assert checker.is_valid(nested(1))
    assert checker.is_valid_text(json.dumps(nested(1)).encode())
    assert not checker.is_valid_text(json.dumps(nested(None)).encode())
    assert [mismatch.path for mismatch in checker.explain(nested(None))] == [("below", 0) * 60 + ("n",)]
    assert checker.decode_strings(nested("1")) == nested(1)


@pytest.mark.parametrize("text", [b"NaN", b"[" * 200 + b"]" * 200, b"{"])
def test_text_that_is_not_json_is_not_valid(text):
    assert not Checker(True).is_valid_text(text)


@pytest.mark.parametrize(
    ("schema", "sent", "decoded"),
    [
        (INT, "7", 7),
        (closed(ref=STR), '{"ref": "t"}', {"ref": "t"}),
        ({"anyOf": [INT, NULL]}, "null", None),
        ({"type": "array", "items": INT}, ["1", 2], [1, 2]),
        (PETS, {"kind": "cat", "lives": "9"}, {"kind": "cat", "lives": 9}),
    ],
)
def test_decodes_json_sent_as_a_string(schema, sent, decoded):
    assert Checker(closed(x=schema)).decode_strings({"x": sent}) == {"x": decoded}


@pytest.mark.parametrize(
    ("schema", "sent"),
    [
        ({"anyOf": [STR, {"type": "array"}]}, "[1, 2]"),
        ({"anyOf": [{"enum": ["all"]}, INT]}, "7"),
        ({}, "7"),
        (PETS, {"kind": "dog", "lives": "9"}),
        (INT, '"7"'),
        (INT, "seven"),
        ({"type": "number"}, "NaN"),
        ({"type": "array"}, "[1e400]"),
        pytest.param({"type": "array"}, "[" * 5000 + "]" * 5000, id="deep"),
    ],
)
def test_leaves_other_strings_alone(schema, sent):
    assert Checker(closed(x=schema, y=INT)).decode_strings({"x": sent, "y": "1"}) == {"x": sent, "y": 1}
