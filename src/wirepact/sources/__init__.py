"""Reading anyone's tool definitions: from a file, a Python object, a running server or a commit."""

from collections.abc import Mapping
from pathlib import Path

from wirepact.catalog import Catalog
from wirepact.sources.kinds import kind_of
from wirepact.sources.request import DEFAULT_TIMEOUT, Request, Source

__all__ = ["DEFAULT_TIMEOUT", "Source", "read_source"]


def read_source(
    source: Source,
    *,
    root: Path | None = None,
    headers: Mapping[str, str] | None = None,
    env: Mapping[str, str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Catalog:
    """The catalog of a source. Paths, imports, commands and the search for `git:REF`'s project start at `root`."""
    request = Request(source, root or Path(), headers or {}, env or {}, timeout)
    return kind_of(request).read(request)
