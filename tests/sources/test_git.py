import json

import pytest

from support import write_files
from support.git import commit_all, git
from support.servers import names, refusal
from wirepact.sources import read_source


def catalog(name):
    return json.dumps({"tools": [{"name": name}]})


def project(folder, name, package="shop.contracts", home="src"):
    path = f"{home}/{package.replace('.', '/')}/tools.json"
    return write_files(folder, {"wirepact.toml": f'name = "shop"\ncontracts = "{package}"\n', path: catalog(name)})


@pytest.mark.parametrize("home", ["src", ".", "lib/python"])
def test_the_committed_catalog_is_read_and_not_the_working_one(tmp_path, home):
    commit_all(project(tmp_path, "old", home=home))
    project(tmp_path, "new", home=home)
    found = read_source("git:HEAD", root=tmp_path)
    assert (names(found), found.origin) == (["old"], "git:HEAD")


def test_from_a_subfolder_of_one_project_among_several(tmp_path, monkeypatch):
    project(tmp_path, "top")
    project(tmp_path / "services/other", "other")
    mine = project(tmp_path / "services/my [café]", "mine")
    commit_all(tmp_path)
    monkeypatch.chdir(mine / "src/shop")
    assert names(read_source("git:main")) == ["mine"]
    monkeypatch.setenv("GIT_DIR", str(tmp_path / ".git"))
    assert names(read_source("git:main")) == ["mine"]


def test_a_package_that_has_moved_since(tmp_path):
    commit_all(project(tmp_path, "old", package="store.types", home="."))
    git(tmp_path, "tag", "--annotate", "--message", "First", "v1")
    git(tmp_path, "rm", "-r", "store")
    commit_all(project(tmp_path, "new"))
    assert [names(read_source(ref, root=tmp_path)) for ref in ("git:v1", "git:HEAD")] == [["old"], ["new"]]


def test_a_project_that_has_moved_since(tmp_path):
    project(tmp_path / "before", "old")
    commit_all(tmp_path)
    git(tmp_path, "mv", "before", "after")
    commit_all(tmp_path)
    assert names(read_source("git:HEAD~1", root=tmp_path / "after")) == ["old"]


def test_an_adopted_project_whose_manifest_was_in_pyproject(tmp_path):
    manifest = '[tool.wirepact]\nsource = ["node", "server.js"]\nout = "./web/types/"\nretired-key = 1\n'
    commit_all(write_files(tmp_path, {"pyproject.toml": manifest, "web/types/tools.json": catalog("old")}))
    (tmp_path / "pyproject.toml").unlink()
    assert names(read_source("git:HEAD", root=project(tmp_path, "new"))) == ["old"]


def test_a_commit_without_a_catalog(tmp_path):
    commit_all(write_files(tmp_path, {"pyproject.toml": "[project]\nname = 'shop'"}))
    commit_all(write_files(tmp_path, {"wirepact.toml": 'contracts = "shop.contracts"'}))
    assert "had no manifest" in refusal("git:HEAD~1", root=tmp_path).message
    assert "src/shop/contracts/tools.json was not committed" in refusal("git:HEAD", root=tmp_path).message


@pytest.mark.parametrize("ref", ["nowhere", "HEAD~5", "HEAD:wirepact.toml", "^HEAD", "HEAD..HEAD"])
def test_an_unknown_ref(tmp_path, ref):
    commit_all(project(tmp_path, "old"))
    assert refusal(f"git:{ref}", root=tmp_path).message == f"git knows no commit `{ref}`."


@pytest.mark.parametrize("ref", ["", "--output=written", "--all"])
def test_a_ref_is_never_an_option(tmp_path, ref):
    commit_all(project(tmp_path, "old"))
    assert "not the name of a commit" in refusal(f"git:{ref}", root=tmp_path).message
    assert not (tmp_path / "written").exists()


def test_a_shallow_clone_and_a_branch_that_only_the_remote_has(tmp_path):
    origin = project(tmp_path / "origin", "old")
    commit_all(origin)
    commit_all(origin)
    git(origin, "branch", "stable")
    git(tmp_path, "clone", "--depth", "1", "--no-single-branch", origin.as_uri(), "clone")
    finding = refusal("git:HEAD~1", root=tmp_path / "clone")
    assert "shallow clone" in finding.message
    assert "fetch-depth: 0" in finding.help
    assert "git:origin/stable" in refusal("git:stable", root=tmp_path / "clone").help


def test_without_a_repository_a_commit_or_git(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    assert "must be in a git repository" in refusal("git:HEAD", root=project(tmp_path, "old")).help
    git(tmp_path, "init")
    assert "no commit yet" in refusal("git:HEAD", root=tmp_path).message
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "Cannot run git" in refusal("git:HEAD", root=tmp_path).message
