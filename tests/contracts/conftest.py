import sys

import pytest

from support.contracts import Builder


@pytest.fixture
def build(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    return Builder(tmp_path)
