"""What a user sees when their code cannot be imported or described."""

import pytest

from support import wirepact, write_files

MANIFEST = 'contracts = "shop"\n[[tools]]\nname = "t"\ninput = "M"'
MODEL = "from pydantic import BaseModel\nclass Odd: ...\nclass M(BaseModel):\n"


@pytest.mark.parametrize(
    ("source", "place", "words"),
    [
        ("x = 1\ndef (", "__init__.py:2", "SyntaxError"),
        ("print('hello')\nraise KeyError('k')", "__init__.py:2", "KeyError"),
        ("import sys\nsys.exit(0)", "__init__.py:2", "SystemExit"),
        ("import not_installed", "__init__.py:1", "another environment"),
        (MODEL + "    x: Odd", "__init__.py:3", "WireAs"),
        (MODEL + "    x: 'Nowhere'", "__init__.py:3", "Nowhere"),
        (MODEL + "    x: complex", "__init__.py:4", "M.x"),
        (None, "wirepact.toml:1", "no module `shop`"),
    ],
)
def test_the_users_line_the_cause_and_no_change(tmp_path, source, place, words):
    files = {"wirepact.toml": MANIFEST, ".venv/pyvenv.cfg": ""} | ({"shop/__init__.py": source} if source else {})
    done = wirepact("generate", cwd=write_files(tmp_path, files))
    assert (done.returncode, done.stdout) == (2, "")
    assert place in done.stderr
    assert words in " ".join(done.stderr.split())
    assert "Traceback" not in done.stderr
    assert not list(tmp_path.rglob("*.json"))
