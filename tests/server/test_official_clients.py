"""The official TypeScript clients and conformance suite. The Python client is in test_output.py."""

import json
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from support import NODE_BIN
from support.outputs import SUCCESSES, assert_success
from support.serving import generated_project, over_http

HERE = Path(__file__).parent
SCENARIOS = ["tools-list"] + [
    f"tools-call-{name}"
    for name in (
        *("simple-text", "image", "audio", "embedded-resource", "mixed-content"),
        *("error", "with-progress", "with-logging", "sampling", "elicitation"),
    )
]


def node(*arguments, cwd=HERE):
    done = subprocess.run(["node", *map(str, arguments)], cwd=cwd, capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


@pytest.mark.parametrize("transport", ["stdio", "http"])
@pytest.mark.parametrize("version", ["1.x", "current"])
def test_typescript_clients_list_and_call_every_kind_of_output(server, depot, version, transport):
    calls = [(tool, {"case": case}) for tool, case, *_ in SUCCESSES] + [("parcel", {"case": "error_value"})]
    with over_http(server.streamable_http_app()) as address:
        command = [sys.executable, "-m", "wirepact", "serve", "--dir", str(depot)]
        job = {"version": version, "calls": calls} | ({"url": address} if transport == "http" else {"command": command})
        got = json.loads(node("clients.mjs", json.dumps(job)))
    assert len(got["names"]) == 14
    *results, failure = got["results"]
    for success, result in zip(SUCCESSES, results, strict=True):
        assert_success(success, result, legacy=version == "1.x")
    assert failure["isError"]


async def accept_log_level(request, call_next):
    """The SDK leaves the deprecated `logging/setLevel` to the application, and one scenario begins with it."""
    return {} if request.method == "logging/setLevel" else await call_next(request)


@pytest.fixture(scope="module")
def conforming(tmp_path_factory):
    with generated_project("conforming", tmp_path_factory.mktemp("conformance")):
        yield import_module("conforming.server").make_server


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_conformance(conforming, scenario, tmp_path):
    server = conforming(middleware=[accept_log_level] if scenario.endswith("logging") else [])
    suite = ["--import", (HERE / "node20.mjs").as_uri(), NODE_BIN / "conformance"]
    with over_http(server.streamable_http_app()) as address:
        report = node(*suite, "server", "--url", address, "--scenario", scenario, cwd=tmp_path)
    assert "Passed: 1/1" in report
