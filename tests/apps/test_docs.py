"""The examples of docs/apps.md, docs/gates.md and docs/projects.md."""

import os
import re
import subprocess
import sys
from pathlib import Path

from support import ROOT, wirepact, write_files
from support.projects import edit, new_project
from wirepact.apps import app_findings
from wirepact.apps.typecheck import check_types
from wirepact.manifest import load_manifest, parse_manifest


def examples(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return dict(re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL))


def test_the_apps_page(tmp_path):
    page, root = examples("apps.md"), new_project(tmp_path / "store", "app")
    write_files(root, {"web/src/main.ts": page["ts"]})
    manifest = load_manifest(root)
    assert check_types(manifest, manifest.apps[0], root / "src/store/contracts") == []
    assert app_findings(parse_manifest(f'contracts = "c"\n{page["toml"]}'.encode(), manifest.path)) == []


def test_the_gates_page(tmp_path):
    page, root = examples("gates.md"), new_project(tmp_path / "greeter")
    write_files(root, {"fixtures/greet/basic.json": page["json"]})
    edit(root / "pyproject.toml", '[project.scripts]\ngreeter = "greeter.server:main"\n', page["toml"])
    assert wirepact("test", cwd=root).stdout == page["text"]
    assert wirepact("build", cwd=root).returncode == 0


def test_the_projects_page(tmp_path):
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(["sh", "-ec", examples("projects.md")["sh"]], cwd=tmp_path, env=environment, check=True)
    assert [tool.name for tool in load_manifest(tmp_path / "greeter").tools] == ["greet", "wave"]
