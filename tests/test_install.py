"""Installed in an environment of its own, away from the checkout, wirepact generates the example."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT

UV = Path(sys.executable).with_name("uv")
EXAMPLE = ROOT / "examples" / "shop"
GENERATED = ("*.schema.json", "tools.json", "contracts.ts", "generated-artifacts.json")


def run(*command, cwd):
    # Git's own variables would point it at the checkout, as they do inside a hook.
    environment = {key: value for key, value in os.environ.items() if not key.startswith(("GIT_", "PYTHONPATH"))}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def generated_in(project):
    paths = [path for pattern in GENERATED for path in project.rglob(pattern) if "node_modules" not in path.parts]
    return {path.relative_to(project): path.read_bytes() for path in paths}


@pytest.fixture
def git_url(tmp_path):
    """A repository that holds the work tree as it is now, less what git ignores."""
    repository = tmp_path / "wirepact.git"
    run("git", "init", "--bare", repository, cwd=tmp_path)
    git = ["git", "--git-dir", repository, "--work-tree", ROOT]
    settings = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    run(*git, "add", "--all", cwd=ROOT)
    run(*git, *settings, "commit", "--message", "Snapshot", cwd=ROOT)
    return f"wirepact @ git+{repository.as_uri()}"


@pytest.mark.parametrize("source", ["wheel", "git_url"])
def test_an_installed_copy_generates_the_example(source, request, tmp_path):
    environment, project = tmp_path / "environment", tmp_path / "my shop é"
    run(UV, "venv", "--python", sys.executable, environment, cwd=tmp_path)
    run(UV, "pip", "install", "--python", environment, request.getfixturevalue(source), cwd=tmp_path)
    shutil.copytree(EXAMPLE, project, ignore=shutil.ignore_patterns(*GENERATED, "node_modules", "__pycache__"))

    installed = run(environment / "bin" / "python", "-c", "import wirepact; print(wirepact.__file__)", cwd=project)
    run(environment / "bin" / "wirepact", "generate", cwd=project)
    run(environment / "bin" / "wirepact", "validate", cwd=project)

    assert Path(installed.strip()).is_relative_to(environment)
    assert Path(installed.strip()).with_name("py.typed").is_file()
    assert generated_in(project) == generated_in(EXAMPLE) != {}
