"""Whether a value meets a schema and, when it does not, where and why.

The validator's own account of a failure tries every arm of every union, which is exponential in a recursive one.
So it only decides. The account here follows the value down, into one arm of each union, and stops at a limit.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from threading import Lock
from typing import Any

import jsonschema_rs

from wirepact.schema.expectations import LIMITS, expected_of, kind_of, one_of
from wirepact.schema.leniency import StringDecoder
from wirepact.schema.nodes import Graph, Node, agreeing, choices_of, flattened, is_valid, json_type
from wirepact.schema.validator import validator_for
from wirepact.schema.walk import Schema
from wirepact.text import KeyPath, format_path, nearest

MAX_MISMATCHES = 20
HIDDEN_KEY = "*"
_MAX_KEY_LENGTH = 100
_PLAIN_KEYWORDS = frozenset({"type", "enum", "const", *LIMITS})
_RULES_WITHOUT_WORDS = frozenset(
    {"oneOf", "not", "contains", "dependencies", "dependentRequired", "dependentSchemas"}
    | {"unevaluatedItems", "unevaluatedProperties"}
)


@dataclass(frozen=True, slots=True)
class Mismatch:
    """One place where a value breaks its schema."""

    path: KeyPath
    message: str

    def __str__(self) -> str:
        return f"{format_path(self.path) or '(root)'}: {self.message}"


class Checker:
    """Checks values against one valid schema. Nothing is compiled until it is needed."""

    def __init__(self, schema: Schema, *, formats: bool = False) -> None:
        self._schema = schema
        self._formats = formats
        # The graph is built as it is walked, and another thread must not meet a node half built.
        self._walking = Lock()

    def is_valid(self, value: Any) -> bool:
        """Whether a parsed value meets the schema. The caller has bounded its depth."""
        return is_valid(self._validator, value)

    def is_valid_text(self, text: bytes | str) -> bool:
        """Whether JSON text meets the schema. Text with NaN, or nested 128 levels deep, does not."""
        return is_valid(self._text_validator, text)

    def explain(self, value: Any, *, hide_keys: bool = False) -> list[Mismatch]:
        """The first mismatches; none for a valid value. No message quotes a value.

        The keys of a map are data too: `hide_keys` writes those that the schema does not name as `*`.
        """
        if self.is_valid(value):
            return []
        with self._walking:
            found = _Account(hide_keys).of(self._graph.root, value, ())
            return list(dict.fromkeys(islice(found, MAX_MISMATCHES)))

    def decode_strings(self, value: Any) -> Any:
        """The value with JSON sent as a string decoded once, only where the schema admits no string."""
        if self.is_valid(value):
            return value
        with self._walking:
            return StringDecoder(MAX_MISMATCHES).decode([self._graph.root], value)

    @cached_property
    def _validator(self) -> Any:
        return validator_for(self._schema, formats=self._formats)

    @cached_property
    def _text_validator(self) -> jsonschema_rs.JsonTextValidator:
        return jsonschema_rs.JsonTextValidator(self._schema, validate_formats=self._formats, offline=True)

    @cached_property
    def _graph(self) -> Graph:
        return Graph(self._schema, formats=self._formats)


class _Account:
    """One explanation. Its methods are lazy, so that no work is done past the last mismatch asked for."""

    def __init__(self, hide_keys: bool) -> None:
        self._hide_keys = hide_keys
        self._visited: set[tuple[Node, KeyPath]] = set()

    def of(self, node: Node, value: Any, path: KeyPath) -> Iterator[Mismatch]:
        """At least one mismatch, for a value that the node is known to refuse."""
        if json_type(value) not in node.types:
            yield _wrong_kind(node, value, path)
            return
        told = False
        for mismatch in self._causes(node, value, path):
            told = True
            yield mismatch
        if not told:
            rules = [key for key in node.keywords if key in _RULES_WITHOUT_WORDS]
            yield Mismatch(path, f"does not meet the schema's `{rules[0]}`" if rules else "does not meet the schema")

    def _causes(self, node: Node, value: Any, path: KeyPath) -> Iterator[Mismatch]:
        yield from _plain(node, value, path)
        if isinstance(value, dict):
            yield from self._object(node, value, path)
        elif isinstance(value, list):
            for index, item in enumerate(value):
                for child in node.for_index(index):
                    if not child.accepts(item):
                        yield from self.of(child, item, (*path, index))
        for part in [*node.parts, *_branch(node, value)]:
            yield from self._once(part, value, path)
        for arms in node.unions:
            if not any(arm.accepts(value) for arm in arms):
                yield from self._union(list(flattened(arms)), value, path)

    def _once(self, node: Node, value: Any, path: KeyPath) -> Iterator[Mismatch]:
        # References may lead back to a node without going deeper into the value.
        if (node, path) not in self._visited and not node.accepts(value):
            self._visited.add((node, path))
            yield from self.of(node, value, path)
            self._visited.remove((node, path))

    def _object(self, node: Node, value: dict[str, Any], path: KeyPath) -> Iterator[Mismatch]:
        for name in node.keywords.get("required", ()):
            if name not in value:
                wanted = f"; expected {expected_of([node.properties[name]])}" if name in node.properties else ""
                yield Mismatch((*path, name), f"is required{wanted}")
        names = node.child("propertyNames") if "propertyNames" in node.keywords else None
        for key, member in value.items():
            if names and not names.accepts(key):
                for mismatch in self.of(names, key, self._path_to(node, key, path)):
                    yield Mismatch(mismatch.path, f"as a key, {mismatch.message}")
            for child in node.for_key(key):
                if child.is_false:
                    yield Mismatch(self._path_to(node, key, path), _unknown_key(node, key, value))
                elif not child.accepts(member):
                    yield from self.of(child, member, self._path_to(node, key, path))

    def _path_to(self, node: Node, key: str, path: KeyPath) -> KeyPath:
        if key in node.properties:
            return (*path, key)
        return (*path, HIDDEN_KEY if self._hide_keys else str(key)[:_MAX_KEY_LENGTH])

    def _union(self, arms: list[Node], value: Any, path: KeyPath) -> Iterator[Mismatch]:
        typed = [arm for arm in arms if json_type(value) in arm.types]
        if len(typed) == 1:
            yield from self._once(typed[0], value, path)
        elif typed and isinstance(value, dict):
            yield from self._union_of_objects(typed, value, path)
        elif typed and isinstance(value, list):
            yield from self._once(max(typed, key=lambda arm: _leading_fit(arm, value)), value, path)
        elif typed:
            wishes = (next(self._once(arm, value, path), None) for arm in typed)
            wanted = dict.fromkeys(wish.message.removeprefix("expected ") for wish in wishes if wish)
            yield Mismatch(path, f"expected {', or '.join(wanted)}")

    def _union_of_objects(self, arms: list[Node], value: dict[str, Any], path: KeyPath) -> Iterator[Mismatch]:
        for tag in arms[0].tags:
            if all(tag in arm.tags for arm in arms) and any(arm.tags[tag] != arms[0].tags[tag] for arm in arms):
                choices = [choice for arm in arms for choice in arm.tags[tag]]
                if tag in value and value[tag] not in choices:
                    yield Mismatch((*path, tag), f"expected {one_of(choices)}")
                    return
                if tag not in value and all(tag in arm.merged.get("required", ()) for arm in arms):
                    yield Mismatch((*path, tag), f"is required; expected {one_of(choices)}")
                    return
        yield from self._once(max(agreeing(arms, value) or arms, key=lambda arm: _fit(arm, value)), value, path)


def _wrong_kind(node: Node, value: Any, path: KeyPath) -> Mismatch:
    return Mismatch(path, f"expected {expected_of([node])}, got {kind_of(value)}")


def _plain(node: Node, value: Any, path: KeyPath) -> Iterator[Mismatch]:
    """The mismatches of the keywords that hold no subschema."""
    failed = [key for key in node.keywords if key in _PLAIN_KEYWORDS and not node.keyword_accepts(key, value)]
    if "type" in failed:
        yield _wrong_kind(node, value, path)
    elif "enum" in failed or "const" in failed:
        yield Mismatch(path, f"expected {one_of(choices_of(node.keywords) or ())}")
    else:
        for keyword in failed:
            yield Mismatch(path, f"expected {LIMITS[keyword].format(node.keywords[keyword])}")


def _branch(node: Node, value: Any) -> list[Node]:
    if "if" not in node.keywords:
        return []
    taken = "then" if node.child("if").accepts(value) else "else"
    return [node.child(taken)] if taken in node.keywords else []


def _unknown_key(node: Node, key: str, value: dict[str, Any]) -> str:
    known = [name for name, child in node.properties.items() if not child.is_false]
    if near := nearest(str(key), (name for name in known if name not in value)):
        return f"unknown key; did you mean {one_of([near])}?"
    return f"unknown key; expected {one_of(known) if known else 'no such key'}"


def _fit(arm: Node, value: dict[str, Any]) -> tuple[int, int]:
    """How well an object suits an arm, judged by its keys and their types alone."""
    missing = sum(name not in value for name in arm.merged.get("required", ()))
    declared = sum(name in value for name in arm.merged.get("properties", ()))
    typed = sum(json_type(value[name]) in child.types for name, child in arm.properties.items() if name in value)
    return declared - missing, typed


def _leading_fit(arm: Node, value: list[Any]) -> int:
    """How well an array suits an arm, judged by the types of its first items."""
    leading = enumerate(value[:MAX_MISMATCHES])
    return sum(all(json_type(item) in child.types for child in arm.for_index(index)) for index, item in leading)
