"""What the source text of a tool definition decides, without running it."""

import ast
from typing import Any

from wirepact.rules.contract import CONTRACT
from wirepact.rules.terms import Term

UNDECIDED: Any = object()


def is_literal_form(node: ast.AST) -> bool:
    """Whether the node holds no name and no call."""
    return isinstance(node, ast.AST) and not any(isinstance(inner, ast.Name | ast.Call) for inner in ast.walk(node))


def expansion_view(node: ast.AST) -> dict[Any, Any] | None:
    """The value of a dict literal, with a conforming stand-in for each contract value that is not literal.

    Other values that are not literal are left out. None for any node but a dict literal.
    """
    if isinstance(node, ast.Expression | ast.Expr):
        node = node.body if isinstance(node, ast.Expression) else node.value
    return _object_view(node, CONTRACT) if isinstance(node, ast.Dict) else None


def literal_value(node: ast.expr) -> Any:
    """The value that the text alone gives the node, or UNDECIDED."""
    try:
        return ast.literal_eval(node) if is_literal_form(node) else UNDECIDED
    except (ValueError, TypeError, RecursionError):
        return UNDECIDED


def _view(node: ast.expr, term: Term | None) -> Any:
    if term and (term.keys or term.each) and isinstance(node, ast.Dict):
        return _object_view(node, term)
    value = literal_value(node)
    return term.stand_in() if term and value is UNDECIDED else value


def _object_view(node: ast.Dict, term: Term) -> dict[Any, Any]:
    view: dict[Any, Any] = {}
    for key_node, value_node in zip(node.keys, node.values, strict=True):
        if isinstance(key_node, ast.Constant):
            view[key_node.value] = _view(value_node, term.keys.get(str(key_node.value), term.each))
        else:
            # `**rest` or a computed key may supply any key, and replace any that came before it.
            view = term.stand_in()
    return {key: value for key, value in view.items() if value is not UNDECIDED}
