"""For random schemas, every value that an independent validator accepts has the rendered type."""

import os
import random

from jsonschema.validators import validator_for

from support.typescript import assignment, compile_statements, render_output
from wirepact.schema.bounds import bounds_breach

KEYS = "ab"
TYPES = ["object", "object", "object", "array", "array", "string", "integer", "number", "boolean", "null"]


def random_value(rng, depth=2):
    kind = rng.randrange(3 if depth else 1)
    if kind == 1:
        return [random_value(rng, depth - 1) for _ in range(rng.randrange(3))]
    if kind == 2:
        return {key: random_value(rng, depth - 1) for key in KEYS if rng.random() < 0.6}
    return rng.choice(["a", 1, 0.5, True, None])


def random_schema(rng, depth):
    if not depth or rng.random() < 0.1:
        return rng.choice([True, False, {}, {"type": rng.choice(TYPES)}, {"$ref": "#/definitions/d"}, {"$ref": "#"}])

    def inner():
        return random_schema(rng, depth - 1)

    def several():
        return [inner() for _ in range(rng.randint(1, 2))]

    # Wherever a key is named, all are declared: an undeclared key is the one thing that a type may refuse.
    def properties():
        return {key: inner() for key in KEYS}

    makers = [
        lambda: {"type": rng.choice(TYPES)},
        lambda: {"type": rng.sample(sorted(set(TYPES)), 2)},
        lambda: {"enum": [random_value(rng) for _ in range(3)]},
        lambda: {"properties": properties()},
        lambda: {"properties": properties(), "required": [rng.choice(KEYS)]},
        lambda: {"properties": {"a": inner()}, "additionalProperties": inner()},
        lambda: {"patternProperties": {"a": inner()}},
        lambda: {rng.choice(["items", "additionalProperties", "not"]): inner()},
        lambda: {"prefixItems": several(), rng.choice(["minItems", "maxItems"]): rng.randrange(3)},
        lambda: {rng.choice(["allOf", "anyOf", "oneOf"]): several()},
        lambda: {rng.choice(["allOf", "anyOf", "oneOf"]): several()},
        lambda: {"$ref": "#/definitions/d"},
    ]
    return {keyword: held for make in rng.sample(makers, rng.randint(1, 3)) for keyword, held in make().items()}


def test_valid_values_are_assignable(tmp_path):
    rng = random.Random(int(os.environ.get("WIREPACT_SEED", "1")))
    modules = {}
    while len(modules) < 300:
        schema = {"allOf": [random_schema(rng, 3)], "definitions": {"d": random_schema(rng, 2)}}
        if rng.random() < 0.3:
            schema["$schema"] = "http://json-schema.org/draft-07/schema#"
        if bounds_breach(schema) is None:
            values = filter(validator_for(schema)(schema).is_valid, [random_value(rng) for _ in range(30)])
            statements = {assignment(value, 'Tools["it"]["output"]') for value in values}
            modules[repr(schema)] = render_output(schema), sorted(statements)

    assert sum(len(statements) for _, statements in modules.values()) > 1000
    assert compile_statements(tmp_path, modules) == {}
