"""The examples on the pages about sources and adopting."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from support import ROOT, write_files
from support.servers import fake_http, json_reply
from wirepact.cli import main
from wirepact.manifest import parse_manifest

PAGES = "".join((ROOT / "docs" / page).read_text("utf-8") for page in ("sources.md", "adopting.md"))


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES, re.DOTALL | re.MULTILINE)


def test_the_commands_succeed_on_the_files_shown(tmp_path):
    write_files(tmp_path, dict(blocks(r'\w+ title="(.+?)"')))
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["sh", "-ec", "".join(blocks("sh"))], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert (tmp_path / "contracts/price_output.schema.json").is_file()


def test_the_sessions_hold_against_a_local_server(tmp_path, monkeypatch):
    (tmp_path / "shop").mkdir()
    monkeypatch.chdir(tmp_path / "shop")
    with fake_http(lambda _, message: json_reply(message)) as (address, _):
        sessions = "".join(blocks("console")).replace("https://shop.example", address)
        for line in re.findall(r"^\$ wirepact (.*)", sessions, re.MULTILINE):
            result = CliRunner().invoke(main, shlex.split(line), env={"SHOP_TOKEN": "hunter"})
            assert result.exit_code == 0, result.output
    assert Path("wirepact.toml").read_text() == sessions.partition("$ cat wirepact.toml\n")[2]


def test_the_manifest_is_valid(tmp_path):
    manifest = parse_manifest("".join(blocks("toml")).encode(), tmp_path / "wirepact.toml")
    assert (manifest.timeout, manifest.ignore) == (90, ["no-properties:ping"])
