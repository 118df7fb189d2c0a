"""A JSON file: whatever no other kind claims."""

import re

from wirepact.catalog import Catalog
from wirepact.sources.document import catalog_in_stream
from wirepact.sources.request import Request, unreadable
from wirepact.text import shown_path

_KINDS = (
    "A source is a JSON file, `-`, an http(s):// address, `module:name`, `file.py:name`, `git:REF`, "
    "or `-- COMMAND ARGS` last on the line. In a manifest, a command is an array of strings."
)


def claims(request: Request) -> bool:
    return True


def read(request: Request) -> Catalog:
    path = request.root / request.text
    origin = shown_path(request.root / request.origin)
    if path.suffix == ".py":
        fix = f"Add the name of its server or its list of tools, as in {request.origin}:mcp."
        raise unreadable("A Python file alone does not say what to read.", fix, file=origin)
    try:
        with path.open("rb") as stream:
            return catalog_in_stream(stream, origin)
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        fix = "If it is an address, start it with http:// or https://." if re.search(r":\d|/mcp$", origin) else _KINDS
        if isinstance(error, PermissionError):
            fix = "Check its permissions."
        raise unreadable(f"Cannot read the file: {cause}.", fix, file=origin) from None
