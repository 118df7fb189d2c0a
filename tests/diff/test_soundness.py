import random

import pytest

from support.diffing import INPUT, OUTPUT, obj, random_schema, try_edits


@pytest.mark.parametrize("key", [INPUT, OUTPUT])
def test_no_edit_called_safe_has_a_counterexample(key):
    chance = random.Random(key)
    tally = try_edits(1, [(key, obj("value", value=random_schema(chance))) for _ in range(200)])
    assert min(tally["safe"], tally["break"], tally["examples"]) > 40
    assert tally["samples"] > 1000
    assert tally["undecided"] < 15
