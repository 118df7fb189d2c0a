"""What rules look at. Each schema is bounded and walked once, and every rule shares the result."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from wirepact.rules.metaschema import meta_errors
from wirepact.rules.root import UNNAMED, tool_label
from wirepact.schema.bounds import Breach, bounds_breach
from wirepact.schema.refs import References
from wirepact.schema.validator import dialect_of
from wirepact.schema.walk import walk
from wirepact.text import KeyPath

Node = tuple[KeyPath, dict[str, Any]]
"""A subschema, and its keys from the root of the tool definition."""


class ToolSchema:
    """An input or output schema that is within the bounds. It may be invalid: any keyword may hold any JSON."""

    def __init__(self, key: str, root: dict[str, Any]) -> None:
        self.key = key
        self.root = root
        self.dialect = dialect_of(root)
        self.nodes: list[Node] = [(path, node) for path, node in walk(root, (key,)) if isinstance(node, dict)]
        self._by_keyword: dict[str, list[Node]] = defaultdict(list)
        for found in self.nodes:
            for keyword in found[1]:
                self._by_keyword[keyword].append(found)
        self.unmatched_required = self._unmatched_required()
        self._errors: dict[str, dict[KeyPath, str]] = {}

    def having(self, keyword: str) -> Sequence[Node]:
        """The subschemas that have the keyword."""
        return self._by_keyword.get(keyword, ())

    def properties(self) -> Iterator[tuple[KeyPath, Any, bool]]:
        """Each property at any depth: its path, its schema, and whether it is required."""
        for path, node in self.having("properties"):
            required = set(strings_at(node, "required"))
            for name, schema in object_at(node, "properties").items():
                yield (*path, "properties", name), schema, name in required

    def errors_in(self, dialect: str | None) -> dict[KeyPath, str]:
        """What a dialect's meta-schema refuses, by path from the root of the tool definition."""
        if dialect is None:
            return {}
        if dialect not in self._errors:
            self._errors[dialect] = meta_errors(self.root, dialect, self.key)
        return self._errors[dialect]

    def _unmatched_required(self) -> list[tuple[KeyPath, dict[str, Any], str]]:
        """Each key that a subschema requires, and for which its `properties` has no schema, or has `false`."""
        unmatched = []
        for path, node in self.having("required"):
            required, declared = node["required"], object_at(node, "properties")
            for key in required if isinstance(required, list) else ():
                if isinstance(key, str) and declared.get(key, False) is False:
                    unmatched.append((path, node, key))
        return unmatched

    @cached_property
    def references(self) -> References:
        return References(self.root)


class Tool:
    """One member of a catalog, which may be junk."""

    def __init__(self, definition: Any, position: int, server: "ToolList") -> None:
        label = tool_label(definition)
        self.definition: dict[str, Any] = definition if isinstance(definition, dict) else {}
        self.name = "" if label is UNNAMED else label
        self.label = self.name or f"<unnamed #{position}>"
        self.server = server
        self.breaches: dict[str, Breach] = {}
        self.input = self._schema("inputSchema")
        self.output = self._schema("outputSchema")
        self.schemas = [schema for schema in (self.input, self.output) if schema]

    def _schema(self, key: str) -> ToolSchema | None:
        root = self.definition.get(key)
        if not isinstance(root, dict):
            return None
        if not self.server.is_bounded and (breach := bounds_breach(root)):
            self.breaches[key] = breach
            return None
        return ToolSchema(key, root)


class ToolList:
    """All the tools of one server."""

    def __init__(self, definitions: Sequence[Any], name: str, is_bounded: bool) -> None:
        self.name = name
        self.is_bounded = is_bounded
        self.tools = [Tool(definition, position, self) for position, definition in enumerate(definitions, 1)]

    @cached_property
    def name_counts(self) -> Counter[str]:
        return Counter(tool.name for tool in self.tools)


def object_at(holder: dict[str, Any], key: str) -> dict[str, Any]:
    """The object at a key, or an empty one where there is none."""
    value = holder.get(key)
    return value if isinstance(value, dict) else {}


def strings_at(holder: dict[str, Any], key: str) -> list[str]:
    """The strings of the array at a key, or the one string there: `required`, or `type` in either form."""
    value = holder.get(key)
    if isinstance(value, list):
        return [item for item in value if isinstance(item, str)]
    return [value] if isinstance(value, str) else []
