"""What `drift` and the cross-check say of files that are stale, edited or missing."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from support.artifacts import edit, files_of, tool, tree
from wirepact.artifacts import INDEX_PATH, cross_check, drift, publish
from wirepact.artifacts.differences import json_differences
from wirepact.artifacts.index import parse_index
from wirepact.catalog import catalog_of_document
from wirepact.typescript import render_typescript

FILES = files_of("greet", tool("count", "total", "integer"))
SCHEMA, CATALOG, TYPES = (f"pkg/contracts/{name}" for name in ("greet_input.schema.json", "tools.json", "contracts.ts"))
TEXT_TYPE = ("inputSchema", "properties", "text", "type")


@pytest.fixture(autouse=True)
def published(root):
    publish(root, FILES)


def places(findings):
    return [(each.rule, each.file, each.tool, each.path) for each in findings]


def crossed(root):
    return cross_check(root, FILES, render_typescript)


def rewrite(path, change):
    document = json.loads(path.read_bytes())
    change(document)
    path.write_text(json.dumps(document, indent=2) + "\n")


def test_a_changed_source_names_each_file_the_tool_and_the_field(root):
    changed = tool("greet") | {"inputSchema": tool("greet", kind="number")["inputSchema"]}
    before = tree(root)
    findings = drift(root, files_of(changed, tool("count", "total", "integer")))
    assert places(findings)[:2] == [("stale-file", file, "greet", TEXT_TYPE) for file in (SCHEMA, CATALOG)]
    assert findings[0].message == 'The file has "string", where the source has "number".'
    assert {each.file for each in findings[2:]} == {TYPES, INDEX_PATH}
    assert all("`wirepact generate`" in each.help for each in findings)
    assert crossed(root) == []
    assert tree(root) == before


def test_a_new_and_a_removed_tool_do_not_displace_the_others(root):
    findings = drift(root, files_of("added", tool("count", "total", "integer")))
    assert [(each.tool, each.message) for each in findings if each.file == CATALOG] == [
        ("added", "The file has no such tool, where the source has one."),
        ("greet", "The file has the tool, where the source has no such tool."),
    ]
    assert "pkg/contracts/greet_input.schema.json" in findings[-1].message


@pytest.mark.parametrize(
    ("found", "expected", "message"),
    [
        (["a", "c"], ["a", "b", "c"], 'The file lacks "b", which the source has.'),
        (["a", "b", "c"], ["a", "c"], 'The file has "b", which the source lacks.'),
        (["a", "x"], ["a", "b", "c"], 'The file has "x", where the source has "b".'),
        ({"a": {}, "b": {}}, {"a": {}}, "The file has `b`, which the source lacks."),
    ],
)
def test_an_added_or_removed_item_is_named(found, expected, message):
    assert [each.worded("the source") for each in json_differences(found, expected, None, ())] == [message]


def test_reordered_tools_are_stale(root):
    [finding] = (
        each for each in drift(root, files_of(tool("count", "total", "integer"), "greet")) if each.file == CATALOG
    )
    assert finding.message == 'The file has "greet", where the source has "count".'


def test_a_missing_file_is_named(root):
    (root / SCHEMA).unlink()
    assert places(drift(root, FILES)) == [("missing-file", SCHEMA, "greet", None)]


def test_an_edited_schema_is_stale_and_disagrees_with_the_catalog(root):
    edit(root / SCHEMA, '"string"', '"null"')
    assert places(drift(root, FILES)) == [("stale-file", SCHEMA, "greet", TEXT_TYPE)]
    [finding] = crossed(root)
    assert places([finding]) == [("cross-check", SCHEMA, "greet", TEXT_TYPE)]
    assert finding.message == 'The file has "null", where tools.json has "string".'


def test_an_edited_catalog_disagrees_with_the_schema_and_the_types(root):
    edit(root / CATALOG, '"string"', '"null"')
    assert {each.file for each in crossed(root)} == {SCHEMA, TYPES}


def test_edited_types_are_named_by_declaration_and_line(root):
    edit(root / TYPES, "total: number", "total?: number")
    lines = (root / TYPES).read_text().splitlines()
    line = next(number for number, text in enumerate(lines, 1) if "total?" in text)
    declaration = next(text.split()[2] for text in reversed(lines[:line]) if text.startswith("export type"))
    for [finding] in (drift(root, FILES), crossed(root)):
        assert (finding.file, finding.line, finding.tool) == (TYPES, line, "count")
        assert finding.message.startswith(f"In `{declaration}`, the file has `total?: number;`, where")


@pytest.mark.parametrize(
    ("old", "new", "tools", "start"),
    [
        ("An inner field.", "Edited.", ["a b", "c"], "In `Inner.deep`, the file has `/** Edited. */`"),
        ("input: CInput", "input: null", ["c"], 'In `Tools["c"]`, the file has `input: null;`'),
        ("/** First. */", "/** Edited. */", ["a b"], 'In `Tools["a b"]`, the file has `/** Edited. */`'),
        ("  greet: {", "  other: {", ["greet", "other"], 'The file has no `Tools["greet"]`'),
    ],
)
def test_edited_types_name_each_tool_that_uses_them(root, old, new, tools, start):
    inner = {"type": "object", "properties": {"deep": {"type": "string", "description": "An inner field."}}}
    schema = {"type": "object", "properties": {"p": {"$ref": "#/$defs/Inner"}}, "$defs": {"Inner": inner}}
    users = [{"name": "a b", "description": "First.", "inputSchema": schema}, {"name": "c", "inputSchema": schema}]
    files = files_of(*users, tool("greet", field="Inner"))
    publish(root, files)
    edit(root / TYPES, old, new)
    findings = drift(root, files)
    assert [finding.tool for finding in findings] == tools
    assert findings[0].message.startswith(start)


@pytest.mark.parametrize("added", ["\n", "// note\n", "\nexport type Mine = 1;\n", "\nexport type Tools = 1;\n"])
def test_any_addition_to_the_types_is_stale(root, added):
    (root / TYPES).write_bytes(FILES[TYPES] + added.encode())
    [finding] = drift(root, FILES)
    assert finding.line > FILES[TYPES].count(b"\n")


def test_a_reformatted_file_is_stale_but_agrees_with_the_others(root):
    (root / SCHEMA).write_text(json.dumps(json.loads(FILES[SCHEMA]), sort_keys=True))
    [finding] = drift(root, FILES)
    assert "formatters" in finding.message
    assert crossed(root) == []


def test_true_is_not_taken_for_one(root):
    publish(root, files_of(tool("greet") | {"_meta": {"flag": 1}}))
    assert drift(root, files_of(tool("greet") | {"_meta": {"flag": True}}))[0].path == ("_meta", "flag")


@pytest.mark.parametrize("file", [SCHEMA, CATALOG, TYPES])
@pytest.mark.parametrize(
    "junk",
    [
        b"",
        b"\xff\xfe\xfd",
        b"null",
        b"[" * 50_000,
        b'{"tools": [1, {"name": 2}, {"name": "../a", "inputSchema": {}}], "x-wirepact": {}}',
        b'{"tools": [{"name": "greet", "inputSchema": {"description": "\\ud800", "type": 3, "properties": []}}]}',
        b'{"tools": [], "x-wirepact": {"name": "\\ud800"}}',
        b'{"tools": [], "x-wirepact": {"types": {"\\ud800": {}}}}',
    ],
    ids=lambda junk: repr(junk[:24]),
)
def test_junk_in_a_file_is_a_finding_and_is_mended(root, file, junk):
    (root / file).write_bytes(junk)
    assert {(each.rule, each.file) for each in drift(root, FILES)} == {("stale-file", file)}
    assert all(each.message for each in crossed(root))
    assert publish(root, FILES).written == [file]


@pytest.mark.parametrize("file", [SCHEMA, CATALOG])
def test_an_edit_that_passes_the_bounds_is_refused_by_name(root, file):
    edit(root / file, '"type": "string"', '"$ref": "other.json"')
    assert ("broken-reference", file, "greet", (*TEXT_TYPE[:3], "$ref")) in places(crossed(root))


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda index: index.update(note=1), "damaged"),
        (lambda index: index["files"][0].update(size=1), "damaged"),
        (lambda index: index["files"].reverse(), "damaged"),
        (lambda index: index["files"].append(index["files"][-1]), "damaged"),
        (lambda index: index.update(format=1.0), "damaged"),
        (lambda index: index["files"].pop(), f"lacks {CATALOG}."),
        (lambda index: index["files"][-1].update(sha256="0" * 64), f"another digest for {CATALOG}."),
        (lambda index: index["files"].append({"path": "z", "sha256": "0" * 64}), "not generated now: z."),
    ],
)
def test_the_index_has_one_right_form(root, change, said):
    rewrite(root / INDEX_PATH, lambda index: None)
    assert drift(root, FILES) == []
    rewrite(root / INDEX_PATH, change)
    [finding] = drift(root, FILES)
    assert finding.rule == "stale-index"
    assert said in finding.message
    assert publish(root, FILES).written == [INDEX_PATH]


def git(*arguments, check=True):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *identity, *arguments], check=check, capture_output=True)


def commit():
    git("add", "--all")
    git("commit", "-m", "Generate")


def test_a_crlf_checkout_is_current_and_its_obsolete_files_are_removed(root):
    git("init")
    commit()
    git("clone", "-c", "core.autocrlf=true", ".", "../clone")
    clone = root.parent / "clone"
    assert all(b"\r\n" in (clone / path).read_bytes() for path in (*FILES, INDEX_PATH))
    assert drift(clone, FILES) == crossed(clone) == []
    assert publish(clone, FILES).written == []
    assert len(publish(clone, files_of("greet")).removed) == 2


@pytest.mark.parametrize("change", [lambda text: text.replace(b"\n", b"\r"), lambda text: b"\xef\xbb\xbf" + text])
def test_no_other_difference_is_ignored(root, change):
    (root / SCHEMA).write_bytes(change(FILES[SCHEMA]))
    assert places(drift(root, FILES)) == [("stale-file", SCHEMA, "greet", None)]


def test_a_merge_conflict_is_mended(root):
    git("init", "-b", "main")
    commit()
    for branch, kind in (("ours", "number"), ("theirs", "boolean")):
        git("switch", "-c", branch, "main")
        publish(root, files_of(tool("greet", kind=kind), tool("added", kind=kind), tool("count", "total", "integer")))
        commit()
    assert git("merge", "ours", check=False).returncode == 1
    assert all(b"<<<<<<< " in (root / path).read_bytes() for path in (SCHEMA, CATALOG, TYPES, INDEX_PATH))
    merged = files_of("greet", "added", tool("count", "total", "integer"))
    assert "merge conflict" in drift(root, merged)[0].message
    publish(root, merged)
    assert drift(root, merged) == []


def test_files_of_format_1_still_open(root):
    """The sample is never regenerated: it stands for what users have committed."""
    shutil.copytree(Path(__file__).with_name("format-1"), old := root / "old")
    catalog = catalog_of_document(json.loads((old / "contracts/tools.json").read_bytes()), "tools.json")
    assert [each["name"] for each in catalog.tools] == ["greet"]
    assert catalog.extras["bindings"] == {"greet": {"input": "Greeting"}}
    indexed = parse_index((old / INDEX_PATH).read_bytes(), INDEX_PATH)
    assert publish(old, FILES).removed == list(indexed) != []
