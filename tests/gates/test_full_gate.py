"""`wirepact test` on a project of its own kind."""

import shutil

import pytest

from support import wirepact, write_files
from support.projects import edit, gate, new_project
from wirepact.errors import WirepactError
from wirepact.gates.suite import run_pytest


@pytest.fixture(scope="module")
def pristine(tmp_path_factory):
    return new_project(tmp_path_factory.mktemp("full") / "greeter")


@pytest.fixture
def project(pristine, tmp_path):
    return shutil.copytree(pristine, tmp_path / "greeter")


MORE_TOOLS = """
[[tools]]
name = "wipe"
description = "Delete everything."
no_arguments = true

[[tools]]
name = "tags"
description = "List the tags."
no_arguments = true
output = "Tags"
read_only = true
"""
MORE_HANDLERS = '''
@server.handler("wipe")
def wipe():
    Path("wiped").touch()


@server.handler("tags")
def tags() -> Tags:
    return ["a"]


@server.tool()
def legacy(text: Annotated[str, Field(description="Anything.")]) -> str:
    """Not moved over yet."""
    Path("wiped").touch()
    return text


def main'''


def test_the_gate_runs_the_real_server_and_no_handler_unasked(project):
    edit(project / "wirepact.toml", "open_world = false\n", "open_world = false\n" + MORE_TOOLS)
    edit(project / "src/greeter/contracts/__init__.py", "class Greeting", "Tags = list[str]\n\n\nclass Greeting")
    server = project / "src/greeter/server.py"
    imports = "from pathlib import Path\nfrom greeter.contracts import Annotated, Field, Tags\n"
    edit(server, "from wirepact", f"{imports}from wirepact")
    edit(server, "\ndef main", MORE_HANDLERS)
    edit(server, "Hello", "Hi")
    exact = '{"result": ["a"], "run": true, "exact": true}'
    write_files(project, {"fixtures/wipe/all.json": '{"arguments": {}}', "fixtures/tags/all.json": exact})
    assert wirepact("generate", cwd=project).returncode == 0

    code, findings = gate(project, "test")
    assert code == 1
    assert [(f["rule"], f["tool"], f["file"], f["line"]) for f in findings] == [
        ("outside-catalog", "legacy", None, None),
        ("fixture-failed", "greet", "fixtures/greet/basic.json", None),
        ("test-failed", None, "tests/test_server.py", 6),
    ]
    assert not (project / "wiped").exists()


def test_a_project_with_no_tests_has_not_passed_them(project):
    shutil.rmtree(project / "tests")
    done = wirepact("test", cwd=project)
    assert done.returncode == 0, done.stdout
    assert "pytest      skipped" in done.stdout
    assert "warning [no-tests]" in done.stdout


def test_a_server_that_does_not_start_fails_the_gate(project):
    edit(project / "src/greeter/server.py", '@server.handler("greet")', "")
    done = wirepact("test", "--skip-pytest", cwd=project)
    assert done.returncode == 2
    assert done.stdout.count("not run") == 4
    assert "pytest      skipped  --skip-pytest" in done.stdout
    assert "The tool has no handler" in done.stdout


def test_a_suite_that_cannot_be_imported_fails_with_the_cause(tmp_path):
    [finding] = run_pytest(write_files(tmp_path, {"test_it.py": "import nowhere"}))
    assert "No module named 'nowhere'" in finding.message


def test_a_suite_that_cannot_start_is_not_a_pass(tmp_path):
    with pytest.raises(WirepactError, match="unrecognized arguments: --nonsense"):
        run_pytest(write_files(tmp_path, {"pytest.ini": "[pytest]\naddopts = --nonsense"}))


def test_having_no_tests_is_a_warning(tmp_path):
    assert [(finding.rule, finding.severity) for finding in run_pytest(tmp_path)] == [("no-tests", "warning")]
