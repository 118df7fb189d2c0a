"""A schema as linked nodes, for code that follows a value through it. Each node is built on first use."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from math import isfinite
from typing import Any

import jsonschema_rs

from wirepact.schema.refs import References
from wirepact.schema.validator import validator_for
from wirepact.schema.walk import Schema
from wirepact.text import KeyPath

ALL_TYPES = frozenset({"object", "array", "string", "number", "boolean", "null"})
_TYPE_OF_CLASS = {dict: "object", list: "array", str: "string", bool: "boolean", int: "number", type(None): "null"}


def json_type(value: Any) -> str | None:
    """The JSON type of a parsed value, with integers as numbers. None for what JSON cannot carry."""
    if isinstance(value, float):
        return "number" if isfinite(value) else None
    return _TYPE_OF_CLASS.get(type(value))


def is_valid(validator: Any, value: Any) -> bool:
    """The validator's verdict. It raises on what is not JSON at all, which is not valid either."""
    try:
        return bool(validator.is_valid(value))
    except ValueError:
        return False


class Graph:
    """The nodes of one schema."""

    def __init__(self, schema: Schema, *, formats: bool) -> None:
        self._schema = schema
        self._formats = formats
        self._nodes: dict[KeyPath, Node] = {}
        self.references = References(schema)
        self.validators = jsonschema_rs.validator_map_for(schema, validate_formats=formats, offline=True)
        self.root = self.node((), schema)

    def node(self, path: KeyPath, schema: Schema) -> "Node":
        if path not in self._nodes:
            self._nodes[path] = Node(self, path, schema)
        return self._nodes[path]

    def compile(self, keywords: dict[str, Any]) -> Any:
        """A validator for a few keywords that hold no reference, in the schema's dialect."""
        if isinstance(self._schema, dict) and "$schema" in self._schema:
            keywords = {"$schema": self._schema["$schema"], **keywords}
        return validator_for(keywords, formats=self._formats)


class Node:
    """One subschema."""

    def __init__(self, graph: Graph, path: KeyPath, schema: Schema) -> None:
        self.graph = graph
        self.path = path
        self.is_false = schema is False
        self.keywords: dict[str, Any] = schema if isinstance(schema, dict) else {}
        self._by_keyword: dict[str, Any] = {}

    def accepts(self, value: Any) -> bool:
        return self._validator is None or is_valid(self._validator, value)

    def keyword_accepts(self, keyword: str, value: Any) -> bool:
        """Whether the value meets one keyword that holds no subschema."""
        if keyword not in self._by_keyword:
            self._by_keyword[keyword] = self.graph.compile({keyword: self.keywords[keyword]})
        return is_valid(self._by_keyword[keyword], value)

    @cached_property
    def _validator(self) -> "jsonschema_rs.Validator | None":
        pointer = "".join("/" + str(key).replace("~", "~0").replace("/", "~1") for key in self.path)
        return self.graph.validators.get(f"#{pointer}")

    def child(self, *keys: str | int) -> "Node":
        held: Any = self.keywords
        for key in keys:
            held = held[key]
        return self.graph.node(self.path + keys, held)

    def _children(self, keyword: str) -> list["Node"]:
        return [self.child(keyword, index) for index in range(len(self.keywords.get(keyword, ())))]

    def _child_if_any(self, keyword: str) -> list["Node"]:
        return [self.child(keyword)] if keyword in self.keywords else []

    @cached_property
    def parts(self) -> list["Node"]:
        """The schemas that a value must meet as well."""
        references = (self.keywords[keyword] for keyword in ("$ref", "$dynamicRef") if keyword in self.keywords)
        targets = (self.graph.references.resolve(reference, self.keywords) for reference in references)
        return [self.graph.node(*target) for target in targets if target] + self._children("allOf")

    @cached_property
    def unions(self) -> list[list["Node"]]:
        """The arms of `anyOf`, and those of `oneOf`."""
        return [self._children(keyword) for keyword in ("anyOf", "oneOf") if keyword in self.keywords]

    @cached_property
    def merged(self) -> dict[str, Any]:
        """The node's keywords over those of its parts: enough to describe it, not to decide."""
        self.merged = self.keywords  # Ends a cycle of references.
        return {key: held for part in self.parts for key, held in part.merged.items()} | self.keywords

    @cached_property
    def types(self) -> frozenset[str]:
        """The JSON types that a valid value may have."""
        self.types = types = frozenset() if self.is_false else ALL_TYPES  # Ends a cycle of references.
        if (named := self.keywords.get("type")) is not None:
            types &= {"number" if name == "integer" else name for name in ([named] if type(named) is str else named)}
        if (choices := choices_of(self.keywords)) is not None:
            types &= set(map(json_type, choices))
        for part in self.parts:
            types &= part.types
        for arms in self.unions:
            types &= {name for arm in arms for name in arm.types}
        return types

    @cached_property
    def properties(self) -> dict[str, "Node"]:
        return {name: self.child("properties", name) for name in self.keywords.get("properties", ())}

    @cached_property
    def tags(self) -> dict[str, list[Any]]:
        """The properties that take only listed values, by which an arm of a union is told from the others."""
        self.tags = {}  # Ends a cycle of references.
        own = {name: choices_of(node.merged) for name, node in self.properties.items()}
        inherited = {name: choices for part in self.parts for name, choices in part.tags.items()}
        return inherited | {name: choices for name, choices in own.items() if choices is not None}

    def for_key(self, key: str) -> list["Node"]:
        """The schemas that an object's member must meet."""
        found = [self.properties[key]] if key in self.properties else []
        found += [node for pattern, node in self._patterns if is_valid(pattern, key)]
        return found or self._other_members

    def for_index(self, index: int) -> list["Node"]:
        """The schemas that an array's item must meet."""
        leading, rest = self._items
        return [leading[index]] if index < len(leading) else rest

    @cached_property
    def _patterns(self) -> list[tuple[Any, "Node"]]:
        patterns = self.keywords.get("patternProperties", ())
        return [(self.graph.compile({"pattern": text}), self.child("patternProperties", text)) for text in patterns]

    @cached_property
    def _other_members(self) -> list["Node"]:
        return self._child_if_any("additionalProperties")

    @cached_property
    def _items(self) -> tuple[list["Node"], list["Node"]]:
        if isinstance(self.keywords.get("items"), list):
            return self._children("items"), self._child_if_any("additionalItems")
        return self._children("prefixItems"), self._child_if_any("items")


def choices_of(keywords: dict[str, Any]) -> list[Any] | None:
    """The values that `const` or `enum` lists."""
    return [keywords["const"]] if "const" in keywords else keywords.get("enum")


def flattened(arms: Iterable[Node]) -> Iterator[Node]:
    """The arms of a union, with an arm that is itself only a union replaced by its own."""
    pending, seen = list(arms)[::-1], set()
    while pending:
        arm = pending.pop()
        if arm in seen:
            continue
        seen.add(arm)
        inner = [*arm.unions, *([part] for part in arm.parts)]
        if len(inner) == 1 and not _has_shape(arm):
            pending += reversed(inner[0])
        else:
            yield arm


def _has_shape(node: Node) -> bool:
    return any(keyword in node.keywords for keyword in ("type", "properties", "items", "required", "enum", "const"))


def agreeing(arms: Iterable[Node], value: Any) -> list[Node]:
    """The arms of which no tag contradicts the value."""
    if not isinstance(value, dict):
        return list(arms)
    return [arm for arm in arms if all(value[name] in listed for name, listed in arm.tags.items() if name in value)]
