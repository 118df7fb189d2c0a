"""A JSON file: whatever no other kind claims."""

from wirepact.catalog import Catalog
from wirepact.sources.document import catalog_in_stream
from wirepact.sources.request import Request, unreadable
from wirepact.text import shown_path

_KINDS = (
    "A source is a JSON file, `-`, an http(s):// address, `module:name`, `file.py:name`, `git:REF`, "
    "or `-- COMMAND ARGS` last on the line."
)


def claims(request: Request) -> bool:
    return True


def read(request: Request) -> Catalog:
    path = request.root / request.text
    origin = shown_path(path)
    try:
        with path.open("rb") as stream:
            return catalog_in_stream(stream, origin)
    except OSError as error:
        raise unreadable(f"Cannot read the file: {error.strerror}.", _KINDS, file=origin) from None
