import signal
import subprocess
import sys
import time

import psutil
import pytest
from mcp import ConnectionClosedError

from support.fake_server import MALFORMED
from support.servers import fake, names, refusal
from wirepact.errors import WirepactError
from wirepact.printers import render_error
from wirepact.sources import connect, listing, read_source


def survivors(folder):
    def is_alive(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    pids = [int(pid) for pid in (folder / "pids").read_text().split()]
    # A killed process takes a moment to go.
    for _ in range(600):
        if not (alive := list(filter(is_alive, pids))):
            break
        time.sleep(0.01)
    return alive


@pytest.mark.parametrize("revision", ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"])
def test_malformed_definitions_arrive_as_they_were_sent_on_every_revision(revision):
    assert read_source(fake(revision, "malformed")).tools == MALFORMED


@pytest.mark.parametrize("behaviour", ["paged", "banner", "sloppy", "exit-on-unknown"])
def test_the_whole_list_is_read(behaviour):
    assert names(read_source(fake(behaviour))) == ["a", "b"]


@pytest.mark.parametrize(
    ("behaviour", "cause"),
    [
        ("endless", "has not ended after 1,000 pages"),
        ("looping", "the same page came twice"),
        ("number-cursor", "`nextCursor` is not a string"),
        ("no-list", "has no list `tools`"),
        ("no-object", "not a JSON-RPC message"),
        ("nan", "NaN is not a number"),
        ("deep", "levels deep"),
        ("no-tools", "offers no tools"),
        ("nameless", "breaks the protocol at `serverInfo`"),
        ("2023-01-01", "Unsupported protocol version from the server: 2023-01-01"),
        ("flood", "larger than 64 MiB"),
    ],
)
def test_a_broken_server_is_refused_with_the_cause(behaviour, cause):
    assert cause in refusal(fake(behaviour)).message


def test_the_limit_on_size_covers_all_pages_together(monkeypatch):
    assert len(read_source(fake("large")).tools) == 2
    monkeypatch.setattr(listing, "MAX_BYTES", 5_000_000)
    assert "tools are larger than" in refusal(fake("large")).message


def test_a_crash_shows_its_code_and_the_tail_of_stderr_without_secrets(capfd):
    finding = refusal(fake("crash"), env={"SHOP_TOKEN": "hunter"})
    printed = render_error([finding])
    assert "exited with code 3" in printed
    assert r"\x1b[2Jno database for ***" in printed
    assert printed.count("early") == 11
    assert capfd.readouterr() == ("", "")


def test_a_hang_is_ended_with_all_its_processes(tmp_path):
    finding = refusal(fake("stubborn", "parent", "banner", "hang"), root=tmp_path, timeout=1.5)
    assert finding.message == (
        "The server did not answer within 1.5 s. Its stdout held a line that is not MCP: `Listening on port 3000`. "
        "Its stderr ends:\nwaiting for a login"
    )
    assert survivors(tmp_path) == []


def test_a_hang_after_the_handshake_is_ended_too():
    assert "did not list all its tools within 1.5 s" in refusal(fake("hang-on-list"), timeout=1.5).message


def test_a_server_that_leaves_in_good_order_leaves_no_child_behind(tmp_path):
    assert names(read_source(["sh", "-c", '"$@"; true', "sh", *fake("parent")], root=tmp_path)) == ["a", "b"]
    assert survivors(tmp_path) == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_is_left_when_the_reader_is_told_to_stop(tmp_path, number):
    code = (
        "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler); "
        "from wirepact.sources import read_source; read_source(sys.argv[1:])"
    )
    command = [sys.executable, "-c", code, *fake("parent", "hang")]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as reader:
        while not (tmp_path / "pids").exists() or not (tmp_path / "pids").read_text():
            assert reader.poll() is None
            time.sleep(0.02)
        reader.send_signal(number)
    assert reader.returncode != 0
    assert survivors(tmp_path) == []


def test_a_command_that_cannot_start():
    assert "Cannot start the command: No such file" in refusal(["wirepact-no-such-program"]).message
    assert "word of its own" in refusal(["node server.js"]).help


def test_the_environment_is_inherited_and_a_credential_in_a_definition_is_hidden(monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "plain")
    assert read_source(fake("echo")).tools[0]["description"] == "plain []"
    monkeypatch.setenv("SHOP_TOKEN", "s3cr3t-value")
    assert read_source(fake("echo")).tools[0]["description"] == "*** []"


@pytest.mark.anyio
async def test_a_source_can_be_read_from_inside_an_event_loop():
    assert names(read_source(fake())) == ["a", "b"]


@pytest.mark.anyio
async def test_connect_gives_the_sdks_client_and_the_servers_log():
    lines = []
    async with connect(fake(), mode="legacy", log=lines.append) as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == ["a", "b"]
        with pytest.raises(ConnectionClosedError):
            await client.call_tool("a", {})
    assert lines == ["cannot call"]


@pytest.mark.anyio
async def test_connect_explains_the_servers_failure_and_passes_on_the_callers():
    with pytest.raises(WirepactError, match=r"exited with code 1.*cannot call"):
        async with connect(fake()) as client:
            await client.call_tool("a", {})
    with pytest.raises(KeyError):
        async with connect(fake()):
            raise KeyError
    with pytest.raises(WirepactError, match="no server to call"):
        connect("tools.json")
