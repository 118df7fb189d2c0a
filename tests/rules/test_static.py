import ast

import pytest

from support import write_files
from support.rules import invoke, tool
from wirepact import WirepactError
from wirepact.root_tool import expansion_view, is_literal_form, violations
from wirepact.rules import check_static

IMPORT = "from wirepact.root_tool import def_root_tool\n"
BAD = repr(tool(description=" "))
HEAD = '"name": "a", "description": "b"'
PING = f'{{{HEAD}, "inputSchema": {{"type": "object"}}}}'


def expression(text):
    return ast.parse(text, mode="eval").body


@pytest.fixture
def rules_in(tmp_path):
    def check(source):
        return [found.rule for found in check_static([write_files(tmp_path, {"tools.py": source})]).findings]

    return check


@pytest.mark.parametrize(
    ("text", "is_literal"),
    [("{'a': [1, -2, None]}", True), ("'a' 'b'", True), ("{'a': [b]}", False), ("'a'.x()", False), ("f'{a}'", False)],
)
def test_is_literal_form(text, is_literal):
    assert is_literal_form(expression(text)) is is_literal


def test_expansion_view():
    assert expansion_view(expression(BAD)) == tool(description=" ")
    view = expansion_view(expression('{"name": n, "description": "", "inputSchema": f(), "title": t, "x": 1}'))
    assert [found.rule for found in violations(view)] == ["blank-description"]
    assert view.keys() == {"name", "description", "inputSchema", "x"}
    assert [expansion_view(expression(text)) for text in ("a", "dict(a=1)", "[]", "{a: 1 for a in b}")] == [None] * 4


@pytest.mark.parametrize(
    "call",
    [
        f"{IMPORT}def_root_tool",
        "from wirepact.root_tool import def_root_tool as d\nd",
        "from wirepact.root_tool import *\ndef_root_tool",
        "from wirepact import root_tool as r\nr.def_root_tool",
        "import wirepact.root_tool\nwirepact.root_tool.def_root_tool",
        "import wirepact.root_tool as r\nd = r.def_root_tool\nd",
        "def f():\n  from wirepact.root_tool import def_root_tool as d\n  return d",
        f"{IMPORT}class A:\n  def_root_tool = 1\n  def f(self):\n    def_root_tool",
    ],
)
def test_calls_are_found_under_any_alias(rules_in, call):
    assert rules_in(f"{call}({BAD})") == rules_in(f"{call}(tool={BAD})") == ["blank-description"]


@pytest.mark.parametrize(
    "source",
    [
        f"from other import def_root_tool\ndef_root_tool({BAD})",
        f"{IMPORT}def f(def_root_tool):\n  def_root_tool({BAD})",
        f"{IMPORT}def def_root_tool(x): pass\ndef_root_tool({BAD})",
        f"{IMPORT}other.def_root_tool({BAD})\na = b\nb = a\na({BAD})",
        f"{IMPORT}def_root_tool(TOOL)\ndef_root_tool(*args)\ndef_root_tool(dict(name=''))",
        f'{IMPORT}def_root_tool({{"name": "", **rest}})',
        f'{IMPORT}def_root_tool({{"name": "", key: "a"}})',
        f'{IMPORT}def_root_tool({{"name": f"{{a}}", "description": "a" + "b", "inputSchema": {{**base}}}})',
        f'{IMPORT}def_root_tool({{{HEAD}, "inputSchema": {{"type": T, "properties": {{**shared}}}}}})',
        f'{IMPORT}def_root_tool({{{HEAD}, "inputSchema": {{"type": T, "properties": {{"a": {{**b}}, "c": d}}}}}})',
        f'{IMPORT}def_root_tool({PING}, ignore=["no-properties:a"])',
        f"{IMPORT}def_root_tool({PING}, ignore=WAIVED)\ndef_root_tool({PING}, **options)",
        f'{IMPORT}def_root_tool({{**a, "inputSchema": {{"type": "object"}}}}, ignore=["no-properties:ping"])',
        "a file that names no such call is not parsed (",
    ],
)
def test_no_false_alarm(rules_in, source):
    assert rules_in(source) == []


@pytest.mark.parametrize(
    ("arguments", "rules"),
    [
        ('{**rest, "name": ""}', ["blank-name"]),
        ('{"name": n, "inputSchema": s}', ["blank-description"]),
        (f'{{{HEAD}, "inputSchema": {{"type": T, "properties": {{**a, "b": True}}}}}}', ["invalid-property"]),
        (f'{PING}, ignore=["no-properties:other"]', ["no-properties"]),
        (f'{PING}, ignore=["no-property"]', ["unknown-rule"]),
        ("None", ["blank-name", "blank-description", "input-not-object"]),
    ],
)
def test_what_the_text_decides(rules_in, arguments, rules):
    assert rules_in(f"{IMPORT}def_root_tool({arguments})") == rules


def test_findings_have_the_line_and_nothing_is_run(tmp_path, monkeypatch):
    source = f"{IMPORT}raise SystemExit\ndef_root_tool({{\n'name': 'é',\n'description': '',\n}})\n"
    (tmp_path / "my tools.py").write_text(source, encoding="utf-8-sig", newline="\r\n")
    write_files(tmp_path, {"env/pyvenv.cfg": "", "env/theirs.py": source, ".hidden/theirs.py": source})
    monkeypatch.chdir(tmp_path)
    report = check_static([".", "my tools.py"])
    assert report.checked == 1
    assert [(found.tool, found.place) for found in report.findings] == [("é", "my tools.py:5"), ("é", "my tools.py:3")]


def test_every_unreadable_file_is_named(tmp_path):
    write_files(tmp_path, {"a.py": f"{IMPORT}def ("})
    (tmp_path / "b.py").write_text(IMPORT, encoding="utf-16")
    with pytest.raises(WirepactError) as raised:
        check_static([tmp_path, tmp_path / "c.py"])
    assert [found.place.rpartition("/")[2] for found in raised.value.findings] == ["a.py:2", "b.py", "c.py"]


def test_the_command_fails_when_there_is_no_call(tmp_path):
    assert invoke("check", "--static", tmp_path).exit_code == 1
    assert invoke("check", "--static", tmp_path, "--ignore", "no-tools").exit_code == 0
    write_files(tmp_path, {"a.py": f"{IMPORT}def_root_tool({tool()!r})"})
    assert invoke("check", "--static", tmp_path).output == "Checked 1 tool: no findings.\n"
