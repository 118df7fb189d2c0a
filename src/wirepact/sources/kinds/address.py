"""The http(s) address of a running server."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from wirepact.catalog import Catalog
from wirepact.sources.request import Request

if TYPE_CHECKING:
    from wirepact.sources.client import Link


def claims(request: Request) -> bool:
    return "://" in request.text


def read(request: Request) -> Catalog:
    from wirepact.sources.client import read_server

    return read_server(links(request), request)


def links(request: Request) -> "Iterable[Link]":
    from wirepact.sources.http import http_links

    return http_links(request)
