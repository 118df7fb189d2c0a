import pytest

from wirepact.artifacts import folders


@pytest.fixture
def root(tmp_path, monkeypatch):
    """An empty project folder, which is also the current one."""
    path = tmp_path / "my projé"
    path.mkdir()
    monkeypatch.chdir(path)
    return path


@pytest.fixture(params=["handles", "paths"])
def either_system(request, monkeypatch, tmp_path_factory):
    """Run a test with directory handles, and again as on a system that has none."""
    monkeypatch.setattr(folders, "HAS_HANDLES", request.param == "handles")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path_factory.getbasetemp()))
