"""Keeps intersections of unions small enough to compile: the compiler multiplies them out."""

from collections.abc import Sequence
from functools import cached_property
from graphlib import TopologicalSorter

from wirepact.typescript.nodes import Combination, Definition, Node, outermost_uses

MAX_WIDTH = 10_000
"""The members that one intersection may multiply out to. The compiler gives up at 100,000."""


class Widths:
    """How many members each type has, once written as one flat union."""

    def __init__(self, definitions: Sequence[Definition]) -> None:
        self._definitions = definitions

    def affordable(self, members: Sequence[Node], within: Definition) -> list[Node]:
        """The members of an intersection that fit. Leaving one out only widens the type."""
        return self._fit(members, within, self._measured)[0]

    @cached_property
    def _measured(self) -> dict[Definition, int]:
        # The bounds refuse a reference that leads back to itself for the same value, so there is an order.
        needs = {each: [each.uses[place] for place in outermost_uses(each.body)] for each in self._definitions}
        widths: dict[Definition, int] = {}
        for definition in TopologicalSorter(needs).static_order():
            widths[definition] = self._width(definition.body, definition, widths)
        return widths

    def _width(self, node: Node, within: Definition, widths: dict[Definition, int]) -> int:
        if isinstance(node, int):
            return widths[within.uses[node]]
        if not isinstance(node, Combination):
            return 2 if node == "boolean" else 1
        if node.operator == "&":
            return self._fit(node.members, within, widths)[1]
        return sum(self._width(member, within, widths) for member in node.members)

    def _fit(
        self, members: Sequence[Node], within: Definition, widths: dict[Definition, int]
    ) -> tuple[list[Node], int]:
        kept, product = [], 1
        for member in members:
            width = self._width(member, within, widths)
            if 1 in (product, width) or product * width <= MAX_WIDTH:
                kept.append(member)
                product *= width
        return kept, product
