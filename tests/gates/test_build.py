"""What `wirepact build` lets into dist/."""

import base64
import csv
import hashlib
import shutil
from zipfile import ZipFile

import pytest

from support import wirepact, write_files
from support.projects import edit, gate, new_project
from wirepact.gates.wheel import put_files, read_members

WHEEL = "dist/greeter-0.1.0-py3-none-any.whl"


@pytest.fixture(scope="module")
def pristine(tmp_path_factory):
    return new_project(tmp_path_factory.mktemp("build") / "greeter")


@pytest.fixture
def project(pristine, tmp_path):
    return shutil.copytree(pristine, tmp_path / "greeter")


def assert_recorded(members):
    [record] = [name for name in members if name.endswith(".dist-info/RECORD")]
    recorded = {name: digest for name, digest, _ in csv.reader(members[record].decode().splitlines())}
    digests = {name: base64.urlsafe_b64encode(hashlib.sha256(data).digest()) for name, data in members.items()}
    assert recorded == {name: f"sha256={d.decode().rstrip('=')}" for name, d in digests.items()} | {record: ""}


def test_a_fresh_catalog_ships_with_a_backend_that_leaves_data_out(project):
    edit(project / "pyproject.toml", "hatchling>=1.27", "setuptools>=77")
    edit(project / "pyproject.toml", "hatchling.build", "setuptools.build_meta")
    edit(project / "wirepact.toml", "Greet a person by name.", "Say hello.")
    done = wirepact("build", cwd=project)
    assert done.returncode == 0, done.stderr
    assert f"Built {WHEEL}" in done.stdout
    assert "note [local-dependency] The wheel depends on wirepact" in done.stdout
    members = read_members(project / WHEEL)
    assert b"Say hello." in members["greeter/contracts/tools.json"]
    assert_recorded(members)


def test_stale_data_in_a_wheel_is_replaced_or_dropped(tmp_path):
    with ZipFile(wheel := tmp_path / "a.whl", "w") as archive:
        for name in ("c/tools.json", "c/gone.app.html", "c/kept.py", "a-1.dist-info/RECORD"):
            archive.writestr(name, "old")
    put_files(wheel, "c", {"tools.json": b"new", "a,b.app.html": b"page"})
    members = read_members(wheel)
    assert list(members.items())[:-1] == [("c/tools.json", b"new"), ("c/kept.py", b"old"), ("c/a,b.app.html", b"page")]
    assert_recorded(members)


@pytest.mark.parametrize(
    ("file", "old", "new", "code", "rule", "words"),
    [
        ("wirepact.toml", "Greet a person by name.", " ", 1, "blank-description", ""),
        ("src/greeter/contracts/__init__.py", "(BaseModel)", "(Nothing)", 2, "import-failed", "Nothing"),
        ("pyproject.toml", "[project.scripts]", "[tool.unused]", 1, "no-console-script", "greeter.server:server.run"),
        ("pyproject.toml", "packages = ", 'exclude = ["contracts"]\npackages = ', 1, "wheel-content", "__init__.py"),
        ("pyproject.toml", '"README.md"', '"GONE.md"', 2, "wheel-failed", "GONE.md"),
    ],
)
def test_a_failure_leaves_no_wheel_of_this_version(project, file, old, new, code, rule, words):
    write_files(project, {WHEEL: "older source", WHEEL.replace("0.1.0", "0.0.9"): "a release"})
    edit(project / file, old, new)
    exit_code, findings = gate(project, "build")
    assert exit_code == code
    assert any(found["rule"] == rule and words in found["message"] + found["help"] for found in findings), findings
    assert [path.name for path in (project / "dist").iterdir()] == ["greeter-0.0.9-py3-none-any.whl"]
