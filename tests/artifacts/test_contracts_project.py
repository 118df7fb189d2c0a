"""`generate` and `validate` on a contracts package, each in a process of its own."""

import json

import pytest

from support import ASCII_LOCALE, wirepact, write_files
from support.artifacts import edit, tree

PROJECT = {
    "wirepact.toml": """
        contracts = "shop.contracts"

        [[tools]]
        name = "greet"
        description = "Greet someone."
        input = "Greeting"
        output = "Reply"
    """,
    "src/shop/__init__.py": "",
    "src/shop/contracts/__init__.py": '''
        from pydantic import BaseModel


        class Greeting(BaseModel):
            name: str
            """Whom to greet."""
            tags: frozenset[str] = frozenset({"a", "b", "c"})
            """Labels, such as café."""


        class Reply(BaseModel):
            text: str
    ''',
}


@pytest.fixture
def project(root):
    write_files(root, PROJECT)
    done = wirepact("generate", env={"PYTHONHASHSEED": "1"})
    assert done.returncode == 0, done.stderr
    return root


def findings(*keys):
    done = wirepact("validate", "--format", "json")
    assert done.returncode == 1, done.stderr
    return [tuple(each[key] for key in keys) for each in json.loads(done.stdout)["findings"]]


def test_the_bytes_depend_on_no_seed_locale_or_folder_and_the_sdk_is_not_imported(project):
    moved = project.rename(project.with_name("elsewhere"))
    odd = {"PYTHONHASHSEED": "2", **ASCII_LOCALE}
    before = tree(moved)
    for verb in ("validate", "generate"):
        done = wirepact(verb, "--dir", "elsewhere/src", cwd=moved.parent, env=odd | {"PYTHONPROFILEIMPORTTIME": "1"})
        assert (done.returncode, tree(moved)) == (0, before)
        imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        assert imported & {"pydantic", "mcp", "filelock"} == {"pydantic"}


def test_a_changed_type_is_named_by_file_tool_and_field(project):
    edit(project / "src/shop/contracts/__init__.py", "text: str", "text: bool")
    done = wirepact("validate")
    assert done.returncode == 1
    for words in ("src/shop/contracts/greet_output.schema.json", "outputSchema.properties.text", "wirepact generate"):
        assert words in done.stdout


def test_a_rules_finding_has_the_python_line_or_else_the_manifests(project):
    edit(project / "src/shop/contracts/__init__.py", '"""Whom to greet."""', "")
    edit(project / "wirepact.toml", "Greet someone.", "")
    wirepact("generate")
    assert sorted(findings("rule", "file", "line")) == [
        ("blank-description", "wirepact.toml", 5),
        ("undescribed-property", "src/shop/contracts/__init__.py", 5),
    ]


def test_literal_tools_anywhere_in_the_package_and_the_apps_are_checked(project):
    literal = """
        from wirepact.root_tool import def_root_tool

        def_root_tool({"name": "raw", "description": "Raw.", "inputSchema": {"type": "object", "properties": {}}})
    """
    write_files(project, {"src/shop/raw.py": literal})
    edit(project / "wirepact.toml", 'output = "Reply"', 'output = "Reply"\nui = "missing"')
    assert {("no-properties", "src/shop/raw.py"), ("unknown-app", "wirepact.toml")} <= set(findings("rule", "file"))


def test_a_package_that_moves_takes_its_files_along(project):
    (project / "src/shop/contracts/__init__.py").rename(project / "src/shop/__init__.py")
    edit(project / "wirepact.toml", "shop.contracts", "shop")
    assert "4 removed" in wirepact("generate").stdout
    assert tree(project / "src/shop/contracts") == {}


def test_a_package_from_outside_the_project_is_not_written_to(root):
    write_files(root, PROJECT)
    outside = (root / "src").rename(root.parent / "installed")
    before = tree(root.parent)
    done = wirepact("generate", env={"PYTHONPATH": str(outside)})
    assert (done.returncode, tree(root.parent)) == (2, before)
    assert "outside the project" in done.stderr
