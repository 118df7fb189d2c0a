"""Contract-first MCP tools for Python."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wirepact.contracts.markers import AsString, OmitEmpty, OwnFields, WireAs
    from wirepact.errors import WirepactError
    from wirepact.result import Result
    from wirepact.server import Server

__all__ = ["AsString", "OmitEmpty", "OwnFields", "Result", "Server", "WireAs", "WirepactError"]

# Loaded on first use: a contracts package must not pay the second that importing the SDK takes.
_HOMES = {
    "AsString": "wirepact.contracts.markers",
    "OmitEmpty": "wirepact.contracts.markers",
    "OwnFields": "wirepact.contracts.markers",
    "Result": "wirepact.result",
    "Server": "wirepact.server",
    "WireAs": "wirepact.contracts.markers",
    "WirepactError": "wirepact.errors",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'wirepact' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return __all__
