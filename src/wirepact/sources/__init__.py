"""Reading anyone's tool definitions: from a file, a Python object, a running server or a commit."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wirepact.catalog import Catalog, Extras
from wirepact.errors import WirepactError
from wirepact.sources.kinds import kind_of
from wirepact.sources.request import DEFAULT_TIMEOUT, Request, Source, unreadable
from wirepact.sources.secrecy import label_of

if TYPE_CHECKING:
    from mcp import Client

    from wirepact.manifest import Manifest

__all__ = [
    "DEFAULT_TIMEOUT",
    "Source",
    "connect",
    "connect_adopted",
    "read_adopted",
    "read_source",
    "refuse_shared_headers",
]

_ORIGIN = re.compile(r"[^/]*://[^/?#]*")


def read_source(
    source: Source,
    *,
    root: Path | None = None,
    headers: Mapping[str, str] | None = None,
    env: Mapping[str, str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Catalog:
    """The catalog of a source. Paths, imports, commands and the search for `git:REF`'s project start at `root`."""
    request = Request(source, label_of(source), root or Path(), headers or {}, env or {}, timeout).filled_in()
    return kind_of(request).read(request)


def refuse_shared_headers(sources: Iterable[Source], headers: Mapping[str, str] | None, fix: str) -> None:
    """Headers are mostly credentials, and those for one server must not reach another."""
    origins = {found[0].lower() for source in sources if isinstance(source, str) and (found := _ORIGIN.match(source))}
    if headers and len(origins) > 1:
        raise unreadable("The addresses have different origins, and --header would go to them all.", fix)


def read_adopted(manifest: "Manifest") -> Catalog:
    """The catalog of the manifest's `source`. Neither the server's order of tools nor its version shows in it."""
    request = _request_of(manifest)
    catalog = kind_of(request).read(request)
    extras = Extras(name=manifest.name)
    if manifest.waivers:
        extras["ignore"] = manifest.waivers
    return Catalog(sorted(catalog.tools, key=_name_of), extras, catalog.origin)


def connect(
    source: Source,
    *,
    root: Path | None = None,
    headers: Mapping[str, str] | None = None,
    env: Mapping[str, str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    log: Callable[[str], None] | None = None,
    **client_options: Any,
) -> "AbstractAsyncContextManager[Client]":
    """The SDK's client, connected within `timeout`. `log` takes each line of the server's stderr."""
    request = Request(source, label_of(source), root or Path(), headers or {}, env or {}, timeout, log)
    return _connect(request.filled_in(), client_options)


def connect_adopted(
    manifest: "Manifest", *, log: Callable[[str], None] | None = None, **client_options: Any
) -> "AbstractAsyncContextManager[Client]":
    """`connect`, to the manifest's `source`."""
    return _connect(replace(_request_of(manifest), log=log), client_options)


def _connect(request: Request, client_options: dict[str, Any]) -> "AbstractAsyncContextManager[Client]":
    from wirepact.sources.client import connected

    links = getattr(kind_of(request), "links", None)
    if links is None:
        fix = "Name the server: its address, its command, or `module:name`."
        raise unreadable("It only lists tools, and is no server to call.", fix, file=request.origin)
    return connected(links(request), request, **client_options)


def _request_of(manifest: "Manifest") -> Request:
    source = manifest.source
    assert source is not None, "only an adopted project has a source"
    if isinstance(source, str) and (source == "-" or source.startswith("git:")):
        raise WirepactError.of(
            "invalid-manifest",
            f"`{source}` cannot be a project's source, since it does not say what the server offers now.",
            help="Name a file, an address, `module:name` or a command.",
            file=manifest.file,
            line=manifest.line_of("source"),
        )
    timeout = manifest.timeout or DEFAULT_TIMEOUT
    return Request(source, label_of(source), manifest.root, manifest.headers, manifest.env, timeout).filled_in(manifest)


def _name_of(tool: Any) -> str:
    return str(tool.get("name")) if isinstance(tool, dict) else ""
