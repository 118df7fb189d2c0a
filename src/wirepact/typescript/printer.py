"""Nodes as text, laid out as Prettier would."""

from typing import NamedTuple

from wirepact.typescript.naming import Names
from wirepact.typescript.nodes import NEVER, Array, Combination, Definition, Doc, Node, Object, Property, outermost_uses
from wirepact.typescript.quoting import comment_lines, property_key
from wirepact.typescript.widths import Widths

_COLUMNS = 80
_INDENT = "  "
# `{}` would admit any value, and a signature for string keys would let any field be read.
_NO_KEYS = "{ [key: symbol]: never }"


class _Place(NamedTuple):
    """Where a node is written. Text is made with no margin, and indented by whatever holds it."""

    within: Definition
    margin: int

    def indented(self, levels: int = 1) -> "_Place":
        return _Place(self.within, self.margin + levels * len(_INDENT))

    def fits(self, line: str) -> bool:
        return self.margin + len(line) <= _COLUMNS and "\n" not in line


class Printer:
    def __init__(self, names: Names, widths: Widths) -> None:
        self._names = names
        self._widths = widths

    def declaration(self, name: str, definition: Definition) -> str:
        place = _Place(definition, 0)
        return _comment(definition.doc, place) + self._statement(f"export type {name} =", definition.body, place)

    def _statement(self, head: str, node: Node, place: _Place) -> str:
        """`head type;`, with a union that is too long on lines of its own."""
        if not (isinstance(node, Combination) and node.operator == "|") or _is_hugged(node):
            return f"{head} {self._type(node, place, len(head) + 2)};"
        members = self._members(node, place.indented(2))
        line = " | ".join(members)
        if place.fits(f"{head} {line};") or len(members) == 1:
            return f"{head} {line};"
        return f"{head}\n{_INDENT}{_indent(_union_below(members, place.indented(), ';'))}"

    def _type(self, node: Node, place: _Place, beside: int = 0) -> str:
        """The node's text, where `beside` columns of its line are taken."""
        if isinstance(node, str):
            return node
        if isinstance(node, int):
            used = place.within.uses[node]
            return self._names.of(used) or self._inline(used, place)
        if isinstance(node, Object):
            return self._object(node, place, beside)
        if isinstance(node, Array):
            return self._tuple(node, place, beside) if node.leading else self._array(node.rest, place, beside)
        if node.operator == "&":
            members = self._widths.affordable(node.members, place.within)
            return " & ".join(dict.fromkeys([self._operand(member, place, beside) for member in members]))
        return " | ".join(self._members(node, place))

    def _inline(self, definition: Definition, place: _Place) -> str:
        return self._operand(definition.body, _Place(definition, place.margin))

    def _members(self, node: Combination, place: _Place) -> list[str]:
        return list(dict.fromkeys([self._operand(member, place) for member in node.members]))

    def _operand(self, node: Node, place: _Place, beside: int = 0) -> str:
        """The node's text, in parentheses where an operator beside it would split it."""
        if not isinstance(node, Combination):
            return self._type(node, place, beside)
        if node.operator == "&" or _is_hugged(node):
            return f"({self._type(node, place)})"
        members = self._members(node, place.indented(2))
        line = f"({' | '.join(members)})"
        if place.fits(" " * beside + line):
            return line
        return f"(\n{_INDENT}{_indent(_union_below(members, place.indented()))}\n)"

    def _array(self, item: Node, place: _Place, beside: int) -> str:
        return "[]" if item == NEVER else f"{self._operand(item, place, beside + 2)}[]"

    def _tuple(self, node: Array, place: _Place, beside: int) -> str:
        inner = place.indented()
        required = [self._type(item, inner) for item in node.leading[: node.required]]
        optional = [self._operand(item, inner) for item in node.leading[node.required :]]
        rest = [] if node.rest == NEVER else [self._operand(node.rest, inner)]
        # The compiler takes `type A = [A[]?]` for circular, unless the item has a label or the rest names a type.
        rest_is_named = any(self._names.of(place.within.uses[use]) for use in outermost_uses(node.rest))
        if not rest_is_named and any("[" in item for item in optional + rest):
            marked = [f": {item}" for item in required] + [f"?: {item}" for item in optional]
            items = [f"item{index}{item}" for index, item in enumerate(marked)] + [f"...rest: {r}[]" for r in rest]
        else:
            items = required + [f"{item}?" for item in optional] + [f"...{item}[]" for item in rest]
        line = f"[{', '.join(items)}]"
        return line if place.fits(" " * beside + line) else _block("[", [f"{item}," for item in items], "]")

    def _object(self, node: Object, place: _Place, beside: int) -> str:
        inner = place.indented()
        lines = [self._property(each, inner) for each in node.properties]
        if node.others is not None:
            signature = self._statement("[key: string]:", node.others, inner)
            line = f"{{ {signature.removesuffix(';')} }}"
            if not lines and place.fits(" " * beside + line):
                return line
            lines.append(signature)
        return _block("{", lines, "}") if lines else _NO_KEYS

    def _property(self, declared: Property, place: _Place) -> str:
        head = property_key(declared.name) + (":" if declared.required else "?:")
        return _comment(declared.doc, place) + self._statement(head, declared.type, place)


def _is_hugged(node: Combination) -> bool:
    """Whether a union is an object or null, which reads best with the braces where a lone object has them."""
    others = [member for member in node.members if member != "null"]
    return len(others) == 1 and isinstance(others[0], Object)


def _union_below(members: list[str], place: _Place, end: str = "") -> str:
    line = " | ".join(members) + end
    return line if place.fits(line) else "\n".join(f"| {_indent(member)}" for member in members) + end


def _comment(doc: Doc, place: _Place) -> str:
    if not (doc.text or doc.tags):
        return ""
    lines = comment_lines(doc.text, doc.tags)
    if len(lines) == 1 and place.fits(f"/** {lines[0]} */"):
        return f"/** {lines[0]} */\n"
    return "/**\n" + "".join([f" * {line}\n" if line else " *\n" for line in lines]) + " */\n"


def _block(opening: str, lines: list[str], closing: str) -> str:
    inside = _indent("\n".join(lines))
    return f"{opening}\n{_INDENT}{inside}\n{closing}"


def _indent(text: str) -> str:
    return text.replace("\n", f"\n{_INDENT}")
