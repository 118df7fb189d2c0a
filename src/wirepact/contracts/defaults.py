"""Which defaults may be published: never one that could have been read from the environment."""

import ast
from enum import Enum
from typing import Any

from wirepact.contracts.source import Sources
from wirepact.contracts.syntax import Attribute, ModuleSource

NOT_PUBLISHED: Any = object()

_MAX_HOPS = 20


def publishable_default(default: Any, declarations: list[Attribute], sources: Sources) -> Any:
    """The default if it is a number, a boolean, an enum member or a literal in the source."""
    if isinstance(default, int | float | Enum):
        return default
    if not declarations:
        return NOT_PUBLISHED
    nearest = declarations[0]
    for node in nearest.defaults:
        try:
            literal = _literal(node, nearest.module, sources, _MAX_HOPS)
        except (ValueError, TypeError):
            continue
        if type(literal) is type(default) and literal == default:
            return default
    return NOT_PUBLISHED


def _literal(node: ast.expr | None, module: ModuleSource, sources: Sources, hops: int) -> Any:
    """Like `ast.literal_eval`, and it follows the names of module constants."""
    match node:
        case ast.Constant(value):
            return value
        case ast.Name(name) if hops and not module.is_rebound(name):
            constant = sources.global_named(module.name, name)
            if constant and len(constant.defaults) == 1 and not constant.module.is_rebound(constant.name):
                return _literal(constant.defaults[0], constant.module, sources, hops - 1)
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            build = {ast.List: list, ast.Tuple: tuple, ast.Set: set}[type(node)]
            return build(_literal(item, module, sources, hops) for item in items)
        case ast.Dict(keys, values):
            return {
                _literal(key, module, sources, hops): _literal(value, module, sources, hops)
                for key, value in zip(keys, values, strict=True)
            }
        case ast.UnaryOp():
            return ast.literal_eval(node)
    raise ValueError("not a literal")
