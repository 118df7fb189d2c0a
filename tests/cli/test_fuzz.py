"""Junk at any position of what wirepact parses gives findings or an error, and `generate` mends what it accepts."""

import copy
import json
import os
import random
from contextlib import suppress

import pytest

from support import ROOT
from support.rules import invoke
from wirepact.errors import WirepactError
from wirepact.fixtures import load_fixtures
from wirepact.manifest import parse_manifest
from wirepact.printers import FORMATS
from wirepact.rules.hosts import HOSTS

SHOP = ROOT / "examples" / "shop"
CATALOG = json.loads((SHOP / "src/shop/contracts/tools.json").read_bytes())
SEED = int(os.environ.get("WIREPACT_SEED", "1"))

VALUES = [None, True, False, 0, -1.5, 1e308, 10**400, "", " ", "\ud800", "\0", "\x1b[2J", "*/", "#", "#/$defs/a", "("]
VALUES += ["object", "../a", [], [[]], [None], ["a", "a"], [{}], {}, {"": {}}, {"type": []}, {"$ref": "#"}]
KEYS = ["type", "properties", "required", "items", "prefixItems", "patternProperties", "enum", "const", "default"]
KEYS += ["title", "$ref", "$id", "$schema", "$defs", "allOf", "oneOf", "not", "minimum", "pattern", "_meta", "name"]
BYTES = [b'"', b"'", b'"""', b"[", b"]", b"[[", b"{", b"}", b"=", b".", b",", b"#", b"\n", b"\r", b"\\", b"\0", b"\xff"]
BYTES += [b"", b"1e999", b"nan", b"1979-05-27", b'"a.b" = 1\n', b'[ "a]" . b ]\n', b"\n<<<<<<< HEAD\n"]


@pytest.fixture
def chance(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WIREPACT_TRACEBACK", "1")
    return random.Random(SEED)


def holders(value):
    if isinstance(value, dict | list):
        yield value
        for item in value.values() if isinstance(value, dict) else value:
            yield from holders(item)


def with_junk_value(chance, content):
    document = json.loads(content)
    holder = chance.choice([each for each in holders(document) if each])
    places = range(len(holder)) if isinstance(holder, list) else chance.choice([list(holder), KEYS])
    holder[chance.choice(places)] = copy.deepcopy(chance.choice(VALUES))
    return json.dumps(document).encode()


def with_junk_bytes(chance, content):
    at = chance.randrange(len(content))
    return content[:at] + chance.choice(BYTES) + content[at + chance.choice([0, 1, 20]) :]


def run(*arguments):
    done = invoke(*arguments)
    assert all(line.isprintable() for line in done.output.split("\n"))
    return done


def test_manifests(chance, tmp_path):
    manifest = (SHOP / "wirepact.toml").read_bytes()
    in_pyproject = b"[tool.wirepact]\n" + manifest.replace(b"[[", b"[[tool.wirepact.")
    for name, content in [("wirepact.toml", manifest), ("pyproject.toml", in_pyproject)] * 200:
        junk = with_junk_bytes(chance, content)
        with suppress(WirepactError):
            parsed = parse_manifest(junk, tmp_path / name)
            for position in range(len(parsed.tools)):
                assert b"name" in junk.split(b"\n")[parsed.line_of("tools", position, "name") - 1]


def test_tool_lists(chance, tmp_path):
    hosts = [f"--host={host}" for host in HOSTS]
    (tmp_path / "wirepact.toml").write_text('source = "new.json"\nout = "out"')
    for _ in range(80):
        sound = json.dumps(CATALOG | {"tools": [chance.choice(CATALOG["tools"])]}).encode()
        (tmp_path / "old.json").write_bytes(sound)
        (tmp_path / "new.json").write_bytes(with_junk_value(chance, sound))
        run("check", "new.json", *hosts, "--format", chance.choice(FORMATS))
        run("diff", *chance.sample(["old.json", "new.json"], 2), "--format", chance.choice(FORMATS))
        if run("generate").exit_code == 0:
            assert "stale-" not in run("validate").stdout


def test_generated_files(chance, tmp_path):
    (tmp_path / "source.json").write_text(json.dumps(CATALOG))
    assert run("init", "source.json").exit_code == 0
    files = {path: path.read_bytes() for path in sorted([*tmp_path.glob("contracts/*"), *tmp_path.glob(".wirepact/*")])}
    for _ in range(80):
        path = chance.choice(list(files))
        spoil = with_junk_bytes if path.suffix == ".ts" else chance.choice([with_junk_bytes, with_junk_value])
        path.write_bytes(junk := spoil(chance, files[path]))
        assert (run("validate").exit_code == 0) == (junk.replace(b"\r\n", b"\n") == files[path])
        path.write_bytes(files[path])


def test_fixtures(chance, tmp_path):
    sound = b'{"arguments": {"text": "tea"}, "result": [{"sku": "a"}], "run": true, "exact": true}'
    (tmp_path / "fixtures" / "search").mkdir(parents=True)
    for number in range(200):
        spoil = chance.choice([with_junk_bytes, with_junk_value])
        (tmp_path / "fixtures" / "search" / f"{number}.json").write_bytes(spoil(chance, sound))
    fixtures, findings = load_fixtures(tmp_path)
    assert len(fixtures) + len({finding.file for finding in findings}) == 200
