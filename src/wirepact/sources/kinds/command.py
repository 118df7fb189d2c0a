"""A command that starts a server on stdio."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from wirepact.catalog import Catalog
from wirepact.sources.request import Request

if TYPE_CHECKING:
    from wirepact.sources.client import Link


def claims(request: Request) -> bool:
    return not isinstance(request.source, str)


def read(request: Request) -> Catalog:
    from wirepact.sources.client import read_server

    return read_server(links(request), request)


def links(request: Request) -> "Iterable[Link]":
    from wirepact.sources.stdio import stdio_links

    return stdio_links(request.source, request)
