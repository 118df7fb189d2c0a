"""A shape as a union of arms, each of which has plain types, limits, fields and items."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations
from typing import Any

from wirepact.diff.nodes import LIMITS, NOTHING, SOMETIMES, Node, Shape, in_place, text_of, write_schema
from wirepact.schema.validator import validator_for
from wirepact.text import KeyPath

NUMBERS = frozenset({"integer", "fraction"})
SCALARS = NUMBERS | {"null", "boolean", "string"}
TYPES = SCALARS | {"array", "object"}
"""JSON's types, with `number` split so that no two overlap."""

_MAX_COMBINED_ARMS = 64
_JOINED = frozenset({"$ref", "allOf", "anyOf", "oneOf"})
_TANGLES = (
    ("not",),
    ("if", "then", "else"),
    ("contains", "minContains", "maxContains"),
    ("propertyNames",),
    ("dependentRequired",),
    ("dependentSchemas",),
)
_UNEVALUATED = frozenset({"unevaluatedItems", "unevaluatedProperties"})
_TYPE_NAMES = {type(None): "null", bool: "boolean", str: "string", list: "array", dict: "object"}


def type_of(value: Any) -> str:
    """The one of TYPES that a value has."""
    return _TYPE_NAMES.get(type(value)) or ("integer" if value == int(value) else "fraction")


def of_types(types: frozenset[str]) -> Node:
    """A schema for the values of these TYPES."""
    rules: dict[str, Any] = {"type": sorted("number" if name == "fraction" else name for name in types)}
    if types & NUMBERS == {"fraction"}:
        rules["not"] = Node({"type": ["integer"]})
    return Node(rules) if types else NOTHING


def is_anything(shape: Shape) -> bool:
    """Whether the shape has no rule."""
    return all(node.rules.keys() <= {"$ref", "allOf"} for node in in_place(shape))


def is_nothing(shape: Shape) -> bool:
    """Whether the shape is `false`."""
    return any(node.rules.get("enum") == [] for node in in_place(shape))


@lru_cache(maxsize=4096)
def matches(pattern: str, text: str) -> bool:
    """Whether a `pattern` admits the text."""
    return validator_for({"pattern": pattern}).is_valid(text)


@dataclass(frozen=True, eq=False)
class Arm:
    """One alternative of a shape. A value fits when it meets all the parts and all the tangles."""

    parts: Shape = ()
    """Only their plain keywords count."""
    tangles: Shape = ()
    """Rules that cannot be taken apart field by field, such as `not`, `if`, or a `oneOf` whose arms overlap."""
    path: KeyPath | None = None
    """Where it is written, if it is a union's."""

    def __and__(self, other: "Arm") -> "Arm":
        parts, tangles = dict.fromkeys(self.parts + other.parts), dict.fromkeys(self.tangles + other.tangles)
        return Arm(tuple(parts), tuple(tangles), other.path or self.path)

    def stated(self, keyword: str) -> list[Any]:
        """What each part that has the keyword holds there."""
        return [part.rules[keyword] for part in self.parts if keyword in part.rules]

    @cached_property
    def plain(self) -> Shape:
        """The arm without its tangles."""
        left_out = _JOINED.union(_UNEVALUATED, *_TANGLES)
        kept = ({key: rule for key, rule in part.rules.items() if key not in left_out} for part in self.parts)
        return tuple(Node(rules) for rules in kept if rules)

    @cached_property
    def core(self) -> Shape:
        """The nodes with rules of their own. Arms that only refer to one definition have the same core."""
        return tuple(part for part in self.parts if not part.rules.keys() <= _JOINED) + self.tangles

    @cached_property
    def shape(self) -> Shape:
        """The whole arm."""
        return self.plain + self.tangles

    @cached_property
    def values(self) -> dict[str, Any] | None:
        """Every value that fits, by its text, if they are listed."""
        listed = _listed(self.parts)
        if listed and any(node.rules.keys() - {"enum", "type"} for node in self.shape):
            validator = validator_for(write_schema(self.shape), formats=True)
            return {text: value for text, value in listed.items() if validator.is_valid(value)}
        return listed and {text: value for text, value in listed.items() if type_of(value) in self._stated_types}

    @cached_property
    def _stated_types(self) -> frozenset[str]:
        types = TYPES
        for names in self.stated("type"):
            types &= {*names, *(NUMBERS if "number" in names else ())}
        return types - {"fraction"} if any(step == int(step) for step in self.stated("multipleOf")) else types

    @cached_property
    def types(self) -> frozenset[str]:
        """The TYPES that a value may have."""
        return self._stated_types if self.values is None else frozenset(map(type_of, self.values.values()))

    def limits(self, *families: str) -> list[tuple[str, Any]]:
        """Its keywords from these families of LIMITS, each with its value."""
        limits = [(key, held) for family in families for key in LIMITS[family] for held in self.stated(key)]
        if "array" in families and self.max_items is not None:
            limits = [*(limit for limit in limits if limit[0] != "maxItems"), ("maxItems", self.max_items)]
        return limits

    @cached_property
    def required(self) -> frozenset[str]:
        """The keys that an object must have."""
        return frozenset().union(*self.stated("required"))

    @cached_property
    def named(self) -> dict[str, KeyPath]:
        """The keys in its `properties`, conditional ones too, and where each is written."""
        holders = (*self.parts, *in_place(self.tangles, SOMETIMES))
        return {key: node.path for part in holders[::-1] for key, node in part.rules.get("properties", {}).items()}

    @cached_property
    def declared(self) -> frozenset[str]:
        """The named keys that may be present."""
        return frozenset(key for key in self.named if not is_nothing(self.field(key)))

    @cached_property
    def tags(self) -> dict[str, frozenset[str]]:
        """The fields whose values are listed, with the texts of those."""
        lists = {key: _listed(in_place(self.field(key))) for key in sorted(self.named)}
        return {key: frozenset(listed) for key, listed in lists.items() if listed is not None}

    @cached_property
    def patterns(self) -> frozenset[str]:
        """The keys of its `patternProperties`."""
        return frozenset().union(*self.stated("patternProperties"))

    def field(self, key: str) -> Shape:
        """What the value under a key must fit, named or not."""
        shape: list[Node] = []
        for rules in (part.rules for part in self.parts):
            own = [rules["properties"][key]] if key in rules.get("properties", ()) else []
            own += (node for pattern, node in rules.get("patternProperties", {}).items() if matches(pattern, key))
            shape += own or filter(None, [rules.get("additionalProperties")])
        return tuple(shape)

    @cached_property
    def rest(self) -> Shape:
        """What the values must fit whose keys are neither named nor match a pattern."""
        return tuple(self.stated("additionalProperties"))

    @cached_property
    def prefix_length(self) -> int:
        """How many of an array's first items have schemas of their own."""
        return max(map(len, self.stated("prefixItems")), default=0)

    def item(self, index: int) -> Shape:
        """What an array's item must fit."""
        held = (
            rules["prefixItems"][index] if index < len(rules.get("prefixItems", ())) else rules.get("items")
            for rules in (part.rules for part in self.parts)
        )
        return tuple(filter(None, held))

    @cached_property
    def max_items(self) -> int | None:
        """By `maxItems`, or by an item that is `false`."""
        closed = (index for index in range(self.prefix_length + 1) if is_nothing(self.item(index)))
        return min((*map(int, self.stated("maxItems")), *closed), default=None)

    def clashes(self, other: "Arm") -> list[str]:
        """The tags for which the two have no value in common."""
        return [key for key, texts in self.tags.items() if key in other.tags and texts.isdisjoint(other.tags[key])]

    def excludes(self, other: "Arm") -> bool:
        """Whether it is plain to see that no value fits both."""
        if self.values is not None and other.values is not None:
            return self.values.keys().isdisjoint(other.values)
        shared = self.types & other.types
        return not shared or (shared == {"object"} and self.excludes_objects(other))

    def excludes_objects(self, other: "Arm") -> bool:
        """Whether a tag that must be present tells their objects apart."""
        return any(key in self.required or key in other.required for key in self.clashes(other))


def _listed(nodes: Iterable[Node]) -> dict[str, Any] | None:
    lists = [{text_of(value): value for value in node.rules["enum"]} for node in nodes if "enum" in node.rules]
    if not lists:
        return None
    return {text: value for text, value in lists[0].items() if all(text in other for other in lists)}


def union_of(arms: Iterable[Arm]) -> Shape:
    """The shape that admits what any of the arms does."""
    branches = [Node({"allOf": list(arm.shape)} if arm.shape else {}) for arm in arms]
    return tuple(branches) if len(branches) == 1 else (Node({"anyOf": branches}) if branches else NOTHING,)


class Splitter:
    """Splits shapes into arms, each shape once."""

    def __init__(self) -> None:
        self._arms: dict[Shape, list[Arm]] = {(): [Arm()]}

    def arms(self, shape: Shape) -> list[Arm]:
        """Arms whose union admits exactly what the shape does."""
        if shape not in self._arms:
            arms = self._split(shape[0]) if len(shape) == 1 else self._join([Arm()], shape)
            self._arms[shape] = [arm for arm in arms if arm.types]
        return self._arms[shape]

    def _split(self, node: Node) -> list[Arm]:
        rules = node.rules
        arms = [Arm((node,), _tangles_of(node))]
        arms = self._join(arms, [*filter(None, [rules.get("$ref")]), *rules.get("allOf", ())])
        for keyword in ("anyOf", "oneOf"):
            if keyword in rules:
                arms = self._branch(arms, keyword, rules[keyword], node.path)
        return arms

    def _join(self, arms: list[Arm], nodes: Iterable[Node]) -> list[Arm]:
        for node in nodes:
            others = self.arms((node,))
            if _too_many(arms, others):
                others = [Arm(tangles=(node,))]
            arms = [arm & other for arm in arms for other in others]
        return arms

    def _branch(self, arms: list[Arm], keyword: str, branches: list[Node], path: KeyPath) -> list[Arm]:
        whole = Arm(tangles=(Node({keyword: branches}, path),))
        # "One of these keys must be present" is a rule about one kind of object, and no union of kinds.
        asks_for_keys = all(branch.rules.keys() == {"required"} for branch in branches)
        if asks_for_keys or _too_many(arms, [other for branch in branches for other in self.arms((branch,))]):
            return [arm & whole for arm in arms]
        groups = [
            [arm & Arm(path=branch.path) & other for arm in arms for other in self.arms((branch,))]
            for branch in branches
        ]
        split = [arm for group in groups for arm in group]
        return [arm & whole for arm in split] if keyword == "oneOf" and _overlap(groups) else split


def _too_many(arms: Sequence[Arm], others: Sequence[Arm]) -> bool:
    return len(arms) * len(others) > max(_MAX_COMBINED_ARMS, len(arms), len(others))


def _overlap(groups: list[list[Arm]]) -> bool:
    return not all(one.excludes(other) for left, right in combinations(groups, 2) for one in left for other in right)


def _tangles_of(node: Node) -> Shape:
    rules = node.rules
    if not _UNEVALUATED.isdisjoint(rules):
        # What is unevaluated depends on every keyword beside it.
        return (node,)
    groups = [group for group in _TANGLES if group[0] in rules]
    if any(isinstance(value, dict | list) for value in rules.get("enum", ())):
        groups.append(("enum",))
    return tuple(Node({key: rules[key] for key in group if key in rules}, node.path) for group in groups)
