"""`git:REF`: the `tools.json` that this project had at a commit."""

from wirepact.catalog import Catalog
from wirepact.sources.request import Request


def claims(request: Request) -> bool:
    return request.text.startswith("git:") and not request.text.startswith("git://")


def read(request: Request) -> Catalog:
    from wirepact.sources.history import catalog_at

    return catalog_at(request.text.removeprefix("git:"), request)
