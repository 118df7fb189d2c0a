"""A process that runs the user's code once: `python -m wirepact.preview.worker generate|app|serve ROOT`.

It starts before it is needed, imports the libraries, and waits for a line on stdin. So a save costs only the user's
own imports, and those are always fresh.
"""

import json
import logging
import os
import signal
import sys
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from importlib import import_module, invalidate_caches
from pathlib import Path
from threading import Thread
from typing import Any

from wirepact.catalog import Catalog
from wirepact.errors import WirepactError
from wirepact.findings import Example, Finding
from wirepact.manifest import Manifest, load_manifest, manifest_in
from wirepact.usercode import import_user_object, users_line

Message = dict[str, Any]

FAILURE_MARK = "wirepact-dev-failure: "
"""Starts a line of stderr that holds a finding. A server's stdout belongs to the protocol."""

_CONTRACTS = ("pydantic.fields", "importlib.metadata", "wirepact.contracts.derive", "wirepact.project.catalog")
_LIBRARIES = {
    "generate": (*_CONTRACTS, "wirepact.project.generate", "wirepact.gates.validate", "wirepact.diff"),
    "app": ("wirepact.apps.bundling", "wirepact.apps.typecheck"),
    "serve": (*_CONTRACTS, "wirepact.server"),
}


def packed(findings: Iterable[Finding]) -> list[Message]:
    """Findings as JSON."""
    return [asdict(finding) for finding in findings]


def unpacked(fields: Message) -> Finding:
    """One finding that was packed."""
    path, example = fields["path"], fields["example"]
    return replace(Finding(**fields), path=path and tuple(path), example=example and Example(**example))


def manifest_at(root: Path) -> Manifest:
    """This project's manifest as it is now. While it is gone, that of a project further up must not stand in."""
    if manifest_in(root) is None:
        raise WirepactError.of("no-manifest", f"The manifest is gone from {root}.", help="Put it back.")
    return load_manifest(root)


def _generate(manifest: Manifest) -> Iterator[Message]:
    """Two messages, since the server need not wait for the checks."""
    from wirepact.gates.validate import validate
    from wirepact.project.catalog import current
    from wirepact.project.generate import generate

    derived = current(manifest)
    publication = generate(manifest, derived)
    imported = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
    yield {
        "catalog": derived.catalog.document(),
        "folder": str(derived.folder),
        "has_written": bool(publication.written),
        "imported": [file for file in imported if isinstance(file, str) and file.startswith(str(manifest.root))],
    }
    yield {"findings": packed(validate(manifest, derived).findings), **_comparison(manifest, derived.catalog)}


def _comparison(manifest: Manifest, catalog: Catalog) -> Message:
    from wirepact.diff import diff_catalogs
    from wirepact.sources import read_source

    try:
        report = diff_catalogs(read_source("git:HEAD", root=manifest.root), catalog, accept=manifest.accept)
    except WirepactError as error:
        return {"changes": [], "uncompared": f"Nothing to compare with. {error.findings[0].message}"}
    return {"changes": packed(report.findings), "uncompared": None}


def _app(manifest: Manifest, app_id: str, folder: str, uri: str) -> Iterator[Message]:
    """The bundle first, since it does not depend on the types being right."""
    from wirepact.apps.bundles import read_bundle
    from wirepact.apps.bundling import bundle_app
    from wirepact.apps.typecheck import check_types

    for app in (app for app in manifest.apps if app.id == app_id):
        try:
            read_bundle(Path(folder), app.id, uri)
        except WirepactError:
            bundle_app(manifest, app, Path(folder), progress=lambda line: print(line, file=sys.stderr))
            yield {"bundled": True}
        if findings := check_types(manifest, app, Path(folder)):
            raise WirepactError(*findings)


def _serve(manifest: Manifest) -> None:
    from wirepact.server import Server, load_server
    from wirepact.server.stdio import claim_stdio
    from wirepact.sources.blocking import sole_error

    claim_stdio()
    if manifest.server and isinstance(found := import_user_object(manifest.server, manifest.root), Server):
        # An exception's message may quote arguments, but here they are the developer's own.
        found.settings.debug = True
    server = load_server(manifest)
    # Where Rich happens to be installed the SDK logs through it, which folds a traceback into 40 columns of a pipe.
    handlers = logging.getLogger().handlers
    handlers[:] = [logging.StreamHandler() if type(each).__name__ == "RichHandler" else each for each in handlers]
    try:
        server.run("stdio")
    except (Exception, SystemExit) as group:
        error = sole_error(group)
        if isinstance(error, WirepactError):
            raise error from None
        file, line = users_line(error)
        message, fix = f"The server raised {type(error).__name__}: {error}", "Mend that line, and save."
        raise WirepactError.of("server-failed", message, help=fix, file=file, line=line) from None


def _wait_for_order() -> Message:
    """The `params` of the first line. It is read by the byte, since all that follows is the server's."""
    line = bytearray()
    while not line.endswith(b"\n"):
        line += os.read(0, 1) or sys.exit()
    # What is on disk has changed since this process started.
    invalidate_caches()
    order: Message = json.loads(line)["params"]
    return order


def _answer(messages: Iterator[Message]) -> None:
    """Print each message, and an empty one at the end."""
    orders, answers = os.dup(0), os.fdopen(os.dup(1), "w")
    # The user's code finds nothing to read, and whatever it prints is log.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    Thread(target=_interrupt_at_end_of, args=[orders], daemon=True).start()
    try:
        for message in messages:
            print(json.dumps(message), file=answers, flush=True)
    finally:
        signal.signal(signal.SIGINT, lambda *_: None)
    print("{}", file=answers, flush=True)


def _interrupt_at_end_of(orders: int) -> None:
    """Once nobody waits for the work, it ends as on Ctrl-C: with its temporary files and processes cleared away."""
    os.read(orders, 1)
    # The interrupt can land anywhere, in a lock or a finalizer, and the traceback that follows is not the user's.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    os.kill(os.getpid(), signal.SIGINT)


def _main(job: str, root: Path) -> None:
    for library in _LIBRARIES[job]:
        import_module(library)
    order = _wait_for_order()
    try:
        manifest = manifest_at(root)
        if job == "serve":
            return _serve(manifest)
        _answer(_generate(manifest) if job == "generate" else _app(manifest, **order))
    except WirepactError as error:
        for fields in packed(error.findings):
            print(f"\n{FAILURE_MARK}{json.dumps(fields)}", file=sys.stderr)
    except (KeyboardInterrupt, BrokenPipeError):
        pass
    sys.stderr.flush()
    # A thread that the user's code left running would hold up an orderly exit.
    os._exit(0)


if __name__ == "__main__":
    _, job, root = sys.argv
    # Code that parses its command line on import must not find ours.
    del sys.argv[1:]
    _main(job, Path(root))
