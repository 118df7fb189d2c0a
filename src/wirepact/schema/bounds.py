"""The limits on every schema that we generate or read. Within them, all other work on a schema is bounded."""

import json
from dataclasses import dataclass
from typing import Any

from wirepact.jsontext import MAX_SCHEMA_DEPTH
from wirepact.schema.expansion import Graph, expanded_sizes, groups
from wirepact.schema.refs import MAX_ID_LENGTH, REFERENCE_KEYWORDS, References
from wirepact.schema.walk import Schema, subschemas
from wirepact.text import KeyPath

MAX_BYTES = 4 * 1024 * 1024
"""Of UTF-8 JSON with no spaces."""
MAX_DEPTH = MAX_SCHEMA_DEPTH
"""Of JSON objects and arrays. The root is the first level. Also of a chain of references for one value."""
MAX_NODES = 100_000
"""The schema and its subschemas."""
MAX_REFERENCE_WORK = 1_000_000
"""The nodes that there would be if each reference held a copy of its target. A cycle is copied once."""

_MAX_COUNTED = 10**18
_CONTAINERS = (dict, list, tuple)
_DEFINITIONS = frozenset({"$defs", "definitions"})
_ON_THE_SAME_VALUE = frozenset(
    {"allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas", "dependencies"}
)
_compact = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False, separators=(",", ":")).encode


@dataclass(frozen=True, slots=True)
class Breach:
    """Why a schema is refused."""

    path: KeyPath
    """Keys from the schema's root."""
    message: str
    help: str

    @property
    def rule(self) -> str:
        """The id under which it is reported."""
        return "broken-reference" if self.path and self.path[-1] in REFERENCE_KEYWORDS else "schema-bounds"


def bounds_breach(schema: Any) -> Breach | None:
    """The first limit that the schema passes, or the first reference that is not local. Takes any value."""
    if breach := _nesting_breach(schema):
        return breach
    try:
        text = _compact(schema)
    except (TypeError, ValueError) as error:
        return Breach((), f"The schema is not JSON: {error}.", "Use only JSON values in it.")
    size = len(text) if text.isascii() else len(text.encode("utf-8", "backslashreplace"))
    if size > MAX_BYTES:
        return _too_large(f"{size:,}")
    # No node is shorter than `{}`, so a short schema cannot have too many.
    if size > 2 * MAX_NODES and (nodes := _count_nodes(schema)) > MAX_NODES:
        return _too_many_nodes(f"{nodes:,}")
    keywords = [keyword for keyword in (*REFERENCE_KEYWORDS, "$id") if f'"{keyword}"' in text] if "$" in text else []
    if keywords and isinstance(schema, dict):
        return _ReferenceGraph(schema, References(schema, may_have_ids="$id" in keywords)).breach()
    return None


def _too_large(size: str) -> Breach:
    return Breach(
        (),
        f"The schema takes {size} bytes; the limit is {MAX_BYTES:,} (4 MiB).",
        "Shorten its descriptions, enums and examples, or split the tool.",
    )


def _too_many_nodes(count: str) -> Breach:
    return Breach(
        (),
        f"The schema has {count} nodes; the limit is {MAX_NODES:,}.",
        "Move repeated parts to `$defs`, or split the tool.",
    )


def _nesting_breach(schema: Any) -> Breach | None:
    """Goes level by level, so that neither depth nor an object that holds itself can exhaust the stack."""
    levels: list[list[Any]] = []
    level = [schema] if isinstance(schema, _CONTAINERS) else []
    values = 0
    while level and len(levels) < MAX_DEPTH:
        # Python objects can be shared, so a value can be far larger as JSON than it is in memory.
        values += sum(map(len, level))
        if values > MAX_BYTES:
            return _too_large(f"over {values:,}")
        levels.append(level)
        level = _next_level(level)
    if not level:
        return None
    return Breach(
        _path_to(level[0], levels),
        f"The schema nests {MAX_DEPTH + _levels_in(level):,} levels deep; the limit is {MAX_DEPTH}.",
        "Flatten it, or move inner parts to `$defs`.",
    )


def _next_level(level: list[Any]) -> list[Any]:
    return [
        item
        for holder in level
        for item in (holder.values() if isinstance(holder, dict) else holder)
        if isinstance(item, _CONTAINERS)
    ]


def _levels_in(level: list[Any]) -> int:
    count = 0
    seen: set[int] = set()
    while fresh := {id(item): item for item in level if id(item) not in seen}:
        seen.update(fresh)
        count += 1
        level = _next_level(list(fresh.values()))
    return count


def _path_to(value: Any, levels_above: list[list[Any]]) -> KeyPath:
    path: KeyPath = ()
    for level in reversed(levels_above):
        key, value = next(
            (str(key) if isinstance(holder, dict) else key, holder)
            for holder in level
            for key, item in (holder.items() if isinstance(holder, dict) else enumerate(holder))
            if item is value
        )
        path = (key, *path)
    return path


def _count_nodes(schema: Any) -> int:
    count, level = 1, [schema]
    while level := [child for parent in level if parent for _, child in subschemas(parent)]:
        count += len(level)
    return count


class _ReferenceGraph:
    """A schema's nodes, numbered, and those that each one applies: its subschemas and its references' targets."""

    def __init__(self, root: dict[str, Any], references: References) -> None:
        self._references = references
        self._nodes: list[Schema] = []
        self._numbers: dict[int, int] = {}
        self._found_from: list[tuple[int, KeyPath | str]] = []
        """The node that led to each one first, with the keys or the reference that it took."""
        self._applies: list[list[int]] = []
        self._applies_in_place: list[list[int]] = []
        self._number(root, 0, ())

    def breach(self) -> Breach | None:
        if overlong := self._references.overlong_id():
            message = f"In full, the `$id` takes {overlong[1]:,} characters; the limit is {MAX_ID_LENGTH:,}."
            return Breach(overlong[0], message, "Shorten it, or remove it.")
        # The list grows meanwhile: a reference may lead to where no keyword does, such as `#/components/Pet`.
        for number, node in enumerate(self._nodes):
            if len(self._nodes) > MAX_NODES:
                return _too_many_nodes(f"at least {len(self._nodes):,}")
            if isinstance(node, dict) and (breach := self._link(number, node)):
                return breach
        # Recursion is cheap while each turn goes one level into the value, so a cycle counts once. The nodes that
        # apply to one value are then counted by themselves, where a cycle cannot hide a doubling.
        return self._work_breach(self._applies) or self._chain_breach() or self._work_breach(self._applies_in_place)

    def _number(self, node: Schema, parent: int, way: KeyPath | str) -> int:
        if id(node) not in self._numbers:
            self._numbers[id(node)] = len(self._nodes)
            self._nodes.append(node)
            self._found_from.append((parent, way))
            self._applies.append([])
            self._applies_in_place.append([])
        return self._numbers[id(node)]

    def _link(self, number: int, node: dict[str, Any]) -> Breach | None:
        for keys, child in subschemas(node):
            child_number = self._number(child, number, keys)
            if keys[0] not in _DEFINITIONS:
                self._applies[number].append(child_number)
            if keys[0] in _ON_THE_SAME_VALUE:
                self._applies_in_place[number].append(child_number)
        for keyword in REFERENCE_KEYWORDS:
            if isinstance(ref := node.get(keyword), str):
                target = self._references.resolve(ref, node)
                if target is None:
                    return self._unresolved((*self._path_of(number), keyword), ref, node)
                target_number = self._number(target[1], number, ref)
                self._applies[number].append(target_number)
                self._applies_in_place[number].append(target_number)
        return None

    def _unresolved(self, path: KeyPath, ref: str, holder: dict[str, Any]) -> Breach:
        shown = json.dumps(ref if len(ref) <= 200 else f"{ref[:200]}...", ensure_ascii=False)
        if self._references.is_external(ref, holder):
            return Breach(
                path,
                f"The reference {shown} is external; only references within the schema are followed.",
                'Copy its target into `$defs`, and refer to it as "#/$defs/NAME".',
            )
        return Breach(path, f"The reference {shown} points at no schema.", "Add its target, or mend the reference.")

    def _chain_breach(self) -> Breach | None:
        """Validators recurse along the nodes that apply to one and the same value, until their stack runs out."""
        graph = self._applies_in_place
        depths = [0] * len(graph)
        for group in groups(graph):
            node = group[0]
            if len(group) > 1 or node in graph[node]:
                return Breach(
                    self._path_of(node),
                    "The references here lead back to themselves for the same value, so their work is endless; "
                    f"the limit is {MAX_REFERENCE_WORK:,} units.",
                    "Recur only through `properties`, `items` or the like.",
                )
            depths[node] = 1 + max(map(depths.__getitem__, graph[node]), default=0)
        if (deepest := max(depths)) <= MAX_DEPTH:
            return None
        return Breach(
            self._path_of(depths.index(deepest)),
            f"Through its references, the schema nests {deepest:,} levels deep for one value; "
            f"the limit is {MAX_DEPTH}.",
            "Refer straight to the definition at the end of the chain.",
        )

    def _work_breach(self, graph: Graph) -> Breach | None:
        first_past, most = None, 0
        for group, work in expanded_sizes(graph):
            if work > MAX_REFERENCE_WORK and first_past is None:
                first_past = group[0]
            if (most := max(most, work)) > _MAX_COUNTED:
                break
        if first_past is None:
            return None
        figure = f"over {_MAX_COUNTED:,}" if most > _MAX_COUNTED else f"{most:,}"
        return Breach(
            self._path_of(first_past),
            f"Following the references takes {figure} units of work; the limit is {MAX_REFERENCE_WORK:,}.",
            "Refer to each definition from fewer places, or split the tool.",
        )

    def _path_of(self, number: int) -> KeyPath:
        path: KeyPath = ()
        while number:
            number, way = self._found_from[number]
            if isinstance(way, str):
                holder = self._nodes[number]
                assert isinstance(holder, dict)
                target = self._references.resolve(way, holder)
                assert target
                return target[0] + path
            path = way + path
        return path
