"""Reading and saving fixtures, and holding them to the schemas."""

import json

import pytest

from support import write_files
from support.flawed_server import TOOLS
from wirepact.catalog import Catalog
from wirepact.errors import WirepactError
from wirepact.findings import Example
from wirepact.fixtures import load_fixtures, save_fixture
from wirepact.gates.saved_calls import checked_fixtures


@pytest.mark.parametrize("name", ["basic", "../up", "a/b\\c", ".", "50%25 off?", "été", "x\ny", "v1.2"])
def test_any_name_is_saved_inside_the_folder_and_read_back(tmp_path, name):
    saved = save_fixture(tmp_path, name, name, {"n": 1}, Example(None), run=True)
    assert saved.path.resolve().parent.parent == tmp_path / "fixtures"
    assert load_fixtures(tmp_path) == ([saved], [])


def test_an_absent_result_is_not_null(tmp_path):
    assert json.loads(save_fixture(tmp_path, "t", "a", {}).path.read_bytes()) == {"arguments": {}, "run": False}
    assert load_fixtures(tmp_path)[0][0].result is None


def test_saving_overwrites_only_when_asked(tmp_path):
    save_fixture(tmp_path, "t", "a", {"n": 1})
    with pytest.raises(WirepactError, match="Choose another name"):
        save_fixture(tmp_path, "t", "a", {"n": 2})
    assert load_fixtures(tmp_path)[0][0].arguments == {"n": 1}
    save_fixture(tmp_path, "t", "a", {"n": 2}, overwrite=True)
    assert load_fixtures(tmp_path)[0][0].arguments == {"n": 2}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_reads_the_same(tmp_path, encoding):
    path = save_fixture(tmp_path, "t", "a", {}).path
    path.write_bytes('{\r\n"arguments": {"é": 1}\r\n}\r\n'.encode(encoding))
    assert load_fixtures(tmp_path)[0][0].arguments == {"é": 1}


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("double/a.json", '{"arguments": {"n": 1},}', "a.json:1"),
        ("double/a.json", "[]", "is a JSON object"),
        ("double/a.json", '{"argumnets": {}}', "Did you mean `arguments`?"),
        ("double/a.json", '{"arguments": {"n": 1}, "run": "false"}', "`run` must be true or false"),
        ("double/a.json", '{"arguments": {"n": 1}, "run": true, "exact": true}', "nothing to compare"),
        ("a.json", "{}", "Move it to fixtures/TOOL/NAME.json"),
        ("duoble/a.json", "{}", "Did you mean fixtures/double/?"),
        ("double/a.json", '{"arguments": {"n": "one"}, "run": true}', "`arguments.n`"),
        ("double/a.json", '{"arguments": {"n": 1}, "result": {"n": []}}', "`result.n`"),
        ("double/a.json", '{"arguments": {"n": 1}, "result": null}', "`result`"),
    ],
)
def test_a_bad_fixture_is_reported_and_not_run(tmp_path, name, text, words):
    write_files(tmp_path, {f"fixtures/{name}": text, "fixtures/wipe/good.json": '{"arguments": {"n": 1}}'})
    sound, [finding] = checked_fixtures(tmp_path, Catalog(TOOLS))
    assert [fixture.name for fixture in sound] == ["good"]
    assert words in str(finding)
