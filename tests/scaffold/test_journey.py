"""From `new` to a wheel that a client calls, with wirepact itself installed from its wheel."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from support.app_host import client_of

UV = Path(sys.executable).with_name("uv")


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def environment(folder, *packages):
    run(UV, "venv", "--python", sys.executable, folder)
    run(UV, "pip", "install", "--python", folder, *packages)
    return folder / "bin"


@pytest.fixture(scope="module")
def wirepact(tmp_path_factory, wheel):
    return environment(tmp_path_factory.mktemp("tools") / "env", wheel, "pytest", "hatchling") / "wirepact"


def installed(wirepact, template, tmp_path):
    """The console script of a new project, in an environment that had nothing, once the project is gone."""
    root = tmp_path / "Ma Boutique é"
    assert "a local path" in run(wirepact, "new", root, "--template", template)
    for verb, notes in {"test": [], "build": [("local-dependency", "info")]}.items():
        findings = json.loads(run(wirepact, verb, "--strict", "--format", "json", cwd=root))["findings"]
        assert [(finding["rule"], finding["severity"]) for finding in findings] == notes
    scripts = environment(tmp_path / "env", *root.glob("dist/*.whl"))
    root.rename(tmp_path / "gone")
    return scripts / "ma-boutique-e"


def test_the_server_template(wirepact, tmp_path):
    with client_of(installed(wirepact, "server", tmp_path), cwd=tmp_path / "env") as client:
        assert client.call_tool("greet", {"name": "Ada"})["structuredContent"] == {"message": "Hello, Ada!"}
    assert not list(tmp_path.glob("gone/**/package.json"))


def test_the_app_template(wirepact, tmp_path):
    with client_of(installed(wirepact, "app", tmp_path), cwd=tmp_path / "env", mode="legacy") as client:
        result = client.call_tool("show_chart", {"period": "week"})
        assert len(result["structuredContent"]["points"]) == 7
        assert json.loads(result["content"][0]["text"]) == result["structuredContent"]
        address = client.list_tools()["tools"][0]["_meta"]["ui"]["resourceUri"]
        assert "90 days" in client.read_resource(address)["contents"][0]["text"]
