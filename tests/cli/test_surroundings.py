"""The command where things around it go wrong. Exit 1 always means violations."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from support import wirepact, write_files
from support.rules import invoke, tool
from support.servers import fake_http, json_reply

COMMAND = str(Path(sys.executable).with_name("wirepact"))
MANIFEST = 'contracts = "{}"\n[[tools]]\nname = "greet"\ndescription = "Greet."\ninput = "Name"\n'
TYPES = 'from pydantic import BaseModel\nclass Name(BaseModel):\n    name: str\n    """Who."""\n'
AS_AT_HOME = {"PYTHONUNBUFFERED": "", "PYTHONDONTWRITEBYTECODE": "", "WIREPACT_TRACEBACK": ""}


def project(root, package="shapes", types=TYPES):
    return write_files(root, {"wirepact.toml": MANIFEST.format(package), f"{package}/__init__.py": types})


def shell(script, cwd):
    return subprocess.run(
        ["sh", "-c", script, COMMAND], cwd=cwd, env=os.environ | AS_AT_HOME, capture_output=True, text=True
    )


@pytest.mark.parametrize(("content", "exit_code"), [([tool()], 0), ([tool("")], 1), ("junk", 2)])
def test_a_closed_pipe_leaves_the_exit_code_alone(content, exit_code):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as closed:
        streams = {"input": json.dumps(content).encode(), "stdout": closed, "stderr": closed}
        done = subprocess.run([COMMAND, "check", "-", "--format", "json"], env=os.environ | AS_AT_HOME, **streams)
    assert done.returncode == exit_code


@pytest.mark.parametrize(
    ("script", "exit_code", "words"),
    [
        ('"$0" check tools.json >&-', 0, ""),
        ('"$0" check absent.json 2>&-', 2, ""),
        ('"$0" check tools.json --format json > /dev/full', 2, "No space left on device"),
        ('mkdir gone; cd gone; rmdir ../gone; "$0" validate', 2, "The current folder has been deleted"),
        (f'"$0" check --static {"x" * 300}', 2, "File name too long"),
    ],
    ids=range(5),
)
def test_trouble_from_the_system(tmp_path, script, exit_code, words):
    done = shell(script, write_files(tmp_path, {"tools.json": json.dumps([tool()])}))
    assert (done.returncode, words in done.stderr, "Traceback" in done.stderr) == (exit_code, True, False)


def test_an_unforeseen_failure_could_not_run(monkeypatch):
    def fail(*_, **__):
        raise KeyError("s3cret")

    monkeypatch.setattr("wirepact.gates.check.check_sources", fail)
    monkeypatch.setenv("WIREPACT_TRACEBACK", "")
    done = invoke("check", "-", "--format", "json")
    assert (done.exit_code, json.loads(done.stdout)["findings"][0]["rule"]) == (2, "internal-error")
    assert "s3cret" not in done.output
    monkeypatch.setenv("WIREPACT_TRACEBACK", "1")
    with pytest.raises(KeyError):
        invoke("check", "-")


def test_an_interruption_is_no_verdict(tmp_path):
    project(tmp_path, types="import time\nprint('ready', flush=True)\ntime.sleep(60)")
    # A shell starts a job in the background with the signal ignored.
    heed = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen([COMMAND, "validate"], cwd=tmp_path, stderr=subprocess.PIPE, preexec_fn=heed) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read().strip(), process.wait()) == (b"Interrupted.", 130)


def test_json_is_exact_in_an_ascii_terminal_and_through_a_link(tmp_path):
    root = project(tmp_path / "mon café", types=TYPES.replace("name:", "prénom:").replace('"""Who."""', ""))
    (tmp_path / "link").symlink_to(root)
    env = {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    assert wirepact("generate", cwd=tmp_path / "link", env=env).returncode == 0
    done = wirepact("validate", "--dir", "link", "--format", "json", cwd=tmp_path, env=env)
    finding = json.loads(done.stdout)["findings"][0]
    assert (done.returncode, finding["file"], finding["path"][2]) == (0, "mon café/shapes/__init__.py", "prénom")


def test_a_second_save_within_a_second_is_seen(tmp_path):
    source = project(tmp_path) / "shapes" / "__init__.py"
    # Both saves get one time, which the first run cannot have passed.
    moment = source.stat().st_mtime + 600
    for verb, kind, exit_code in (("generate", "str", 0), ("validate", "int", 1)):
        source.write_text(TYPES.replace("str", kind))
        os.utime(source, (moment, moment))
        assert wirepact(verb, cwd=tmp_path, env=AS_AT_HOME).returncode == exit_code


@pytest.mark.parametrize(
    ("package", "file", "content", "words"),
    [
        ("shapes", "shapes.py", TYPES.encode(), "Move shapes.py to shapes/__init__.py"),
        ("types", "types/__init__.py", TYPES.encode(), "standard library"),
        ("shapes", "shapes/__init__.py", TYPES.encode("utf-16"), "Save it as UTF-8"),
        ("shapes", "shapes/__init__.py", b"raise GeneratorExit", "shapes/__init__.py:1"),
    ],
    ids=["one module", "a taken name", "UTF-16", "no Exception"],
)
def test_contracts_that_cannot_be_read_as_they_are(tmp_path, package, file, content, words):
    write_files(tmp_path, {"wirepact.toml": MANIFEST.format(package), file: ""})
    (tmp_path / file).write_bytes(content)
    done = wirepact("generate", cwd=tmp_path)
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr
    assert not list(tmp_path.rglob("tools.json"))


def test_a_project_in_a_monorepo(tmp_path, monkeypatch):
    def listing(**more):
        schema = {"type": "object", "properties": {"id": {"type": "string"}, **more}}
        return {"my api/list.json": json.dumps([tool(name, outputSchema=schema) for name in "abc"])}

    monkeypatch.chdir(write_files(tmp_path, {".git/HEAD": "", **listing()}) / "my api")
    assert "wirepact validate --dir 'my api'\n" in invoke("init", "list.json").stdout
    write_files(tmp_path, listing(owner={"type": "string"}))
    assert invoke("validate").stdout.splitlines()[:3] == [
        "The source has changed: 6 generated files out of date (10 violations)",
        "  violation [stale-file] The file lacks `owner`, which the source has.",
        "    at a, b, c: outputSchema.properties.owner",
    ]
    assert "::error file=my api/contracts/tools.json," in invoke("validate", "--format", "github").stdout
    assert '"uri": "my%20api/contracts/tools.json"' in invoke("validate", "--format", "sarif").stdout


def test_a_pipe_among_python_files_is_passed_over(tmp_path):
    os.mkfifo(tmp_path / "pipe.py")
    assert "no call" in wirepact("check", "--static", tmp_path, timeout=30).stdout


def test_a_header_reaches_only_the_origin_that_it_is_for():
    def answer(_, message):
        return json_reply(message)

    with fake_http(answer) as (old, old_requests), fake_http(answer) as (new, new_requests):
        for verb in ("check", "diff"):
            done = invoke(verb, old, new, "--header", "X-Key: shared")
            assert (done.exit_code, "different origins" in done.stderr) == (2, True)
        assert old_requests == new_requests == []
        assert invoke("diff", old, new, "--old-header", "X-Key: one", "--new-header", "X-Key: two").exit_code == 0
        keys = [{request.headers["X-Key"] for request in requests} for requests in (old_requests, new_requests)]
        assert keys == [{"one"}, {"two"}]
        assert invoke("diff", old, f"{old}?v=2", "--header", "X-Key: shared").exit_code == 0
