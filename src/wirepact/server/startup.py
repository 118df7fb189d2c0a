"""Pairing each tool with its handler, or naming every reason why the server must not start."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from mcp.server.mcpserver.server import Settings

from wirepact.catalog import Catalog
from wirepact.contracts.codec import load_codecs
from wirepact.errors import WirepactError
from wirepact.findings import Finding
from wirepact.root_tool import assert_root_tools
from wirepact.server.calls import ContractTool
from wirepact.server.handlers import Handler, about_handler
from wirepact.server.stored import current_catalog, package_folder, staleness, stored_catalog
from wirepact.text import nearest

Registration = tuple[str, Callable[..., Any]]


def contract_tools(
    contracts: str,
    stored: Catalog | None,
    handlers: Sequence[Registration],
    sdk_tools: Sequence[dict[str, Any]],
    settings: Settings[Any],
) -> dict[str, ContractTool]:
    """The catalog's tools, ready to call. `sdk_tools` are the definitions of those added in the SDK's way."""
    findings: list[Finding] = []
    catalog = _catalog(contracts, stored, findings)
    with _collecting(findings):
        assert_root_tools([*catalog.tools, *sdk_tools], ignore=catalog.extras.get("ignore", ()))
    definitions = {t["name"]: t for t in catalog.tools if isinstance(t, dict) and isinstance(t.get("name"), str)}
    sdk_names = {tool["name"] for tool in sdk_tools}
    findings += _unpaired(list(definitions), handlers, sdk_names)

    tools = {}
    with _collecting(findings):
        package = import_module(contracts)
        codecs = load_codecs(package, Catalog(list(definitions.values()), catalog.extras, catalog.origin))
        for name, function in handlers:
            with _collecting(findings):
                if name in definitions:
                    handler = Handler(name, function, codecs[name], package)
                    tools[name] = ContractTool(definitions[name], codecs[name], handler, settings)
    if findings:
        raise WirepactError(*findings)
    return {name: tools[name] for name in definitions}


def _catalog(contracts: str, stored: Catalog | None, findings: list[Finding]) -> Catalog:
    """The stored catalog; or, when that is stale, the one that `generate` would write, to judge the handlers by."""
    folder = package_folder(contracts)
    current = None
    with _collecting(findings):
        stored = stored or stored_catalog(folder)
    with _collecting(findings):
        current = current_catalog(contracts, folder)
    if stored and current:
        findings += staleness(stored, current)
    if catalog := (current or stored) if findings else stored:
        return catalog
    raise WirepactError(*findings)


@contextmanager
def _collecting(findings: list[Finding]) -> Iterator[None]:
    try:
        yield
    except WirepactError as error:
        findings += [finding for finding in error.findings if finding not in findings]


def _unpaired(names: list[str], handlers: Sequence[Registration], sdk_names: set[str]) -> Iterator[Finding]:
    known, handled = set(names), set()
    for name, function in handlers:
        if name not in known:
            near = nearest(name, names)
            fix = f"Did you mean {near!r}?" if near else "Add it to the manifest and run `wirepact generate`."
            yield about_handler(function, "unknown-tool", name, "The handler's tool is not in the catalog.", fix)
        elif name in handled:
            yield about_handler(function, "duplicate-handler", name, "The tool has a handler already.", "Keep one.")
        handled.add(name)
    for name in names:
        if name in sdk_names:
            message = "The tool is in the catalog, and is also added in the SDK's way."
            fix = f"Replace @server.tool() with @server.handler({name!r})."
            yield Finding(rule="duplicate-handler", tool=name, message=message, help=fix)
        elif name not in handled:
            fix = (
                _second_server()
                or f"Write one under @server.handler({name!r}), and import its module before the server starts."
            )
            yield Finding(rule="no-handler", tool=name, message="The tool has no handler.", help=fix)


def _second_server() -> str | None:
    """The remedy where a module of handlers has imported the running script, which Python then ran again."""
    main = sys.modules["__main__"]
    script = _file_of(main)
    for name, module in list(sys.modules.items()):
        if name.rpartition(".")[2] == script.stem and module is not main and _file_of(module) == script:
            return (
                f"Python ran {script.name} twice, as `__main__` and as `{name}`, so the handlers went to a second "
                f"Server. Start it with `wirepact serve`, or from another file that imports `{name}`."
            )
    return None


def _file_of(module: object) -> Path:
    return Path(getattr(module, "__file__", None) or "").resolve()
