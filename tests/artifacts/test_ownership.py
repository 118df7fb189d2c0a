"""What a publication replaces, removes and keeps."""

import json
import os
import shutil

import pytest

from support.artifacts import edit, files_of, forge, tool, tree
from wirepact.artifacts import INDEX_PATH, drift, publish
from wirepact.catalog import MARKER
from wirepact.errors import WirepactError

pytestmark = pytest.mark.usefixtures("either_system")

GONE = ["pkg/contracts/gone_input.schema.json", "pkg/contracts/gone_output.schema.json"]
MARKED = files_of("gone")[GONE[0]]


def reasons(publication):
    return {kept.path: kept.reason for kept in publication.kept}


def refusal(root, files):
    """The findings of a publication that is refused, and changes nothing."""
    before = tree(root.parent)
    with pytest.raises(WirepactError) as raised:
        publish(root, files)
    assert tree(root.parent) == before
    return raised.value.findings


def test_a_publication_writes_the_files_and_then_the_index(root):
    files = files_of("greet")
    assert publish(root, files).written == [*files, INDEX_PATH]
    assert tree(root) == files | {INDEX_PATH: (root / INDEX_PATH).read_bytes()}
    assert drift(root, files) == []


def test_an_unchanged_file_is_left_untouched(root):
    publish(root, files_of("greet", "other"))
    same = root / "pkg/contracts/greet_input.schema.json"
    before = same.stat()
    again = publish(root, files_of("greet", "other"))
    assert (again.written, again.removed, again.kept, again.unchanged) == ([], [], [], 7)
    assert len(publish(root, files_of("greet", tool("other", kind="number"))).written) == 5
    assert (same.stat().st_ino, same.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_the_files_of_a_tool_or_an_output_that_goes_are_removed(root):
    publish(root, files_of("greet", "gone"))
    files = files_of(tool("greet") | {"outputSchema": None})
    assert publish(root, files).removed == [*GONE, "pkg/contracts/greet_output.schema.json"]
    assert tree(root).keys() == {*files, INDEX_PATH}


@pytest.mark.parametrize(("old", "new"), [("a/b", "c"), ("", "c"), ("c", ""), ("a", "a/b")])
def test_the_files_follow_a_package_that_moves(root, old, new):
    publish(root, files_of("greet", folder=old))
    publish(root, files := files_of("greet", folder=new))
    assert tree(root).keys() == {*files, INDEX_PATH}


def test_the_layer_of_an_app_that_goes_is_removed(root):
    publish(root, files_of("greet") | {"web/wirepact.ts": f"// {MARKER}\n".encode()})
    assert publish(root, files_of("greet")).removed == ["web/wirepact.ts"]


def test_a_rename_in_case_alone_rewrites_what_the_removal_may_take(root):
    publish(root, files_of("Greet"))
    # Where names ignore case, the new names find the old files.
    for path, content in files_of("greet").items():
        (root / path).write_bytes(content)
    assert "pkg/contracts/greet_input.schema.json" in publish(root, files_of("greet")).written
    assert drift(root, files_of("greet")) == []


def test_a_modified_file_is_kept_and_said_to_be(root):
    publish(root, files_of("greet", "gone"))
    edit(root / GONE[0], "A field.", "My notes.")
    done = publish(root, files_of("greet"))
    assert (done.removed, reasons(done)) == ([GONE[1]], {GONE[0]: "It was modified after it was generated."})
    assert [(each.rule, each.severity, each.file) for each in drift(root, files_of("greet"))] == [
        ("leftover-file", "warning", GONE[0])
    ]


@pytest.mark.parametrize("content", [b"{}", json.dumps({"description": MARKER}).encode(), MARKER.encode()])
def test_a_file_with_no_valid_marker_is_kept_whatever_the_index_says(root, content):
    publish(root, files_of("greet"))
    (root / GONE[0]).write_bytes(content)
    forge(root, {GONE[0]: content})
    assert reasons(publish(root, files_of("greet"))) == {GONE[0]: "It has no generated marker."}
    assert (root / GONE[0]).read_bytes() == content


@pytest.mark.parametrize(
    "path",
    [
        "pkg/contracts/notes.json",
        "pkg/contracts/deeper/a_input.schema.json",
        "pkg/contracts/./a_input.schema.json",
        "pkg/contracts/../a_input.schema.json",
        "backup/a_input.schema.json",
        "backup/tools.json",
        "../a_input.schema.json",
        "../wirepact.ts",
        "node_modules/a/wirepact.ts",
        "{root}/pkg/contracts/a_input.schema.json",
    ],
)
def test_a_forged_index_removes_nothing_outside_the_namespace(root, path):
    publish(root, files := files_of("greet"))
    path = path.format(root=root)
    content = files.get(f"pkg/contracts/{(root / path).name}", MARKED)
    content = f"// {MARKER}\n".encode() if path.endswith(".ts") else content
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).write_bytes(content)
    forge(root, {path: content})
    assert [each.rule for each in drift(root, files) if each.severity == "violation"] == ["stale-index"]
    assert reasons(publish(root, files))[path] == "It is not a path that wirepact generates here."
    assert (root / path).read_bytes() == content


@pytest.mark.parametrize("folder", ["../outside", "{root}/../outside", ".git", "lib/site-packages/pkg"])
def test_a_forged_move_removes_nothing_that_is_not_the_projects(root, folder):
    publish(root, files_of("greet"))
    (root / INDEX_PATH).write_text(json.dumps({"$comment": MARKER, "format": 1, "files": []}, indent=2) + "\n")
    theirs = files_of("greet", folder=folder.format(root=root))
    for path, content in theirs.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content)
    forge(root, theirs)
    assert reasons(publish(root, files_of("greet"))).keys() == theirs.keys()
    assert all((root / path).exists() for path in theirs)


def test_names_that_no_file_can_have_are_passed_over(root):
    publish(root, files_of("greet"))
    forge(root, dict.fromkeys(["", "a\0/wirepact.ts", "\ud800/wirepact.ts", "a" * 5000 + "/wirepact.ts"], b""))
    assert len(publish(root, files_of("greet")).kept) == 4


@pytest.mark.parametrize("sign", ["wirepact.toml", "pyproject.toml", ".git"])
def test_files_in_a_nested_project_are_kept(root, sign):
    publish(root, old := files_of("greet", folder="inner/contracts"))
    (root / "inner" / sign).touch()
    assert reasons(publish(root, files_of("greet"))) == dict.fromkeys(sorted(old), "It is in a nested project.")
    assert old.items() <= tree(root).items()


def test_nothing_is_generated_into_another_wirepact_project(root):
    (root / "pkg").mkdir()
    (root / "pkg/wirepact.toml").touch()
    [finding] = refusal(root, files_of("greet"))
    assert "another wirepact project" in finding.message


@pytest.mark.parametrize("linked", ["old", "old/contracts", "old/contracts/tools.json"])
def test_a_path_with_a_link_in_it_is_kept(root, linked):
    publish(root, files_of("greet", folder="old/contracts"))
    shutil.move(root / linked, root.parent / "moved")
    (root / linked).symlink_to(root.parent / "moved")
    assert "is a link" in reasons(publish(root, files_of("greet")))["old/contracts/tools.json"]
    assert (root / "old/contracts/tools.json").is_file()


@pytest.mark.parametrize("linked", ["pkg", "pkg/contracts", "pkg/contracts/tools.json", ".wirepact", INDEX_PATH])
def test_nothing_is_written_through_a_link(root, linked):
    publish(root, files_of("greet"))
    shutil.move(root / linked, root.parent / "moved")
    (root / linked).symlink_to(root.parent / "moved")
    [finding] = refusal(root, files_of("other"))
    assert finding.file == linked
    assert "is a link" in finding.message


def test_a_hard_link_to_a_generated_file_keeps_its_content(root):
    publish(root, files := files_of("greet"))
    (root.parent / "copy").hardlink_to(root / "pkg/contracts/tools.json")
    publish(root, files_of("other"))
    assert (root.parent / "copy").read_bytes() == files["pkg/contracts/tools.json"]


def test_the_users_files_at_generated_paths_are_all_refused_at_once(root):
    (root / "pkg/contracts").mkdir(parents=True)
    (root / "pkg/contracts/contracts.ts").write_text(f'export const note = "{MARKER}";')
    (root / "pkg/contracts/tools.json").write_text('{"tools": []}')
    (root / "pkg/contracts/greet_input.schema.json").mkdir()
    os.mkfifo(root / "pkg/contracts/greet_output.schema.json")
    assert {
        each.file.rpartition("/")[2]: each.message.rpartition(" is ")[2] for each in refusal(root, files_of("greet"))
    } == {
        "contracts.ts": "neither indexed nor marked.",
        "tools.json": "neither indexed nor marked.",
        "greet_input.schema.json": "not a regular file.",
        "greet_output.schema.json": "not a regular file.",
    }
    assert not (root / ".wirepact").exists()


def test_a_huge_file_is_refused_unread(root):
    publish(root, files_of("greet"))
    os.truncate(root / "pkg/contracts/tools.json", 2**27 + 1)
    with pytest.raises(WirepactError, match="134,217,729 bytes; the limit is 134,217,728"):
        publish(root, files_of("greet"))


def test_an_indexed_file_is_replaced_though_its_marker_is_gone(root):
    publish(root, files := files_of("greet"))
    (root / "pkg/contracts/contracts.ts").write_text("edited")
    assert publish(root, files).written == ["pkg/contracts/contracts.ts"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b"\xff{"),
        lambda path: path.write_text("[" * 50_000),
        lambda path: path.write_text('{"format": 1, "files": [{"path": 1}, null]}'),
        lambda path: path.write_text(json.dumps(json.loads(path.read_text()))),
    ],
)
def test_a_damaged_index_is_mended_and_nothing_is_removed_on_its_word(root, damage):
    publish(root, files_of("greet", "gone"))
    damage(root / INDEX_PATH)
    done = publish(root, files := files_of(tool("greet", kind="number")))
    assert (done.removed, reasons(done)) == ([], dict.fromkeys(GONE, "The index does not list it."))
    assert {each.rule for each in drift(root, files)} == {"leftover-file"}


def test_an_index_from_a_later_release_is_not_replaced(root):
    publish(root, files_of("greet"))
    edit(root / INDEX_PATH, '"format": 1', '"format": 2')
    [finding] = refusal(root, files_of("other"))
    assert "Upgrade wirepact" in finding.help
