"""Finds the calls of an imported function in a module, whatever it is called there."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_MAX_ALIAS_STEPS = 8

_Binding = str | ast.expr | None
"""What was imported, as a dotted name; what was assigned; or None where the text does not say."""


@dataclass
class _Scope:
    outer: "_Scope | None" = None
    is_class: bool = False
    bindings: dict[str, list[_Binding]] = field(default_factory=lambda: defaultdict(list))

    def inner(self, *, is_class: bool) -> "_Scope":
        # What is inside a class does not see the names of its body.
        return _Scope(self.outer if self.is_class else self, is_class)

    def meaning(self, node: _Binding, steps: int = _MAX_ALIAS_STEPS) -> str | None:
        """The dotted name that an expression stands for, where every binding of its name agrees."""
        if node is None or isinstance(node, str) or not steps:
            return node if isinstance(node, str) else None
        if isinstance(node, ast.Attribute):
            owner = self.meaning(node.value, steps - 1)
            return owner and f"{owner}.{node.attr}"
        if not isinstance(node, ast.Name):
            return None
        if node.id not in self.bindings:
            return self.outer.meaning(node, steps) if self.outer else None
        first, *others = self.bindings[node.id]
        meant = self.meaning(first, steps - 1)
        return meant if meant and all(self.meaning(other, steps - 1) == meant for other in others) else None


def calls_of(target: str, module: ast.Module) -> list[ast.Call]:
    """The calls that are surely of `target`, a dotted name, in the order of the text."""
    calls: list[tuple[ast.Call, _Scope]] = []
    pending: list[tuple[ast.AST, _Scope]] = [(module, _Scope())]
    while pending:
        node, scope = pending.pop()
        if isinstance(node, ast.Call):
            calls.append((node, scope))
        if alias := _plain_assignment(node):
            scope.bindings[alias[0]].append(alias[1])
            pending.append((alias[1], scope))
            continue
        for name, binding in _bound_by(node, target):
            scope.bindings[name].append(binding)
        if isinstance(node, (*_FUNCTIONS, *_COMPREHENSIONS, ast.ClassDef)):
            scope = scope.inner(is_class=isinstance(node, ast.ClassDef))
        pending += ((child, scope) for child in ast.iter_child_nodes(node))
    found = [call for call, scope in calls if scope.meaning(call.func) == target]
    return sorted(found, key=lambda call: (call.lineno, call.col_offset))


def _plain_assignment(node: ast.AST) -> tuple[str, ast.expr] | None:
    match node:
        case ast.Assign(targets=[ast.Name(id=name)], value=value):
            return name, value
        case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):
            return name, value
    return None


def _bound_by(node: ast.AST, target: str) -> Iterator[tuple[str, _Binding]]:
    match node:
        case ast.Name(ctx=ast.Store()):
            yield node.id, None
        case ast.arg():
            yield node.arg, None
        case ast.Import():
            for alias in node.names:
                top = alias.name.partition(".")[0]
                yield (alias.asname, alias.name) if alias.asname else (top, top)
        case ast.ImportFrom():
            home, _, function = target.rpartition(".")
            source = "." * node.level + (node.module or "")
            for alias in node.names:
                name = function if alias.name == "*" and source == home else alias.name
                yield alias.asname or name, f"{source}.{name}"
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() | ast.ExceptHandler() | ast.MatchAs():
            if node.name:
                yield node.name, None
