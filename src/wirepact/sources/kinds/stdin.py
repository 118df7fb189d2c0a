"""`-`: JSON on standard input."""

import sys

from wirepact.catalog import Catalog
from wirepact.sources.document import catalog_in_stream
from wirepact.sources.request import Request, unreadable


def claims(request: Request) -> bool:
    return request.text == "-"


def read(request: Request) -> Catalog:
    if sys.stdin is None or sys.stdin.isatty():
        raise unreadable("Nothing is piped to standard input.", "Pipe the JSON in, or name a file in place of `-`.")
    return catalog_in_stream(sys.stdin.buffer, "<stdin>")
