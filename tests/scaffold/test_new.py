"""`wirepact new`: names, files that exist already, and the address of wirepact."""

import json
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from support import write_files
from support.projects import new_project, snapshot
from wirepact.cli import main
from wirepact.errors import WirepactError
from wirepact.gates import wheel
from wirepact.scaffold import address, new


@pytest.mark.parametrize(
    ("wanted", "package"),
    [
        ("My Shop", "my_shop"),
        ("crème-brûlée.v2", "creme_brulee_v2"),
        ("3d", "mcp_3d"),
        ("商店", "mcp_server"),
        ("json", "json_server"),
        ("class", "class_server"),
        ("mcp", "mcp_server"),
        ("wirepact", "wirepact_server"),
        ("PyYAML", "pyyaml_server"),
        ("tests", "tests_server"),
    ],
)
def test_the_package_can_be_imported_and_hides_nothing(tmp_path, wanted, package):
    assert new.package_name(wanted, tmp_path) == package


def test_the_projects_own_folder_is_no_clash(tmp_path, monkeypatch):
    (tmp_path / "kiosk").mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    assert new.package_name("kiosk", tmp_path / "kiosk") == "kiosk"


@pytest.mark.parametrize("template", ["server", "app"])
def test_a_project_is_whole_and_tidy(tmp_path, template):
    write_files(tmp_path / "kiosk", {"notes.txt": "mine"})
    files = snapshot(root := new_project(tmp_path / "kiosk", template))
    assert files["notes.txt"] == b"mine"
    assert {".gitignore", ".gitattributes", ".claude/skills/define-contracts/SKILL.md"} <= set(files)
    assert not [name for name, content in files.items() if b"{{" in content]
    steps = yaml.safe_load(files[".github/workflows/ci.yml"])["jobs"]["gates"]["steps"]
    assert any("setup-node" in step.get("uses", "") for step in steps) == (template == "app")
    assert address.requirement() in tomllib.loads(files["pyproject.toml"].decode())["project"]["dependencies"]
    ruff = Path(sys.executable).with_name("ruff")
    subprocess.run(
        [ruff, "check", "--no-cache", "--select", "E,F,I,B,UP", "--line-length", "120", "."], cwd=root, check=True
    )


@pytest.mark.parametrize("name", ["README.md", "wirepact.toml", "src/kiosk/server.py", "src"])
def test_nothing_is_overwritten_or_left_behind(tmp_path, name):
    root = write_files(tmp_path / "kiosk", {name: "mine"})
    before = sorted(root.rglob("*"))
    result = CliRunner().invoke(main, ["new", str(root)])
    assert result.exit_code == 2
    assert name in result.stderr
    assert (sorted(root.rglob("*")), snapshot(root)) == (before, {name: b"mine"})


@pytest.mark.parametrize(("git", "is_told"), [(".git", True), ("servers/kiosk/.git", False)])
def test_a_project_in_a_subfolder_is_told_to_move_its_workflow(tmp_path, git, is_told):
    (tmp_path / git).mkdir(parents=True)
    result = CliRunner().invoke(main, ["new", str(tmp_path / "servers/kiosk")])
    assert result.exit_code == 0
    assert ("`working-directory` to servers/kiosk." in result.stdout) == is_told


def recorded(monkeypatch, tmp_path, origin):
    write_files(tmp_path, {"direct_url.json": json.dumps(origin)} if origin else {})
    monkeypatch.setattr(metadata, "distribution", lambda _: metadata.PathDistribution(tmp_path))


GIT = {"vcs": "git", "commit_id": "abc123", "requested_revision": "main"}


@pytest.mark.parametrize(
    ("origin", "expected", "is_local"),
    [
        ({"url": "https://me:secret@git.example/w", "vcs_info": GIT}, "git+https://git.example/w@abc123", False),
        ({"url": "ssh://git@git.example/w", "vcs_info": GIT}, "git+ssh://git@git.example/w@abc123", False),
        ({"url": "https://token@a.example/w.whl?key=secret"}, "https://a.example/w.whl", False),
        ({"url": "https://a.example/w.zip", "subdirectory": "py"}, "https://a.example/w.zip#subdirectory=py", False),
        ({"url": "file:///my%20code/w", "dir_info": {"editable": True}}, "file:///my%20code/w", True),
        ({"url": "file:///code/w", "vcs_info": GIT}, "git+file://localhost/code/w@abc123", True),
        ({"url": "file://localhost/my code", "vcs_info": GIT}, "git+file://localhost/my%20code@abc123", True),
    ],
)
def test_the_requirement_is_an_address_with_no_secret(monkeypatch, tmp_path, origin, expected, is_local):
    recorded(monkeypatch, tmp_path, origin)
    assert address.requirement() == f"wirepact @ {expected}"
    assert wheel.is_local(address.requirement()) == is_local


def test_the_bare_name_is_never_the_requirement(monkeypatch, tmp_path):
    recorded(monkeypatch, tmp_path, None)
    monkeypatch.setattr(address, "__file__", str(tmp_path / "lib/site-packages/wirepact/scaffold/address.py"))
    with pytest.raises(WirepactError, match="installed by name"):
        address.requirement()
