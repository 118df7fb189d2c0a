"""Turns shapes into the self-contained schemas that hosts see: named types inlined, or in `$defs`."""

import json
from collections import Counter
from collections.abc import Mapping
from typing import Any

from pydantic_core import to_json

from wirepact.contracts.naming import definition_key
from wirepact.contracts.shape import LIMITS_KEY, REFUSAL_KEY, Definition, JsonSchema, Named
from wirepact.schema.walk import map_subschemas, subschemas

INLINE_BYTES = 5_000
_MAX_INLINE_DEPTH = 24
"""Named types inside one another. Inlining more would come near the bound on nesting."""

_LEAF_TYPES = ("string", "integer", "number", "boolean", "null")


class Assembler:
    """Assembles schemas, and remembers what it has learnt of the definitions that they share."""

    def __init__(self) -> None:
        self.use_names({})
        self._references: dict[Definition, list[Definition]] = {}
        self._recursive: dict[Definition, bool] = {}
        self._inlined_sizes: dict[Definition, int] = {}
        self.met_refusal = False

    def use_names(self, names: Mapping[Named, str]) -> None:
        """The titles to give named types from now on."""
        self._names = names
        self._taken = set(names.values())

    def assemble(self, root: JsonSchema) -> JsonSchema:
        """The schema, inlined but for cycles and, where they would make it too large, repeats."""
        self.met_refusal = False
        roots = references_in(root)
        uses = self.uses(roots)
        apart = {definition for definition in uses if self._is_recursive(definition)}
        repeats = {d for d, count in uses.items() if count > 1 and self._size(d) > 2 * len(definition_key(d.named))}
        # Sizes are known roughly before inlining, which is enough to tell that the result would be far too large.
        if not repeats or sum(map(self._size, {*roots, *apart})) < 8 * INLINE_BYTES:
            schema = _Expansion(self, apart).of(root)
            if not repeats or self.met_refusal or len(to_json(schema)) <= INLINE_BYTES:
                return schema
        return _Expansion(self, apart | repeats).of(root)

    def uses(self, roots: list[Definition]) -> Counter[Definition]:
        """How often each definition is referred to, from the roots and from all that they lead to."""
        counts = Counter(roots)
        pending = list(counts)
        for definition in pending:
            for used in self._referred_to_by(definition):
                if used not in counts:
                    pending.append(used)
                counts[used] += 1
        return counts

    def name_of(self, definition: Definition) -> str:
        return self._names.get(definition.named) or definition.named.qualname

    def is_a_name(self, title: Any) -> bool:
        return isinstance(title, str) and title in self._taken

    def _referred_to_by(self, definition: Definition) -> list[Definition]:
        if definition not in self._references:
            self._references[definition] = references_in(_body(definition)) if definition.uses else []
        return self._references[definition]

    def _size(self, definition: Definition) -> int:
        if definition not in self._inlined_sizes:
            own = len(json.dumps([_body(definition), definition.description()], default=lambda _: ""))
            inner = (used for used in self._referred_to_by(definition) if not self._is_recursive(used))
            self._inlined_sizes[definition] = own + sum(map(self._size, inner))
        return self._inlined_sizes[definition]

    def _is_recursive(self, definition: Definition) -> bool:
        if definition not in self._recursive:
            self._find_cycles(definition, {})
        return self._recursive[definition]

    def _find_cycles(self, definition: Definition, open_at: dict[Definition, int]) -> int:
        """Tarjan's components. Gives the earliest open definition that this one leads back to."""
        earliest = position = open_at[definition] = len(open_at)
        referred = self._referred_to_by(definition)
        for used in referred:
            if used not in self._recursive:
                earliest = min(earliest, open_at[used] if used in open_at else self._find_cycles(used, open_at))
        if earliest == position:
            component = [open_at.popitem()[0] for _ in range(len(open_at) - position)]
            self._recursive.update(dict.fromkeys(component, len(component) > 1 or definition in referred))
        return earliest


class _Expansion:
    """One schema being written out."""

    def __init__(self, assembler: Assembler, apart: set[Definition]) -> None:
        self._assembler = assembler
        self._apart = apart
        self._keys: dict[Definition, str] = {}
        self._claims: Counter[str] = Counter()
        self._pending: list[Definition] = []
        self._depth = 0

    def of(self, root: JsonSchema) -> JsonSchema:
        # Hosts need the root's type in place, so it is inlined even when it is also in `$defs`.
        schema = self._inlined(root, is_root=True) if "$ref" in root else self._expanded(root)
        definitions = {self._keys[used]: self._inlined({"$ref": used}) for used in self._pending}
        return schema | {"$defs": dict(sorted(definitions.items()))} if definitions else schema

    def _expanded(self, node: Any) -> Any:
        if node is True or node is False:
            return node
        if "$ref" not in node:
            return self._finished(node)
        definition = node["$ref"]
        if definition not in self._apart and self._depth < _MAX_INLINE_DEPTH:
            return self._inlined(node)
        if definition not in self._keys:
            key = definition_key(definition.named)
            self._claims[key] += 1
            self._keys[definition] = key if self._claims[key] == 1 else f"{key}--{self._claims[key]}"
            self._pending.append(definition)
        return self._finished(node | {"$ref": f"#/$defs/{self._keys[definition]}"}, titled=False)

    def _inlined(self, node: JsonSchema, *, is_root: bool = False) -> JsonSchema:
        definition, body = node["$ref"], _body(node["$ref"])
        self._depth += 1
        schema = self._inlined(body, is_root=True) if is_root and "$ref" in body else self._expanded(body)
        self._depth -= 1
        head = {"title": self._assembler.name_of(definition)}
        if definition.doc or definition.values_doc or "description" in node:
            own = definition.description(node.get("description"))
            head["description"] = _with_limits(own, body.get(LIMITS_KEY))
        beside = {key: value for key, value in node.items() if key not in ("$ref", "title", "description")}
        if "required" in beside:
            beside["required"] = list(dict.fromkeys([*beside["required"], *schema.get("required", ())]))
        return head | schema | head | (self._finished(beside) if beside else beside)

    def _finished(self, node: JsonSchema, *, titled: bool = True) -> JsonSchema:
        if REFUSAL_KEY in node:
            self._assembler.met_refusal = True
            return node
        schema = node if node.get("type") in _LEAF_TYPES else map_subschemas(node, self._expanded)
        # A title of the user's that is also a type's name would be taken for that type.
        if "title" in schema and (not titled or self._assembler.is_a_name(schema["title"])):
            schema = {key: value for key, value in schema.items() if key != "title"}
        if LIMITS_KEY in schema:
            schema = dict(schema)
            schema["description"] = _with_limits(schema.get("description"), schema.pop(LIMITS_KEY))
        return schema


def _with_limits(description: str | None, limits: str | None) -> str:
    return "\n".join(filter(None, (description, limits)))


def _body(definition: Definition) -> JsonSchema:
    assert definition.shape, "a definition is assembled only after it has been read"
    return definition.shape.schema


def references_in(schema: Any) -> list[Definition]:
    """The named types that a shape's schema mentions, once for each mention."""
    if not isinstance(schema, dict) or schema.get("type") in _LEAF_TYPES:
        return []
    if "$ref" in schema:
        return [schema["$ref"]]
    return [definition for _, child in subschemas(schema) for definition in references_in(child)]
