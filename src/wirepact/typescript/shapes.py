"""The types that stand for JSON's own shapes: constants, and objects as TypeScript needs them written."""

from collections.abc import Mapping
from typing import Any

from wirepact.typescript.nodes import NEVER, UNKNOWN, Array, Combination, Node, Object, Property, union
from wirepact.typescript.quoting import literal

# Every object has these, so where JSON leaves one out, a function is what is read.
_INHERITED = frozenset(
    {"constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString", "toString", "valueOf"}
)


def constant(value: Any, levels: int) -> Node:
    """The type that holds just this value, as far as `levels` down."""
    if not isinstance(value, dict | list):
        return literal(value)
    if not levels:
        return UNKNOWN
    if isinstance(value, list):
        return Array(tuple(constant(item, levels - 1) for item in value), len(value), NEVER)
    return Object(tuple(Property(name, constant(item, levels - 1), True) for name, item in value.items()), None)


def object_of(properties: list[Property], mentioned: Mapping[str, bool], others: Node | None) -> Object:
    """An object whose undeclared keys hold `others`, or are not to be read.

    `mentioned` has the keys that the schema names without declaring them, and whether each is required.
    """
    if mentioned:
        held = UNKNOWN if others is None else _outline(others)
        properties = properties + [Property(name, held, required) for name, required in mentioned.items()]
    declared = tuple(_or_inherited(each) if each.name in _INHERITED else each for each in properties)
    if others is not None and others != UNKNOWN and declared:
        # An index signature has to cover the declared properties too.
        missing = [] if all(each.required for each in declared) else ["undefined"]
        others = union([others, *(_outline(each.type) for each in declared), *missing])
    return Object(declared, others)


def _or_inherited(declared: Property) -> Property:
    return declared if declared.required else declared._replace(type=union([declared.type, f'{{}}["{declared.name}"]']))


def _outline(node: Node) -> Node:
    """A short type that covers the node. Repeating it whole would double the text at each level."""
    if isinstance(node, Combination):
        return union(map(_outline, node.members)) if node.operator == "|" else UNKNOWN
    if isinstance(node, Array):
        is_flat = not node.leading and isinstance(node.rest, str | int)
        return node if is_flat else Array((), 0, UNKNOWN)
    return "object" if isinstance(node, Object) else node
