"""From a manifest and its contracts package to the catalog."""

from functools import partial
from pathlib import Path
from typing import Any, Literal

from wirepact.catalog import Binding, Catalog, Derived, Extras
from wirepact.contracts.exports import exports_of, not_exported
from wirepact.contracts.package import Contracts, deep_recursion
from wirepact.contracts.schemas import Schemas
from wirepact.contracts.shape import JsonSchema
from wirepact.contracts.source import Sources
from wirepact.contracts.syntax import Place
from wirepact.errors import WirepactError
from wirepact.findings import Finding
from wirepact.manifest import Manifest, ToolEntry
from wirepact.text import KeyPath
from wirepact.usercode import import_user_module

_SIDES: tuple[Literal["input", "output"], ...] = ("input", "output")
_HINTS = {
    "read_only": "readOnlyHint",
    "destructive": "destructiveHint",
    "idempotent": "idempotentHint",
    "open_world": "openWorldHint",
}


def derive_catalog(manifest: Manifest) -> Derived:
    """Raises one WirepactError with everything that cannot be described."""
    contracts = _import_contracts(manifest)
    problems: list[Finding] = []
    bindings = {tool.name: _binding(manifest, index, contracts, problems) for index, tool in enumerate(manifest.tools)}
    with deep_recursion():
        schemas = Schemas(contracts, bindings.values())
        tools = [_tool(entry, bindings[entry.name], schemas) for entry in manifest.tools]
        types = schemas.named_types()
    for index, tool in enumerate(tools):
        if tool["inputSchema"].get("type") != "object" and not schemas.is_refused(tool["inputSchema"]):
            message = f"`{manifest.tools[index].input}` is not an object, and a tool's arguments must be one."
            fix = "Use a model, a dataclass or a TypedDict, with this type as a field."
            problems.append(_at_entry(manifest, index, "input", message, fix))
    if problems or schemas.problems:
        raise WirepactError(*problems, *schemas.problems)

    extras = Extras(name=manifest.name)
    if manifest.version:
        extras["version"] = manifest.version
    extras.update(Extras(ignore=manifest.waivers, bindings=bindings, types=types))
    folder = Path(str(contracts.package.__file__)).parent
    return Derived(Catalog(tools, extras), folder, partial(_locate, schemas, bindings))


def _import_contracts(manifest: Manifest) -> Contracts:
    assert manifest.contracts, "an adopted project has no contracts to derive from"
    try:
        package = import_user_module(manifest.contracts, manifest.root)
        if getattr(package, "__file__", None) is None:
            message = f"`{manifest.contracts}` is a folder with no __init__.py, so it exports nothing."
            raise WirepactError.of("import-failed", message, help="Add that file.")
    except WirepactError as error:
        raise error.placed(manifest.file, manifest.line_of("contracts")) from None
    sources = Sources()
    return Contracts(package, exports_of(package, sources), sources)


def _binding(manifest: Manifest, index: int, contracts: Contracts, problems: list[Finding]) -> Binding:
    entry = manifest.tools[index]
    names = Binding()
    for side in _SIDES:
        if (name := getattr(entry, side)) in contracts.types:
            names[side] = name
        elif name is not None:
            problems.append(_at_entry(manifest, index, side, *not_exported(contracts.package, name, contracts.types)))
    return names


def _at_entry(manifest: Manifest, index: int, key: str, message: str, fix: str) -> Finding:
    tool, line = manifest.tools[index].name, manifest.line_of("tools", index, key)
    return Finding(rule="invalid-manifest", tool=tool, message=message, help=fix, file=manifest.file, line=line)


def _tool(entry: ToolEntry, binding: Binding, schemas: Schemas) -> dict[str, Any]:
    no_arguments: JsonSchema = {"type": "object", "properties": {}, "additionalProperties": False}
    given, sent = binding.get("input"), binding.get("output")
    tool = {
        "name": entry.name,
        "title": entry.title,
        "description": entry.description.strip(),
        "inputSchema": schemas.of(given, sends=False, tool=entry.name) if given else no_arguments,
        "outputSchema": schemas.of(sent, sends=True, tool=entry.name) if sent else None,
        "annotations": {hint: getattr(entry, key) for key, hint in _HINTS.items() if getattr(entry, key) is not None},
        "icons": list(entry.icons),
        "_meta": dict(entry.meta),
    }
    return {key: value for key, value in tool.items() if value or key == "name"}


def _locate(schemas: Schemas, bindings: dict[str, Binding], tool: str, path: KeyPath) -> Place | None:
    binding = bindings.get(tool, Binding())
    sends = path[:1] == ("outputSchema",)
    name = binding.get("output") if sends else binding.get("input") if path[:1] == ("inputSchema",) else None
    return schemas.place_in(name, path[1:], sends=sends) if name else None
