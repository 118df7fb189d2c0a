import json

import pytest

from support import write_files
from support.fake_server import tool
from support.servers import fake, fake_http, json_reply, names
from wirepact.errors import WirepactError
from wirepact.manifest import load_manifest
from wirepact.sources import connect_adopted, read_adopted


def adopted(root, source, more=""):
    write_files(root, {"wirepact.toml": f'name = "shop"\nsource = {json.dumps(source)}\nout = "out"\n{more}'})
    return load_manifest(root)


def test_neither_the_order_of_tools_nor_the_version_shows(tmp_path):
    waivers = '[check]\nignore = ["no-properties:a"]'
    forwards = read_adopted(adopted(tmp_path, fake(), waivers))
    backwards = read_adopted(adopted(tmp_path, fake("reversed"), waivers))
    assert forwards.document() == backwards.document()
    assert forwards.extras == {"name": "shop", "ignore": ["no-properties:a"]}


def test_a_file_is_found_from_the_root(tmp_path):
    write_files(tmp_path, {"api/list.json": json.dumps([tool("a")])})
    assert names(read_adopted(adopted(tmp_path, "api/list.json"))) == ["a"]


def test_a_command_runs_from_the_root_with_its_variables_filled_in(tmp_path, monkeypatch):
    monkeypatch.setenv("COLOUR", "${blue}")
    manifest = adopted(tmp_path, fake("echo", "${COLOUR}", "$${KEPT}", "$HOME"), '[env]\nSHOP_TOKEN = "a-${COLOUR}"')
    [echoed] = read_adopted(manifest).tools
    assert (echoed["name"], echoed["description"]) == (tmp_path.name, "a-${blue} ['${blue}', '${KEPT}', '$HOME']")


def test_an_address_and_its_headers_take_variables(tmp_path, monkeypatch):
    monkeypatch.setenv("A", "hunter\n")
    monkeypatch.setenv("B", "sesame")
    with fake_http(lambda _, message: json_reply(message)) as (address, requests):
        catalog = read_adopted(adopted(tmp_path, address + "/${B}", '[headers]\nAuthorization = "Bearer ${A}"'))
    assert catalog.origin == address + "/${B}"
    assert {(each.path, each.headers["Authorization"]) for each in requests} == {("/sesame", "Bearer hunter")}


def test_every_unset_variable_is_named_with_its_line(tmp_path, monkeypatch):
    monkeypatch.setenv("EMPTY", "")
    with pytest.raises(WirepactError) as caught:
        read_adopted(adopted(tmp_path, fake("${UNSET_1}"), '[env]\nA = "${EMPTY}"\nB = "${UNSET_2}"'))
    assert [(finding.line, finding.message.partition(",")[0]) for finding in caught.value.findings] == [
        (2, "`source` needs the environment variable UNSET_1"),
        (5, "`env.A` needs the environment variable EMPTY"),
        (6, "`env.B` needs the environment variable UNSET_2"),
    ]


def test_the_manifest_sets_the_timeout(tmp_path):
    with pytest.raises(WirepactError, match=r"within 0\.2 s"):
        read_adopted(adopted(tmp_path, fake("hang-on-list"), "timeout = 0.2"))


@pytest.mark.parametrize("source", ["-", "git:HEAD"])
def test_a_source_that_is_not_the_server_as_it_is_now(tmp_path, source):
    with pytest.raises(WirepactError, match=r"wirepact.toml:2: .* cannot be a project's source"):
        read_adopted(adopted(tmp_path, source))


@pytest.mark.anyio
async def test_connect_adopted(tmp_path):
    async with connect_adopted(adopted(tmp_path, fake("echo"))) as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == [tmp_path.name]
