"""The one assumption: callers did not send a key that the old schema left open and the new one declares."""

from collections.abc import Iterable
from typing import Any

from wirepact.diff.arms import Arm, is_anything, is_nothing
from wirepact.diff.nodes import NOTHING, SOMETIMES, Node, Shape, in_place

_EVERYWHERE = (*SOMETIMES, "if", "not")
_MAX_POOLS = 2000
_Pool = frozenset[Node]


def was_unsent(old: Arm, key: str) -> bool:
    """Whether the old arm says nothing of the key."""
    says = in_place(old.tangles, _EVERYWHERE)
    is_free = not any(key in _mentioned([node]) or _describes_other_keys(node) for node in says)
    return is_free and key not in old.required and is_anything(old.field(key))


def unsent_keys(old: Shape, new: Shape) -> Node:
    """A schema that forbids those keys at every depth, for a question about shapes that are not taken apart."""
    nodes: dict[tuple[_Pool, _Pool], Node] = {}
    pending: list[tuple[_Pool, _Pool]] = []

    def node_for(old_pool: Iterable[Node], new_pool: Iterable[Node]) -> Node:
        pools = frozenset(in_place(old_pool, _EVERYWHERE)), frozenset(in_place(new_pool, SOMETIMES))
        if pools not in nodes:
            nodes[pools] = Node({})
            pending.append(pools)
        return nodes[pools]

    root = node_for(old, new)
    inside: dict[Node, list[tuple[str, str | None, Node]]] = {}
    # Pools can multiply, and to forbid less is always sound.
    while pending and len(inside) < _MAX_POOLS:
        old_pool, new_pool = pools = pending.pop()
        node = nodes[pools]
        old_slots, new_slots = _slots(old_pool), _slots(new_pool)
        is_map = any(map(_describes_other_keys, old_pool))
        mentioned = _mentioned(old_pool)
        inside[node] = []
        for keyword, key in sorted(new_slots, key=str):
            if keyword != "items" and is_map != (keyword == "additionalProperties" and not mentioned):
                continue
            if (keyword, key) in old_slots:
                inside[node].append((keyword, key, node_for(old_slots[keyword, key], new_slots[keyword, key])))
            elif key is not None and key not in mentioned:
                inside[node].append((keyword, key, NOTHING))
    _link(inside)
    return root


def _link(inside: dict[Node, list[tuple[str, str | None, Node]]]) -> None:
    """Gives rules to the nodes that lead to a forbidden key. The others stay empty, which keeps questions small."""
    useful = {NOTHING}
    while more := {node for node, slots in inside.items() if node not in useful and any(s[2] in useful for s in slots)}:
        useful |= more
    for node, slots in inside.items():
        for keyword, key, child in slots:
            if child in useful:
                held = child if child is NOTHING else Node({"$ref": child})
                if key is None:
                    node.rules[keyword] = held
                else:
                    node.rules.setdefault(keyword, {})[key] = held


def _slots(pool: _Pool) -> dict[tuple[str, str | None], list[Node]]:
    """The schemas one level into the value, by keyword and key. All of an array's items count as one."""
    slots: dict[tuple[str, Any], list[Node]] = {}
    for rules in (node.rules for node in pool):
        for key, child in rules.get("properties", {}).items():
            slots.setdefault(("properties", key), []).append(child)
        for child in filter(None, (*rules.get("prefixItems", ()), rules.get("items"), rules.get("contains"))):
            slots.setdefault(("items", None), []).append(child)
        for child in filter(None, (*rules.get("patternProperties", {}).values(), rules.get("additionalProperties"))):
            slots.setdefault(("additionalProperties", None), []).append(child)
    return slots


def _mentioned(pool: Iterable[Node]) -> set[str]:
    keys: set[str] = set()
    for rules in (node.rules for node in pool):
        keys.update(*(rules.get(k, ()) for k in ("properties", "required", "dependentRequired", "dependentSchemas")))
        keys.update(*rules.get("dependentRequired", {}).values())
        keys.update(*(value for value in rules.get("enum", ()) if isinstance(value, dict)))
    return keys


def _describes_other_keys(node: Node) -> bool:
    others = ((node.rules[k],) for k in ("additionalProperties", "unevaluatedProperties") if k in node.rules)
    has_values = any(not is_anything(shape) and not is_nothing(shape) for shape in others)
    return has_values or "patternProperties" in node.rules or "propertyNames" in node.rules
