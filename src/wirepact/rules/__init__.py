"""The rules that one catalog is held to: the root-tool contract, the specification, and what hosts accept."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wirepact.rules.catalogs import check_catalog
    from wirepact.rules.static import check_static

__all__ = ["check_catalog", "check_static"]

# Loaded on first use: a module that only calls `def_root_tool` needs no schema validator.
_HOMES = {"check_catalog": "catalogs", "check_static": "static"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
