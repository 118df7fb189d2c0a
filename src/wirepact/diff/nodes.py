"""A schema as a graph in one dialect, 2020-12, with its references resolved and its annotations set apart."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from wirepact.schema.refs import References
from wirepact.schema.subset import ASSERTED_FORMATS
from wirepact.schema.validator import DIALECTS, DRAFT_2020_12, dialect_of
from wirepact.schema.walk import Schema, map_subschemas, subschemas
from wirepact.text import KeyPath

LIMITS = {
    "string": ("format", "maxLength", "minLength", "pattern"),
    "number": ("exclusiveMaximum", "exclusiveMinimum", "maximum", "minimum", "multipleOf"),
    "array": ("maxItems", "minItems", "uniqueItems"),
    "object": ("maxProperties", "minProperties"),
}
"""The keywords that each constrain one type, and hold no schema."""

_DRAFTS = dict(zip(DIALECTS, (2020, 2019, 7, 6, 4), strict=True))
_SINCE = {
    **dict.fromkeys((keyword for keywords in LIMITS.values() for keyword in keywords), 4),
    **dict.fromkeys(("type", "enum", "allOf", "anyOf", "oneOf", "not", "items", "additionalItems"), 4),
    **dict.fromkeys(("properties", "patternProperties", "additionalProperties", "required", "dependencies"), 4),
    **dict.fromkeys(("const", "contains", "propertyNames"), 6),
    **dict.fromkeys(("if", "then", "else"), 7),
    **dict.fromkeys(("dependentRequired", "dependentSchemas", "minContains", "maxContains"), 2019),
    **dict.fromkeys(("unevaluatedItems", "unevaluatedProperties"), 2019),
    "prefixItems": 2020,
}
"""Each keyword that can refuse a value, and the first draft in which it does."""
_NOTES = ("description", "default", "deprecated", "format", "contentEncoding", "contentMediaType", "x-mcp-header")


class Unreadable(Exception):
    """The schema's meaning cannot be fixed. The argument says why."""


@dataclass(eq=False, slots=True)
class Node:
    """A subschema. Its `rules` are keywords, with Nodes in place of the schemas that they hold or refer to."""

    rules: dict[str, Any]
    path: KeyPath = ()
    notes: dict[str, Any] = field(default_factory=dict)


Shape = tuple[Node, ...]
"""Schemas that all apply to one value. With none, any value will do."""

NOTHING = Node({"enum": []})


def _whole_if_so(literal: str) -> float:
    return int(number) if (number := float(literal)).is_integer() else number


_MAY_BE_WHOLE = re.compile(r"\.0\b|e\+")
_sorted_json = json.JSONEncoder(sort_keys=True).encode


def text_of(value: Any) -> str:
    """JSON that is the same for equal values. Python's own `==` takes `true` for `1`."""
    text = _sorted_json(value)
    return _sorted_json(json.loads(text, parse_float=_whole_if_so)) if _MAY_BE_WHOLE.search(text) else text


def read_nodes(schema: Schema, path: KeyPath = ()) -> Node:
    """The graph of a valid schema that is within the bounds."""
    return _Reader(schema, path).read()


class _Reader:
    def __init__(self, root: Schema, path: KeyPath) -> None:
        self._root, self._path = root, path
        self._dialect = dialect_of(root)
        if self._dialect is None:
            raise Unreadable("names an unknown dialect in `$schema`")
        self._draft = _DRAFTS[self._dialect]
        self._references = References(root)
        self._nodes: dict[KeyPath, Node] = {}
        self._pending: list[tuple[Node, Schema]] = []
        self._is_dynamic = self._has_resources = False

    def read(self) -> Node:
        root = self._node(self._path, self._root)
        while self._pending:
            node, schema = self._pending.pop()
            if isinstance(schema, dict):
                self._fill(node, schema)
            elif not schema:
                node.rules = NOTHING.rules
        if self._is_dynamic and self._has_resources:
            raise Unreadable("has a dynamic reference, whose target depends on the way to it")
        return root

    def _node(self, path: KeyPath, schema: Schema) -> Node:
        if path not in self._nodes:
            self._nodes[path] = Node({}, path)
            self._pending.append((self._nodes[path], schema))
        return self._nodes[path]

    def _fill(self, node: Node, schema: dict[str, Any]) -> None:
        if "$schema" in schema and dialect_of(schema) != self._dialect:
            raise Unreadable("mixes dialects")
        self._has_resources |= "$id" in schema and schema is not self._root
        node.notes = {keyword: schema[keyword] for keyword in _NOTES if keyword in schema}
        rules = {}
        # Up to draft-07, the keywords beside a `$ref` do not count.
        if self._draft > 7 or "$ref" not in schema:
            stated = {keyword: held for keyword, held in schema.items() if _SINCE.get(keyword, 9999) <= self._draft}
            children = (self._node(node.path + keys, child) for keys, child in subschemas(stated))
            rules = _modernized(map_subschemas(stated, lambda _: next(children)))
        if "format" in rules:
            del (node.notes if rules["format"] in ASSERTED_FORMATS else rules)["format"]
        for keyword in ("$ref", {2020: "$dynamicRef", 2019: "$recursiveRef"}.get(self._draft)):
            if keyword in schema:
                self._is_dynamic |= keyword != "$ref"
                target = self._target(schema[keyword], schema)
                rules["$ref"] = Node({"allOf": [rules["$ref"], target]}, node.path) if "$ref" in rules else target
        node.rules = dict(sorted(rules.items()))

    def _target(self, ref: str, holder: dict[str, Any]) -> Node:
        if (target := self._references.resolve(ref, holder)) is None:
            raise Unreadable("has a reference that leads nowhere")
        return self._node(self._path + target[0], target[1])


def _modernized(rules: dict[str, Any]) -> dict[str, Any]:
    """The same rules in 2020-12, each in one spelling and order."""
    later_items = rules.pop("additionalItems", None)
    if isinstance(rules.get("items"), list):
        rules["prefixItems"] = rules.pop("items")
        if later_items:
            rules["items"] = later_items
    for name, held in rules.pop("dependencies", {}).items():
        dependent = Node({"required": sorted(held)}) if isinstance(held, list) else held
        rules["allOf"] = [*rules.get("allOf", ()), Node({"dependentSchemas": {name: dependent}})]
    for exclusive, inclusive in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        if isinstance(rules.get(exclusive), bool) and rules.pop(exclusive):
            rules[exclusive] = rules.pop(inclusive)
    if "const" in rules:
        only = rules.pop("const")
        rules["enum"] = [value for value in rules.get("enum", [only]) if text_of(value) == text_of(only)]
    if "enum" in rules:
        rules["enum"] = sorted(rules["enum"], key=text_of)
    if "type" in rules:
        rules["type"] = sorted(rules["type"]) if isinstance(rules["type"], list) else [rules["type"]]
    if "required" in rules:
        rules["required"] = sorted(rules["required"])
    for keyword in ("properties", "patternProperties", "dependentSchemas", "dependentRequired"):
        if keyword in rules:
            rules[keyword] = dict(sorted(rules[keyword].items()))
    return rules


def write_schema(shape: Shape) -> dict[str, Any]:
    """A 2020-12 schema that stands alone and admits what the shape does."""
    targets: list[Node] = []
    numbers: dict[Node, int] = {}

    def written(held: Any) -> Any:
        if isinstance(held, list):
            return [written(item) for item in held]
        if isinstance(held, dict):
            return {name: written(item) for name, item in held.items()}
        if not isinstance(held, Node):
            return held
        if held.rules == NOTHING.rules:
            return False
        return {keyword: rule_written(keyword, rule) for keyword, rule in held.rules.items()}

    def rule_written(keyword: str, rule: Any) -> Any:
        if keyword != "$ref":
            return rule if keyword == "enum" else written(rule)
        if rule not in numbers:
            numbers[rule] = len(targets)
            targets.append(rule)
        return f"#/$defs/{numbers[rule]}"

    schema = {"$schema": DRAFT_2020_12, "allOf": written(list(shape)) or [True]}
    # The list grows meanwhile.
    return {**schema, "$defs": {str(number): written(target) for number, target in enumerate(targets)}}


def is_same(one: Iterable[Node], other: Iterable[Node]) -> bool:
    """Whether the two have the same rules all the way down, however they are split into definitions."""
    pending: list[tuple[Any, Any]] = [(list(one), list(other))]
    seen = set()
    while pending:
        left, right = pending.pop()
        if isinstance(left, Node) and isinstance(right, Node):
            left, right = _behind_references(left), _behind_references(right)
            if (left, right) not in seen:
                seen.add((left, right))
                pending.append((left.rules, right.rules))
        elif isinstance(left, dict) and isinstance(right, dict) and left.keys() == right.keys():
            pending += ((left[key], right[key]) for key in left)
        elif isinstance(left, list) and isinstance(right, list) and len(left) == len(right):
            pending += zip(left, right, strict=True)
        elif isinstance(left, bool) != isinstance(right, bool) or left != right:
            return False
    return True


def _behind_references(node: Node) -> Node:
    while len(node.rules) == 1 and "$ref" in node.rules:
        node = node.rules["$ref"]
    return node


ALWAYS = ("$ref", "allOf")
SOMETIMES = (*ALWAYS, "anyOf", "oneOf", "then", "else", "dependentSchemas")


def in_place(nodes: Iterable[Node], through: tuple[str, ...] = ALWAYS) -> Iterator[Node]:
    """The nodes, and those that they apply to the same value through these keywords, outermost first."""
    found = list(dict.fromkeys(nodes))
    seen = set(found)
    for node in found:
        yield node
        for keyword in through:
            held = node.rules.get(keyword, ())
            for child in (held,) if isinstance(held, Node) else held.values() if isinstance(held, dict) else held:
                if child not in seen:
                    seen.add(child)
                    found.append(child)
