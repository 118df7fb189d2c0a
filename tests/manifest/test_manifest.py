import pytest

from support import write_files
from wirepact.errors import WirepactError
from wirepact.manifest import load_manifest

MANIFEST = '''contracts = "shop.contracts"

[[tools]]
name = "a"  # [not a table]
description = """
[[tools]]
name = "not a key"
"""
no_arguments = true

[[tools]]
"name" = "b"
input = "In"
[tools.meta]
'x.y' = [
  { z = "]" },
]

[check]
ignore = ["r"]
'''


def problems(folder, content):
    (folder / "wirepact.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(WirepactError) as caught:
        load_manifest(folder)
    return [(finding.line, f"{finding.message} {finding.help}") for finding in caught.value.findings]


@pytest.mark.parametrize("content", [MANIFEST, "\ufeff" + MANIFEST, MANIFEST.replace("\n", "\r\n")])
def test_values_and_lines_however_it_was_saved(tmp_path, content):
    (tmp_path / "wirepact.toml").write_bytes(content.encode())
    write_files(tmp_path, {"pyproject.toml": '[project]\nname = "x"\nversion = "2"', "a/b/c": ""})
    manifest = load_manifest(tmp_path / "a" / "b")
    assert (manifest.name, manifest.version, manifest.waivers) == ("x", "2", ["r", "no-properties:a"])
    assert manifest.tools[0].description == '[[tools]]\nname = "not a key"\n'
    keys = [("tools", 0, "no_arguments"), ("tools", 1, "name"), ("tools", 1, "meta", "x.y", 0), ("tools", 1, "ui")]
    assert [manifest.line_of(*key) for key in keys] == [9, 12, 15, 11]


def test_in_pyproject(tmp_path):
    text = '[project]\nname = "x"\n[tool.wirepact]\ncontracts = "c"\n[[tool.wirepact.tools]]\nname = "a"\ninput = "I"'
    manifest = load_manifest(write_files(tmp_path, {"pyproject.toml": text}))
    assert (manifest.name, manifest.tools[0].input, manifest.line_of("tools", 0, "input")) == ("x", "I", 7)
    assert "two manifests" in problems(tmp_path, 'contracts = "c"')[0][1]


def test_tables_that_were_pasted_into_pyproject_as_they_were_are_refused(tmp_path):
    with pytest.raises(WirepactError) as caught:
        load_manifest(write_files(tmp_path, {"pyproject.toml": f"[tool.wirepact]\n{MANIFEST}"}))
    assert [(finding.line, finding.help.split()[-1]) for finding in caught.value.findings] == [
        (4, "[[tool.wirepact.tools]]."),
        (20, "[tool.wirepact.check]."),
    ]


@pytest.mark.parametrize(
    ("content", "line", "words"),
    [
        ('contrats = "c"', 1, "Did you mean `contracts`?"),
        ("", None, "`contracts` is missing"),
        ('contracts = "src/shop"', 1, "as it is imported"),
        ('contracts = "c"\nversion = 1.0', 2, "must be a string"),
        ('contracts = "c"\nversion = 2030-01-01', 2, "Put it in quotes"),
        ('contracts = "c"\nignore = []', 2, "belongs under [check]"),
        ('contracts = "c"\n[check]\nserver = "a:b"', 3, "move it above the first table"),
        ('contracts = "c"\n[tools]\nname = "a"', 2, "double brackets"),
        ('contracts = "c"\n[[tools]]\nname = "a"', 2, "no_arguments = true"),
        ('contracts = "c"\n[[tools]]\ninput = "I"', 2, "`name` is missing"),
        ('contracts = "c"\n[[tools]]\nname = "a"\ninput = "I"\nreadOnly = true', 5, "Did you mean `read_only`?"),
        ('contracts = "c"\n' + '[[tools]]\nname = "a"\ninput = "I"\n' * 2, 6, "Two [[tools]] have the name 'a'"),
        ('contracts = "c"\nsource = "s"\nout = "o"', 1, "cannot go with `source`"),
        ('source = "s"', None, "`out` is missing"),
        ('contracts = "c"\nname = \u201cx\u201d', 2, "straight quotes"),
        ('name = "x"\r\ncontracts =\xa0"c"\r\n', 2, "U+00A0 (no-break space)"),
        ('name = "x"\rcontracts = "c"\r', 1, "a carriage return"),
        ('[tool.wirepact]\ncontracts = "c"', 1, "only in pyproject.toml"),
        ('contracts = "c"'.encode("utf-16"), 1, "Save it as UTF-8"),
        ('contracts = "c"\n# é'.encode("cp1252"), 2, "Save it as UTF-8"),
    ],
)
def test_each_problem_has_its_line_and_fix(tmp_path, content, line, words):
    [(found_line, text)] = problems(tmp_path, content)
    assert words in text
    assert found_line == line


def test_all_problems_come_at_once(tmp_path):
    assert [line for line, _ in problems(tmp_path, 'contracts = 1\nnme = "x"\n[check]\nhosts = "a"')] == [1, 2, 4]
