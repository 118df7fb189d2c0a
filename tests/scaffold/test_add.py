"""`wirepact add`, and the skill that teaches it."""

import re
import shlex
import shutil
import textwrap
import tomllib

import pytest
from click.testing import CliRunner

from support import wirepact, write_files
from support.projects import edit, gate, new_project, snapshot
from wirepact.cli import main
from wirepact.scaffold import edits

CONTRACTS, SERVER = "src/greeter/contracts/__init__.py", "src/greeter/server.py"


@pytest.fixture(scope="module")
def pristine(tmp_path_factory):
    return new_project(tmp_path_factory.mktemp("add") / "greeter")


@pytest.fixture
def project(pristine, tmp_path):
    return shutil.copytree(pristine, tmp_path / "greeter")


def test_the_skill_alone_adds_a_tool_that_passes_the_gates(project):
    skill = (project / ".claude/skills/define-contracts/SKILL.md").read_text(encoding="utf-8")
    blocks = [textwrap.dedent(block) for block in re.findall(r"```\w+\n(.*?) *```", skill, re.DOTALL)]
    add, types, handler, fixture, gates = blocks

    def run(commands):
        for line in commands.splitlines():
            done = wirepact(*shlex.split(line)[1:], cwd=project)
            assert done.returncode == 0, done.stdout + done.stderr

    run(add)
    source = (project / CONTRACTS).read_text()
    (project / CONTRACTS).write_text(source[: source.index("class CountWordsInput")] + types)
    stub = re.search(r'@server.handler\("count_words"\).*?\n\n', (project / SERVER).read_text(), re.DOTALL)[0]
    edit(project / SERVER, stub, handler + "\n")
    write_files(project, {"fixtures/count_words/basic.json": fixture})
    run(gates)


def test_files_keep_their_form_and_the_tool_works(project):
    manifest = (project / "wirepact.toml").read_text().replace("[[tools]]", "# Mine.\n[[tool.wirepact.tools]]  # é")
    (project / "wirepact.toml").unlink()
    edit(
        project / "pyproject.toml", "[dependency-groups]", f"[tool.wirepact]\n{manifest}\n# Next.\n[dependency-groups]"
    )
    edit(project / CONTRACTS, "class GreetInput", '__all__ = ["GreetInput", "Greeting"]\n\n\nclass GreetInput')
    for name in (CONTRACTS, SERVER, "pyproject.toml"):
        (project / name).write_bytes(b"\xef\xbb\xbf" + (project / name).read_bytes().replace(b"\n", b"\r\n"))
    before = (project / "pyproject.toml").read_bytes()

    assert wirepact("add", "import", "--description", 'Take "it" in.\n', cwd=project / "src").returncode == 0
    assert gate(project, "validate") == (0, [])
    assert "hi" in wirepact("call", "import", '{"text": "hi"}', cwd=project).stdout
    head, tail = before.split(b"\r\n# Next.")
    after = (project / "pyproject.toml").read_bytes()
    assert after.startswith(head)
    assert after.endswith(b"\r\n\r\n# Next." + tail)
    for name in (CONTRACTS, SERVER, "pyproject.toml"):
        content = (project / name).read_bytes()
        assert content.startswith(b"\xef\xbb\xbf")
        assert content.count(b"\n") == content.count(b"\r\n")


@pytest.mark.parametrize(
    ("name", "words"),
    [("greet", "already"), ("Greet", "GreetInput is in use"), ("two words", "hosts refuse"), ("9", "hosts refuse")],
)
def test_a_bad_name_changes_nothing(project, name, words):
    before = snapshot(project)
    result = CliRunner().invoke(main, ["add", name, "--dir", project])
    assert (result.exit_code, snapshot(project)) == (2, before)
    assert words in result.stderr


@pytest.mark.parametrize(("file", "old", "new"), [(SERVER, "def main", "def"), (CONTRACTS, ": bool", ": Nothing")])
def test_a_broken_project_is_left_as_it_was(project, file, old, new):
    edit(project / file, old, new)
    before = snapshot(project)
    done = wirepact("add", "wave", cwd=project)
    assert (done.returncode, snapshot(project)) == (2, before)
    assert file in done.stderr


@pytest.mark.parametrize(
    ("text", "last_line"),
    [
        ('contracts = "c"', None),
        ('contracts = "c"\ntools = []\n', None),
        ('tools = [\n  { name = "a" },  # mine\n]\n[check]\n', 1),
        ('[[tools]]\nname = "a"\ndescription = """\n[not a table]\n"""\n[tools.meta]\nk = 1\n\n# mine\n[check]\n', 1),
    ],
)
def test_a_tool_goes_into_any_manifest(text, last_line):
    edited = edits.with_tool(text, (), {"name": "b"}, last_line)
    before = tomllib.loads(text)
    assert tomllib.loads(edited) == before | {"tools": [*before.get("tools", []), {"name": "b"}]}
    assert edited.count("# mine") == text.count("# mine")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("x = 1\n", "x = 1\n"),
        ('__all__ = ("é",)\n', '__all__ = ("é", "B",)\n'),
        ('__all__ = [\n    "A",  # mine\n]\n', '__all__ = [\n    "A",  # mine\n    "B",\n]\n'),
        ("__all__ = names()", '__all__ = names()\n__all__ = [*__all__, "B"]\n'),
    ],
)
def test_exports(source, expected):
    assert edits.with_exports(source, ["B"]) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("from m import C, A as D\n", "from m import A as D, B, C\n"),
        ("from m import A  # mine\nx = 1\n", "from m import A  # mine\nfrom m import B\nx = 1\n"),
        ("from mine import B\n", "from mine import B\n"),
        ('"""Doc."""\nx = 1\n', '"""Doc."""\nfrom m import B\nx = 1\n'),
        ("#!/usr/bin/env python\nx = 1\n", "#!/usr/bin/env python\nfrom m import B\nx = 1\n"),
        ("import sys\nsys.path += ['x']\nfrom m import A\n", "import sys\nsys.path += ['x']\nfrom m import A, B\n"),
    ],
)
def test_imports(source, expected):
    assert edits.with_import(source, "m", ["B"]) == expected


def test_a_handler_goes_before_the_server_is_run():
    assert edits.with_handler("app = S()\napp.run()\n", "app", "NEW\n") == "app = S()\n\n\nNEW\napp.run()\n"
