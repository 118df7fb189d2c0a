"""The generated pages are current, the links lead somewhere, and the examples run."""

import json
import os
import re
import subprocess
import sys
import tomllib
from importlib import import_module
from pathlib import Path

import jsonschema
import pytest

from support import ROOT, tsc, wirepact, write_files
from wirepact.manifest import parse_manifest

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def shell(script, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-ec", script], cwd=folder, env={**os.environ, "PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("part", ["cli", "manifest"])
def test_a_generated_page_is_current(part):
    page = import_module(f"wirepact.{part}.reference").reference_page() + "\n"
    hint = f"Run: python -m wirepact.{part}.reference > docs/{part}.md"
    assert (DOCS / f"{part}.md").read_text(encoding="utf-8") == page, hint


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_the_quick_start(tmp_path):
    page = DOCS / "quickstart.md"
    start, try_it, ship = blocks(page, "sh")
    assert "Hello, Ada!" in shell(start, tmp_path)
    root = tmp_path / "weather"
    [entry], [types, handler] = blocks(page, "toml"), blocks(page, "python")
    additions = {
        "wirepact.toml": entry,
        "src/weather/contracts/__init__.py": types,
        "src/weather/server.py": f"from weather.contracts import Forecast, ForecastInput\n{handler}",
    }
    write_files(root, {name: f"{(root / name).read_text()}\n{text}" for name, text in additions.items()})
    assert shell(try_it, root).count("21.5") == 2
    assert '"days"' in wirepact("call", "forecast", '{"city": "a", "dys": 1}', cwd=root).stderr
    shell(ship, root)
    assert len(list(root.glob("dist/weather-*.whl"))) == 1


@pytest.mark.parametrize("source", [*blocks(DOCS / "contracts.md", "python"), blocks(PAGES[0], "python")[0]])
def test_a_contracts_example_generates_and_compiles(tmp_path, source):
    write_files(tmp_path, {"wirepact.toml": 'contracts = "sample"', "sample/__init__.py": source})
    shell("wirepact generate", tmp_path)
    typescript = (tmp_path / "sample" / "contracts.ts").read_text()
    assert all(f"export type {name} " in typescript for name in re.findall(r"^class (\w+)", source, re.MULTILINE))
    assert tsc(tmp_path, "sample/contracts.ts") == []


def test_the_manifest_page_and_the_schema_for_editors(tmp_path):
    [manifest], [command] = blocks(DOCS / "manifest.md", "toml"), blocks(DOCS / "manifest.md", "sh")
    assert parse_manifest(manifest.encode(), tmp_path / "wirepact.toml").hosts == ["claude-code"]
    shell(command, tmp_path)
    validator = jsonschema.Draft202012Validator(json.loads((tmp_path / "wirepact.schema.json").read_text()))
    assert validator.is_valid(tomllib.loads(manifest))
    assert not validator.is_valid(tomllib.loads(manifest.replace("read_only", "readonly")))


@pytest.mark.parametrize(("typed", "completed"), [("val", "validate"), ("check --format sa", "sarif")])
def test_shell_completion(tmp_path, typed, completed):
    [setup] = re.findall(r"\| bash \| `(.+)` \|", (DOCS / "cli.md").read_text(encoding="utf-8"))
    ask = f"COMP_WORDS=(wirepact {typed}); COMP_CWORD={len(typed.split())}; _wirepact_completion wirepact"
    assert shell(f'{setup}; {ask}; echo "${{COMPREPLY[*]}}"', tmp_path).strip() == completed


@pytest.mark.parametrize("example", sorted(path.parent.name for path in ROOT.glob("examples/*/wirepact.toml")))
def test_an_example_is_current_and_has_no_finding(example):
    done = wirepact("validate", "--format", "json", "--dir", ROOT / "examples" / example)
    assert json.loads(done.stdout)["findings"] == []
