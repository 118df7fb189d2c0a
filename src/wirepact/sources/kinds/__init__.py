"""The kinds of source. Each module here is one, and is found by being here.

All are imported to ask which of them claims a source, so each imports what is slow only when it reads.
"""

from importlib import import_module
from pkgutil import iter_modules
from typing import Protocol, cast

from wirepact.catalog import Catalog
from wirepact.sources.request import Request

# These have no mark of their own, such as `git:`, so they are asked last, and in this order.
_UNMARKED = ("python", "file")


class Kind(Protocol):
    """What each module provides. One that stands for a server also has `links(request)`, for `connect`."""

    def claims(self, request: Request) -> bool:
        """Whether the source is of this kind."""

    def read(self, request: Request) -> Catalog:
        """The source's catalog."""


def kind_of(request: Request) -> Kind:
    """The module that reads this source."""
    names = [module.name for module in iter_modules(__path__)]
    names.sort(key=lambda name: _UNMARKED.index(name) if name in _UNMARKED else -1)
    kinds = (cast(Kind, import_module(f"{__name__}.{name}")) for name in names)
    return next(kind for kind in kinds if kind.claims(request))
