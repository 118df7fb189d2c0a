"""From one JSON Schema to definitions. Where TypeScript cannot say it, the type is wider, never narrower."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from wirepact.catalog import NamedType
from wirepact.schema.refs import References, Target
from wirepact.schema.validator import DIALECTS, DRAFT_07, dialect_of
from wirepact.schema.walk import Schema, subschemas, walk
from wirepact.typescript.docs import description_of, doc_of
from wirepact.typescript.nodes import (
    NEVER,
    NO_DOC,
    UNKNOWN,
    Array,
    Definition,
    Doc,
    Node,
    Origin,
    Property,
    alternatives,
    intersection,
    union,
)
from wirepact.typescript.quoting import pascal_case
from wirepact.typescript.shapes import constant, object_of

MAX_NESTING = 24
"""A schema nested deeper in its definition gets one of its own, which bounds our stack and the indentation."""

Kinds = tuple[str, ...]
"""The JSON types that a value may have, integers counted as numbers."""

_ALL_KINDS: Kinds = ("object", "array", "string", "number", "boolean", "null")
_OBJECT: Kinds = ("object",)
_KIND_OF_TYPE = {kind: kind for kind in _ALL_KINDS} | {"integer": "number"}
_DRAFT_07_AND_EARLIER = DIALECTS[DIALECTS.index(DRAFT_07) :]
_CONDITIONS = frozenset({"if", "then", "else", "dependencies", "dependentSchemas"})
_REFERENCES = ("$ref", "$dynamicRef")
_COMBINERS = frozenset({*_REFERENCES, "allOf", "anyOf", "oneOf"})
_ON_THE_SAME_VALUE = _CONDITIONS | _COMBINERS
_STRUCTURE = _CONDITIONS | {
    "additionalProperties",
    "const",
    "enum",
    "items",
    "patternProperties",
    "prefixItems",
    "properties",
    "required",
}
_SCALARS = ("string", "integer", "number", "boolean", "null")
_BEYOND_A_SCALAR = _COMBINERS | {"const", "enum", "nullable"}
_ANY_KEYS = {"additionalProperties": True}
_DEFINITIONS = ("$defs", "definitions")


class Translation:
    """The definitions in one schema: `root`, and in `definitions` all that it reaches."""

    def __init__(self, schema: Schema, origin: Origin, exported: Mapping[str, NamedType]) -> None:
        self._schema = schema
        self._origin = origin
        self._exported = exported
        self._references = References(schema)
        self._is_old_draft = dialect_of(schema) in _DRAFT_07_AND_EARLIER
        self._targets = {id(target[1]): target for target in self._referenced()}
        self._declared: dict[tuple[int, Kinds], Definition] = {}
        self._pending: list[tuple[Definition, Any, int, Kinds]] = []
        self.definitions: list[Definition] = []
        # Arguments are an object whatever their schema says, unless it also describes a value inside them.
        is_arguments = origin.role == "input" and id(schema) not in self._targets
        self.root = self._declare(schema, origin.name, _OBJECT if is_arguments else _ALL_KINDS)
        while self._pending:
            self._current, schema, self._levels_above, kinds = self._pending.pop()
            self._current.body = self._body(schema, 0, kinds, is_part=False)

    def doc_at_use(self, schema: Any) -> Doc:
        """The comment for a place that has this schema, less what the declaration of its type says."""
        name = self._exported_name(schema)
        doc = doc_of(schema, known=description_of(self._exported[name]) if name else "")
        if doc.tags and not self._exported:
            # Nothing says that two of a stranger's types are one, so whatever they say differently keeps them apart.
            return Doc(doc.text, doc.tags, told_apart_by=doc.tags)
        return doc

    def _exported_name(self, schema: Any) -> str | None:
        title = schema.get("title") if isinstance(schema, dict) else None
        return title if isinstance(title, str) and title in self._exported else None

    def _referenced(self) -> Iterator[Target]:
        for _, holder in walk(self._schema):
            if isinstance(holder, dict) and not _COMBINERS.isdisjoint(holder):
                yield from filter(None, (self._resolve(keyword, holder) for keyword in _REFERENCES))

    def _resolve(self, keyword: str, holder: dict[str, Any]) -> Target | None:
        ref = holder.get(keyword)
        if not isinstance(ref, str):
            return None
        if keyword == "$dynamicRef" and self._dynamic_anchors[ref.partition("#")[2]] > 1:
            return None  # Which of them applies depends on the way there.
        return self._references.resolve(ref, holder)

    @cached_property
    def _dynamic_anchors(self) -> Counter[str]:
        holders = (holder for _, holder in walk(self._schema) if isinstance(holder, dict))
        return Counter(str(holder["$dynamicAnchor"]) for holder in holders if "$dynamicAnchor" in holder)

    def _define(self, schema: Schema, name: str, kinds: Kinds = _ALL_KINDS, *, levels_above: int = 0) -> Definition:
        """A new definition, to be translated later, so that a chain of references takes no stack."""
        if exported := self._exported_name(schema):
            doc = Doc(description_of(self._exported[exported]))
            definition = Definition(exported, self._origin, is_exported=True, doc=doc)
        else:
            definition = Definition(name, self._origin, doc=self.doc_at_use(schema))
        self.definitions.append(definition)
        self._pending.append((definition, schema, levels_above, kinds))
        return definition

    def _declare(self, schema: Schema, name: str, kinds: Kinds) -> Definition:
        if (id(schema), kinds) not in self._declared:
            self._declared[id(schema), kinds] = self._define(schema, name, kinds)
        return self._declared[id(schema), kinds]

    def _use(self, definition: Definition) -> Node:
        self._current.uses.append(definition)
        return len(self._current.uses) - 1

    def _use_target(self, target: Target, kinds: Kinds) -> Node:
        path, schema = target
        if isinstance(schema, bool):
            return UNKNOWN if schema else NEVER
        if len(path) > 1 and path[-2] in _DEFINITIONS:
            name = pascal_case(str(path[-1]))
        else:
            name = self._origin.name + pascal_case(" ".join(str(key) for key in path[-4:] if key != "properties"))
        # A target that states no type is declared as an object where only one can be, or no field could be read.
        kinds = _OBJECT if kinds == _OBJECT and "type" not in schema else _ALL_KINDS
        return self._use(self._declare(schema, name[:100] or "Type", kinds))

    def _node(self, schema: Any, depth: int, kinds: Kinds = _ALL_KINDS, *, is_part: bool = False) -> Node:
        """The type of a subschema. One that `is_part` of another's type is about the same value, of these kinds."""
        if isinstance(schema, dict):
            if id(schema) in self._targets:
                return self._use_target(self._targets[id(schema)], kinds)
            if self._exported_name(schema) and not self._refers_to_namesake(schema):
                levels = self._levels_above + depth
                occurrence = self._define(schema, "", levels_above=levels)
                occurrence.can_inline = levels <= MAX_NESTING
                return self._use(occurrence)
            if (scalar := _plain_scalar(schema)) and not is_part:
                return scalar
            if depth > MAX_NESTING:
                return self._use(self._define(schema, f"{self._current.name.removesuffix('Part')}Part"))
        return self._body(schema, depth, kinds, is_part=is_part)

    def _refers_to_namesake(self, schema: dict[str, Any]) -> bool:
        target = self._resolve("$ref", schema)
        return target is not None and self._exported_name(target[1]) == schema["title"]

    def _body(self, schema: Any, depth: int, kinds: Kinds, *, is_part: bool) -> Node:
        if not isinstance(schema, dict):
            return NEVER if schema is False else UNKNOWN
        if self._is_old_draft and "$ref" in schema:
            return self._reference("$ref", schema, kinds)  # These drafts ignore whatever is beside a reference.
        known = kinds if is_part else _ALL_KINDS
        kinds = _stated_kinds(schema, kinds)
        if _COMBINERS.isdisjoint(schema):
            node = self._own(schema, depth + 1, kinds, known)
        else:
            node = self._combined(schema, depth + 1, kinds, known)
        # OpenAPI's way to admit null. Servers that wrap an API pass it on.
        return union([node, "null"]) if schema.get("nullable") is True else node

    def _reference(self, keyword: str, holder: dict[str, Any], kinds: Kinds) -> Node:
        target = self._resolve(keyword, holder)
        # Any value, spelt out: `unknown` would vanish from an intersection, and with it the keys that it may declare.
        return self._use_target(target, kinds) if target else self._own(_ANY_KEYS, 0, kinds, _ALL_KINDS)

    def _combined(self, schema: dict[str, Any], depth: int, kinds: Kinds, known: Kinds) -> Node:
        conjuncts = _list(schema.get("allOf"))
        for conjunct in [schema, *conjuncts]:
            kinds = self._kinds_through_reference(conjunct, kinds)
        parts = [self._reference(keyword, schema, kinds) for keyword in _REFERENCES if keyword in schema]
        parts += [self._node(conjunct, depth, kinds, is_part=True) for conjunct in conjuncts]
        for keyword in ("anyOf", "oneOf"):
            if arms := _list(schema.get(keyword)):
                parts.append(union([self._node(arm, depth, kinds, is_part=True) for arm in arms]))
        combined = intersection(parts)
        if combined == UNKNOWN or ("object" in kinds and _parts_only_require(schema)):
            return intersection([self._own(schema, depth, kinds, known), combined])
        # A bare `type` adds nothing to parts that were made to fit it; `object` would add an index signature.
        is_fitted = "object" in kinds or not any(isinstance(arm, int) for arm in alternatives(combined))
        if _STRUCTURE.isdisjoint(schema) and (is_fitted or "type" not in schema):
            return combined
        return intersection([self._own(schema, depth, kinds, known=kinds if "object" in kinds else known), combined])

    def _kinds_through_reference(self, schema: Any, kinds: Kinds) -> Kinds:
        if isinstance(schema, dict) and (target := self._resolve("$ref", schema)):
            schema = target[1]
        if not isinstance(schema, dict) or (self._is_old_draft and "$ref" in schema):
            return kinds
        return _stated_kinds(schema, kinds)

    def _own(self, schema: dict[str, Any], depth: int, kinds: Kinds, known: Kinds) -> Node:
        """What the schema's own keywords say, beyond the kinds that are `known` from the schema that it is part of."""
        if "const" in schema:
            return constant(schema["const"], MAX_NESTING)
        if isinstance(schema.get("enum"), list):
            return union([constant(value, MAX_NESTING) for value in schema["enum"]])
        if _STRUCTURE.isdisjoint(schema) and len(kinds) == len(known):
            return UNKNOWN
        nodes: list[Node] = []
        for kind in kinds:
            if kind == "object":
                nodes.append(self._object(schema, depth, is_whole=known == _ALL_KINDS))
            else:
                nodes.append(self._array(schema, depth) if kind == "array" else kind)
        return nodes[0] if len(nodes) == 1 else union(nodes)

    def _object(self, schema: dict[str, Any], depth: int, *, is_whole: bool) -> Node:
        declared, patterns = _dict(schema.get("properties")), _dict(schema.get("patternProperties"))
        required = dict.fromkeys(name for name in _list(schema.get("required")) if isinstance(name, str))
        properties = [
            Property(name, self._node(child, depth), name in required, self._property_doc(child))
            for name, child in declared.items()
        ]
        additional = schema.get("additionalProperties")
        others: Node | None = None
        if patterns or additional not in (None, False):
            others = union([self._node(child, depth) for child in (*patterns.values(), additional)])
        elif additional is None and not declared and is_whole:
            others = UNKNOWN
        named = required if additional is False else required | self._conditional_names(schema)
        mentioned = {name: name in required for name in named if name not in declared}
        if not (properties or mentioned or additional is False) and others is None:
            return UNKNOWN
        return object_of(properties, mentioned, others)

    def _property_doc(self, schema: Any) -> Doc:
        return NO_DOC if id(schema) in self._targets and not self._exported_name(schema) else self.doc_at_use(schema)

    def _conditional_names(self, schema: dict[str, Any]) -> dict[str, None]:
        """The properties that are declared only under a condition. A caller must be able to pass them."""
        if _CONDITIONS.isdisjoint(schema):
            return {}
        names: dict[str, None] = {}
        found = {id(child): child for keys, child in subschemas(schema) if keys[0] in _CONDITIONS}
        pending = list(found.values())
        for part in pending:
            if isinstance(part, dict):
                names |= dict.fromkeys(_dict(part.get("properties")))
                inside = [child for keys, child in subschemas(part) if keys[0] in _ON_THE_SAME_VALUE]
                if target := self._resolve("$ref", part):
                    inside.append(target[1])
                pending += [found.setdefault(id(child), child) for child in inside if id(child) not in found]
        return names

    def _array(self, schema: dict[str, Any], depth: int) -> Node:
        leading, rest = [] if self._is_old_draft else _list(schema.get("prefixItems")), schema.get("items")
        if isinstance(rest, list):
            leading, rest = rest, schema.get("additionalItems")
        least, most = schema.get("minItems"), schema.get("maxItems")
        if isinstance(most, int) and 0 <= most <= len(leading):
            leading, rest = leading[:most], False
        required = min(least, len(leading)) if isinstance(least, int) and least > 0 else 0
        return Array(tuple([self._node(item, depth) for item in leading]), required, self._node(rest, depth))


def _plain_scalar(schema: dict[str, Any]) -> str | None:
    """The type of a schema that states a scalar type and at most bounds it. Most are such, so they take a short cut."""
    stated = schema.get("type")
    return _KIND_OF_TYPE[stated] if stated in _SCALARS and _BEYOND_A_SCALAR.isdisjoint(schema) else None


def _stated_kinds(schema: dict[str, Any], possible: Kinds) -> Kinds:
    stated = schema.get("type")
    if stated is None:
        return possible
    if isinstance(stated, str) and stated in possible and "nullable" not in schema:
        return (stated,)
    names = stated if isinstance(stated, list) else [stated]
    if not names or not all(isinstance(name, str) and name in _KIND_OF_TYPE for name in names):
        return possible
    kinds = dict.fromkeys(_KIND_OF_TYPE[name] for name in names)
    if schema.get("nullable") is True:
        kinds["null"] = None
    return tuple(kind for kind in kinds if kind in possible)


def _parts_only_require(schema: dict[str, Any]) -> bool:
    """Whether the schema's parts name keys and declare none, so that an open object stays open."""
    parts = [part for keyword in ("allOf", "anyOf", "oneOf") for part in _list(schema.get(keyword))]
    return schema.keys().isdisjoint(_REFERENCES) and all(_dict(part).keys() == {"required"} for part in parts)


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
