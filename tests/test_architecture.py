"""Imports run one way, and each verb pays only for what it uses."""

import ast
import graphlib
import shutil
import subprocess
import sys

import pytest

import wirepact
from support import ROOT

SOURCE = ROOT / "src" / "wirepact"
LAYERS = [
    {"text"},
    {"findings"},
    {"errors", "ruledoc"},
    {"jsontext", "usercode", "result"},
    {"schema"},
    {"catalog", "manifest"},
    {"contracts", "typescript", "artifacts", "rules", "sources", "diff", "apps", "fixtures", "printers"},
    {"root_tool"},
    {"project"},
    {"server"},
    {"testing"},
    {"gates"},
    {"preview", "scaffold"},
    {"cli"},
    {"__main__", "__init__"},
]
LEVELS = {part: level for level, parts in enumerate(LAYERS) for part in parts}
MODULES = {".".join(path.relative_to(SOURCE).with_suffix("").parts): path for path in SOURCE.rglob("*.py")}


def imported_by(module):
    """The modules of ours that it imports anywhere, inside functions too."""
    for node in ast.walk(ast.parse(MODULES[module].read_bytes())):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            targets = [(f"{node.module}.{alias.name}", node.module) for alias in node.names]
        else:
            targets = [(alias.name,) for alias in node.names] if isinstance(node, ast.Import) else []
        for names in targets:
            inner = [name.removeprefix("wirepact").lstrip(".") for name in names if name.split(".")[0] == "wirepact"]
            candidates = [each for name in inner for each in (name, f"{name}.__init__".lstrip("."))]
            yield from [candidate for candidate in candidates if candidate in MODULES][:1]


def test_parts_import_only_from_lower_layers():
    pairs = {(module, target) for module in MODULES for target in imported_by(module)}
    parts = {pair: [name.split(".")[0] for name in pair] for pair in pairs}
    assert [pair for pair, (a, b) in sorted(parts.items()) if a != b and LEVELS[a] <= LEVELS[b]] == []


def test_no_modules_import_one_another():
    graph = {module: set(imported_by(module)) - {module} for module in MODULES}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(MODULES)


def test_the_public_names():
    assert dir(wirepact) == ["AsString", "OmitEmpty", "OwnFields", "Result", "Server", "WireAs", "WirepactError"]
    assert all(getattr(wirepact, name) is not None for name in wirepact.__all__)


CATALOG = "src/shop/contracts/tools.json"


@pytest.mark.parametrize(
    ("arguments", "unpaid"),
    [
        (["--help"], {"mcp", "pydantic", "jsonschema_rs"}),
        (["validate"], {"mcp"}),
        (["generate"], {"mcp"}),
        (["check", CATALOG], {"mcp", "pydantic"}),
        (["diff", CATALOG, CATALOG], {"mcp", "pydantic"}),
    ],
)
def test_a_verb_imports_only_what_it_uses(arguments, unpaid, tmp_path):
    shop = shutil.copytree(ROOT / "examples" / "shop", tmp_path / "shop")
    command = [sys.executable, "-X", "importtime", "-m", "wirepact", *arguments]
    done = subprocess.run(command, cwd=shop, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & unpaid
