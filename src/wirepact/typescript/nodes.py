"""TypeScript types as values. Equal nodes print alike."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

UNKNOWN = "unknown"
NEVER = "never"


@dataclass(frozen=True, slots=True)
class Doc:
    """A JSDoc comment. Its tags, such as an input's default, do not by themselves make another type."""

    text: str
    tags: tuple[str, ...] = field(default=(), compare=False)
    told_apart_by: tuple[str, ...] = ()


NO_DOC = Doc("")


class Property(NamedTuple):
    name: str
    type: Node
    required: bool
    doc: Doc = NO_DOC


class Object(NamedTuple):
    properties: tuple[Property, ...]
    others: Node | None
    """The type of its index signature."""


class Array(NamedTuple):
    """An array, or with `leading` items a tuple."""

    leading: tuple[Node, ...]
    required: int
    rest: Node


class Combination(NamedTuple):
    operator: Literal["|", "&"]
    members: tuple[Node, ...]


Node: TypeAlias = str | int | Object | Array | Combination
"""A string is a keyword or a literal, as printed. An integer is a place in its definition's `uses`."""


class Origin(NamedTuple):
    """The whole schema in which a definition was found."""

    role: Literal["output", "input", "export"]
    name: str
    """A name for that schema, such as `SearchInput`."""


@dataclass(eq=False, slots=True)
class Definition:
    """One occurrence of a type that may get a declaration."""

    name: str
    """What it would like to be called. Not unique, and not yet an identifier."""
    origin: Origin
    is_exported: bool = False
    """Whether the name is one of the contracts package's."""
    can_inline: bool = False
    body: Node = UNKNOWN
    doc: Doc = NO_DOC
    uses: list[Definition] = field(default_factory=list)


def union(nodes: Iterable[Node]) -> Node:
    return _combined("|", nodes, neutral=NEVER, absorbing=UNKNOWN)


def intersection(nodes: Iterable[Node]) -> Node:
    return _combined("&", nodes, neutral=UNKNOWN, absorbing=NEVER)


def alternatives(node: Node) -> tuple[Node, ...]:
    """The members of a union; of anything else, itself."""
    return node.members if isinstance(node, Combination) and node.operator == "|" else (node,)


def outermost_uses(node: Node) -> Iterator[int]:
    """The uses that are inside no object or array."""
    if isinstance(node, int):
        yield node
    elif isinstance(node, Combination):
        for member in node.members:
            yield from outermost_uses(member)


def _combined(operator: Literal["|", "&"], nodes: Iterable[Node], *, neutral: str, absorbing: str) -> Node:
    members: dict[Node, None] = {}
    for node in nodes:
        if isinstance(node, Combination) and node.operator == operator:
            members.update(dict.fromkeys(node.members))
        elif node != neutral:
            members[node] = None
    if absorbing in members:
        return absorbing
    return Combination(operator, tuple(members)) if len(members) > 1 else next(iter(members), neutral)
