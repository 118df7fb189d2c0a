"""Adding a tool to a project: its manifest entry, its types and its handler."""

import ast
import builtins
import json
import keyword
import re
import tokenize
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from wirepact.errors import WirepactError
from wirepact.manifest import MANIFEST_FILE, Manifest, load_manifest
from wirepact.project.generate import generate
from wirepact.scaffold import edits
from wirepact.text import shown_path

_RULE = "cannot-add"
_TOOL_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,63}")

_TYPES = '''\
class {input}(BaseModel):
    """The arguments of {name}."""

    text: str
    """Any text."""


class {output}(BaseModel):
    """The result of {name}."""

    text: str
    """The text that was sent."""
'''
_HANDLER = """\
@{server}.handler({literal})
def {function}(args: {input}) -> {output}:
    return {output}(text=args.text)
"""


@dataclass(frozen=True, slots=True)
class AddedTool:
    """Where the new tool's parts are. It echoes its text until they are filled in."""

    input: str
    output: str
    types_file: Path
    handler_file: Path | None


def add_tool(manifest: Manifest, name: str, description: str | None = None, *, read_only: bool = False) -> AddedTool:
    """Add a tool that passes the gates, and regenerate. A failure changes nothing."""
    contracts = _check(manifest, name)
    words = re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z0-9]+", name)
    stem, title = "".join(map(str.capitalize, words)), " ".join(words).capitalize()
    module, _, server = (manifest.server or "").partition(":")
    added = AddedTool(
        f"{stem}Input",
        f"{stem}Output",
        _module_file(manifest, contracts),
        _module_file(manifest, module) if module else None,
    )
    types = [added.input, added.output]
    _refuse_taken(added, types)

    entry: dict[str, object] = {"name": name, "title": title, "description": description or f"{title}."}
    entry |= {"input": added.input, "output": added.output, "read_only": read_only}
    table = () if manifest.path.name == MANIFEST_FILE else ("tool", "wirepact")
    last_line = manifest.line_of("tools", len(manifest.tools) - 1) if manifest.tools else None

    def add_types(source: str) -> str:
        source = edits.with_exports(edits.with_import(source, "pydantic", ["BaseModel"]), types)
        return edits.with_definitions(source, _TYPES.format(name=name, input=added.input, output=added.output))

    def add_handler(source: str) -> str:
        function = _function_name("_".join(words).lower(), source)
        code = _HANDLER.format(
            server=server, literal=json.dumps(name), function=function, input=added.input, output=added.output
        )
        return edits.with_import(edits.with_handler(source, server, code), contracts, types)

    changes = {
        manifest.path: _edited(manifest.path, lambda text: edits.with_tool(text, table, entry, last_line)),
        added.types_file: _edited(added.types_file, add_types),
    }
    if added.handler_file:
        changes[added.handler_file] = _edited(added.handler_file, add_handler)
    _apply_and_generate(manifest, changes)
    return added


def _check(manifest: Manifest, name: str) -> str:
    """The contracts package, once it is clear that this tool can be added."""
    if manifest.contracts is None:
        fix = "Add the tool to the server's own code, and run `wirepact generate`."
        raise WirepactError.of(_RULE, "An adopted server's tools are not defined here.", help=fix, file=manifest.file)
    if not _TOOL_NAME.fullmatch(name):
        fix = "Start with a letter, and use at most 64 letters, digits, `_` and `-`, as in create_ticket."
        raise WirepactError.of(_RULE, f"Some hosts refuse a tool named {name!r}.", help=fix)
    for index, tool in enumerate(manifest.tools):
        if tool.name == name:
            message, line = f"There is a tool {name!r} already.", manifest.line_of("tools", index, "name")
            raise WirepactError.of(_RULE, message, help="Choose another name.", file=manifest.file, line=line)
    return manifest.contracts


def _module_file(manifest: Manifest, module: str) -> Path:
    """Found without importing it, so that `generate` imports what was edited."""
    stems = [home.joinpath(*module.split(".")) for home in (manifest.root / "src", manifest.root)]
    files = [file for stem in stems for file in (stem / "__init__.py", stem.with_suffix(".py")) if file.is_file()]
    if not files:
        message, fix = f"There is no `{module}` in the project's root or its src/.", "Check the name, or create it."
        raise WirepactError.of(_RULE, message, help=fix, file=manifest.file)
    return files[0]


def _refuse_taken(added: AddedTool, types: list[str]) -> None:
    taken = re.compile(rf"\b({'|'.join(types)})\b".encode())
    # Any module of the package may lend it a name, through `import *`.
    package = added.types_file.parent.rglob("*.py") if added.types_file.stem == "__init__" else [added.types_file]
    for path in filter(None, [*package, added.handler_file]):
        if found := taken.search(content := _read(path)):
            raise WirepactError.of(
                _RULE,
                f"The name {found[0].decode()} is in use.",
                help="Choose another name for the tool, or write its [[tools]] entry by hand with the types you have.",
                file=shown_path(path),
                line=content.count(b"\n", 0, found.start()) + 1,
            )


def _function_name(wanted: str, source: str) -> str:
    nodes = ast.walk(ast.parse(source))
    used = {getattr(node, field, None) for node in nodes for field in ("id", "name", "asname")}
    while wanted in used or keyword.iskeyword(wanted) or hasattr(builtins, wanted):
        wanted += "_tool"
    return wanted


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        message = f"Cannot read the file: {error.strerror}."
        raise WirepactError.of(_RULE, message, help="Check its permissions.", file=shown_path(path)) from None


def _edited(path: Path, edit: Callable[[str], str]) -> bytes:
    """The file's content after the edit, in its own encoding and line ends."""
    content = _read(path)
    try:
        encoding, _ = tokenize.detect_encoding(BytesIO(content).readline)
        text = edit(content.decode(encoding).replace("\r\n", "\n"))
    except (SyntaxError, ValueError) as error:
        message, line = f"Cannot read the file: {getattr(error, 'msg', error)}.", getattr(error, "lineno", None)
        raise WirepactError.of(_RULE, message, help="Mend it first.", file=shown_path(path), line=line) from None
    return (text.replace("\n", "\r\n") if b"\r\n" in content else text).encode(encoding)


def _apply_and_generate(manifest: Manifest, changes: Mapping[Path, bytes]) -> None:
    before = {path: _read(path) for path in changes}
    try:
        for path, content in changes.items():
            path.write_bytes(content)
        generate(load_manifest(manifest.root))
    except BaseException as error:
        for path, content in before.items():
            # A file that could not be written is still as it was.
            with suppress(PermissionError):
                path.write_bytes(content)
        if not isinstance(error, OSError):
            raise
        message, file = f"Cannot write the file: {error.strerror}.", shown_path(error.filename or manifest.root)
        raise WirepactError.of(_RULE, message, help="Make it writable. Nothing was changed.", file=file) from None
