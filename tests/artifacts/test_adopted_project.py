"""`generate` and `validate` on an adopted server, whose tools may be anything."""

import json
import re
import select
import socket

import pytest
from click.testing import CliRunner

from support import ROOT, tsc
from support import large_schemas as large
from support.artifacts import edit, tool, tree
from wirepact.artifacts import INDEX_PATH
from wirepact.artifacts.index import parse_index
from wirepact.catalog import MARKER
from wirepact.cli import main
from wirepact.schema import bounds
from wirepact.schema.validator import DRAFT_07, DRAFT_2020_12, validator_for

PAGE = (ROOT / "docs/generated-files.md").read_text(encoding="utf-8")


def adopt(root, *tools, out="out", more=""):
    (root / "wirepact.toml").write_text(f'source = "server.json"\nout = "{out}"\n{more}')
    (root / "server.json").write_text(json.dumps({"tools": tools}))


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def findings(*arguments):
    return json.loads(run("validate", "--format", "json", *arguments).stdout)["findings"]


def refusal(root):
    before = tree(root.parent)
    done = run("generate")
    assert (done.exit_code, tree(root.parent)) == (2, before)
    return done.stderr


def test_validate_fails_until_generate_has_run(root):
    adopt(root, tool("greet"))
    assert run("validate").exit_code == 1
    assert tree(root).keys() == {"wirepact.toml", "server.json"}
    assert run("generate").stdout.splitlines()[-2:] == [
        f"wrote {INDEX_PATH}",
        "5 files written, 0 removed, 0 unchanged.",
    ]
    assert run("validate", "--strict").exit_code == 0
    assert run("generate").stdout == "0 files written, 0 removed, 5 unchanged.\n"


def test_generate_says_what_it_removed_and_kept(root):
    adopt(root, tool("greet"), tool("refund"), out="src/shop/contracts")
    run("generate")
    edit(root / "src/shop/contracts/refund_input.schema.json", "A field", "Mine")
    adopt(root, tool("greet"), out="src/shop/contracts")
    said = run("generate").stdout.splitlines()
    assert "removed src/shop/contracts/refund_output.schema.json" in said
    assert re.search("^kept .*", PAGE, re.MULTILINE)[0] in said
    assert (run("validate").exit_code, run("validate", "--strict").exit_code) == (0, 1)


def test_a_schema_file_is_the_schema_with_its_dialect_and_the_marker(root):
    own = {"type": "object", "$comment": "Theirs.", "$schema": DRAFT_07}
    adopt(root, tool("greet") | {"outputSchema": own})
    run("generate")
    given, sent = (json.loads((root / f"out/greet_{side}.schema.json").read_bytes()) for side in ("input", "output"))
    assert given == {"$schema": DRAFT_2020_12, "$comment": MARKER, **tool("greet")["inputSchema"]}
    assert sent == own | {"$comment": f"{MARKER}\nTheirs."}
    assert all(MARKER.encode() in content for path, content in tree(root).items() if "/" in path)


def test_the_page_shows_true_file_names_and_a_true_index(root):
    names = dict(re.findall(r"^\| `(\S+)` \| `(\S+_input\.schema\.json)` \|$", PAGE, re.MULTILINE))
    adopt(root, *map(tool, names))
    run("generate")
    assert {path.name for path in root.glob("out/*_input*")} == set(names.values()) != set()
    assert parse_index(re.search("```json\n(.*?)```", PAGE, re.DOTALL)[1].encode(), "the page")


def test_any_other_name_gets_files_of_its_own_and_loses_them_when_it_goes(root):
    names = ["a/b", "a%2Fb", "a_b", "a\\b", "a:b", "a..b", ".a", " ", "é", "e\u0301", "a\0\n", "x" * 200]
    adopt(root, *map(tool, names))
    assert run("generate").exit_code == 0
    assert len(list(root.glob("out/*_input.schema.json"))) == len(names)
    adopt(root, tool("greet"))
    run("generate")
    assert len(list(root.glob("out/*"))) == 4


@pytest.mark.parametrize(
    ("junk", "cause"),
    [
        (None, "named for it: null"),
        ({"inputSchema": {}}, 'named for it: {"inputSchema": {}}'),
        ({"name": "bare"}, "`inputSchema` is missing"),
        (tool("odd") | {"outputSchema": []}, "`outputSchema` is not an object"),
        (tool("greet"), "Two tools have this name"),
        (tool("GREET"), "where file names ignore case"),
        (tool("x" * 201), "201 characters; the limit is 200"),
        *[(tool(name), "out of the folder") for name in ("../a", "a/../../b", "..\\a", "/a", "C:\\a")],
    ],
)
def test_a_tool_that_cannot_have_files_is_refused_before_any_write(root, junk, cause):
    adopt(root, tool("greet"), junk)
    assert cause in refusal(root)


def test_every_unusable_tool_is_reported_at_once(root):
    adopt(root, {"name": "a"}, tool("../b"), tool("c") | {"inputSchema": large.doubling(40)})
    assert refusal(root).count("error: wirepact.toml:1: ") == 3


@pytest.mark.parametrize("out", ["../out", "a/../../out", "{root}-2"])
def test_a_folder_outside_the_project_is_refused(root, out):
    adopt(root, tool("greet"), out=out.format(root=root))
    assert re.search(r"wirepact\.toml:2: .* outside the project", refusal(root))


def test_a_folder_that_is_a_link_is_refused(root):
    adopt(root, tool("greet"))
    (root / "out").symlink_to(root.parent)
    assert "out: It is a link" in refusal(root)
    assert run("validate").exit_code == 2


def test_generate_leaves_the_rules_to_validate_which_honours_waivers(root):
    adopt(root, tool("greet") | {"description": ""})
    assert run("generate").exit_code == 0
    assert [(each["rule"], each["file"], each["line"]) for each in findings()] == [
        ("blank-description", "wirepact.toml", 1)
    ]
    adopt(root, tool("greet") | {"description": ""}, more='[check]\nignore = ["blank-description:greet"]')
    run("generate")
    assert findings() == []


@pytest.mark.parametrize("key", ["ignore", "hosts"])
def test_a_mistake_under_check_is_given_its_line(root, key):
    adopt(root, tool("greet"), more=f'[check]\n{key} = ["no-such-thing"]')
    done = run("validate")
    assert done.exit_code == 2
    assert "wirepact.toml:4" in done.stderr


def test_checking_no_tools_fails(root):
    adopt(root)
    assert (run("generate").exit_code, run("validate").exit_code) == (0, 1)
    assert [each["rule"] for each in findings()] == ["no-tools"]


def test_a_server_named_in_a_reference_sees_no_request(root):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/schema.json"
        for keyword in ("$ref", "$dynamicRef"):
            adopt(root, tool("greet") | {"outputSchema": {keyword: address}})
            assert "is external" in refusal(root)
            with pytest.raises(ValueError, match=r"schema\.json"):
                validator_for({"$ref": address})

        adopt(root, tool("greet") | {"outputSchema": {"$schema": address, "$id": address, "type": "object"}})
        assert run("generate").exit_code == 0
        for name in ("greet_input.schema.json", "tools.json"):
            edit(root / "out" / name, '"type": "string"', f'"$ref": "{address}"')
            assert f"out/{name}" in [each["file"] for each in findings() if each["rule"] == "broken-reference"]
        assert select.select([listener], [], [], 0)[0] == []


@pytest.mark.parametrize(
    ("build", "limit"),
    [
        (large.of_size, bounds.MAX_BYTES),
        (large.of_depth, bounds.MAX_DEPTH),
        (large.of_chain, bounds.MAX_DEPTH),
        (large.of_nodes, bounds.MAX_NODES),
        (large.of_work, bounds.MAX_REFERENCE_WORK),
    ],
)
def test_at_each_limit_everything_works(root, build, limit):
    big = {"name": "big", "description": "A tool.", "inputSchema": tool("big")["inputSchema"]}
    adopt(root, big | {"outputSchema": build(limit + 1)})
    assert f"limit is {limit:,}" in refusal(root)
    adopt(root, big | {"outputSchema": build(limit)})
    assert (run("generate").exit_code, run("validate").exit_code) == (0, 0)
    assert tsc(root, "out/contracts.ts") == []
    assert not validator_for(build(limit)).is_valid(0)
