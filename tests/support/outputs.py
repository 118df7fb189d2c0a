"""What a client must get from the handlers in tests/server/projects/depot."""

import json

ABSENT, JSON, IMAGE = object(), object(), object()
A = {"ref": "a", "weight": 0}
AWKWARD = 'é "q" \\ \n \u2028 \x85 \U0001f600'
READING = {"bayNo": 1, "level": 0.5, "spare": None, "digest": "/gCB", "at": None, "day": 2, "scores": {}, "double": 2}
# Tool, case, structured value, blocks.
SUCCESSES = [
    ("parcel", "plain", {"ref": AWKWARD, "weight": 2}, [JSON]),
    ("parcel", "dict", {"ref": "a", "weight": 1}, [JSON]),
    ("parcel", "subclass", A, [JSON]),
    ("parcel", "text", A, ["One parcel."]),
    ("parcel", "image", A, [JSON, IMAGE]),
    ("reading", "plain", READING, [JSON]),
    ("tags", "plain", ["a"], [JSON]),
    ("tags", "empty", [], [JSON]),
    ("tags", "text", ["a"], ["One tag.", JSON]),
    ("count", "zero", 0, [JSON]),
    ("flag", "false", False, [JSON]),
    ("word", "empty", "", [JSON]),
    ("word", "large", AWKWARD * 10_000, [JSON]),
    ("maybe", "none", None, [JSON]),
    ("maybe", "present", None, [JSON]),
    ("maybe", "some", A, [JSON]),
    ("stock", "empty", {}, [JSON]),
    ("loose", "object", {"a": None}, [JSON]),
    ("loose", "list", [1], [JSON]),
    ("loose", "prose", ABSENT, [AWKWARD]),
    ("loose", "none", ABSENT, []),
    ("loose", "image", ABSENT, [IMAGE]),
    ("loose", "blocks", ABSENT, ["a", "b", IMAGE]),
    ("loose", "words", ["a", "b"], [JSON]),
]


def assert_success(success, result, *, legacy):
    """Compare a result, in its wire form, with one row of SUCCESSES."""
    tool, case, value, blocks = success
    assert not result.get("isError"), (tool, case, result)
    wrapped = legacy and value is not ABSENT and (tool == "maybe" or not isinstance(value, dict))
    assert result.get("structuredContent", ABSENT) == ({"result": value} if wrapped else value), (tool, case)
    for block, expected in zip(result["content"], blocks, strict=True):
        if expected is IMAGE:
            assert block == {"type": "image", "data": "cG5n", "mimeType": "image/png"}
        elif expected is JSON:
            copy = json.loads(block["text"])
            assert (copy, type(copy)) == (value, type(value)), (tool, case)
        else:
            assert block["text"] == expected
