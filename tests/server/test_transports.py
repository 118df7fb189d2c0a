"""Bytes on stdio and HTTP: stray prints, bad requests, limits."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading

import httpx2
import pytest
from click.testing import CliRunner

from support.serving import RawStdio, call_headers, call_request, over_http
from wirepact.cli import main

PING = call_request("ping", {}, 99)
SERVE = ("-m", "wirepact", "serve")
RUN = ("-m", "depot.server")


def nested(depth):
    return f'{{"count": 1, "extra": {"[" * depth}{"]" * depth}}}'


BAD_ARGUMENTS = [
    pytest.param('{"count": 1, "ratio": NaN}', "ratio: expected a finite number", id="nan"),
    pytest.param('{"count": 1, "extra": [1e400]}', "extra[0]: expected a finite number", id="huge"),
    pytest.param(nested(100), "more than 100 levels deep", id="deep"),
]


@pytest.fixture(scope="module")
def stdio(depot):
    server = RawStdio(*SERVE, cwd=depot)
    yield server
    rest, log = server.close()
    assert (rest, server.process.returncode, "Traceback" in log) == (b"", 0, False)


@pytest.fixture(scope="module")
def http(depot):
    command = [sys.executable, *SERVE, "--http", "--port", "0", "--allow-host", "depot.test"]
    with subprocess.Popen(command, cwd=depot, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line for line in process.stderr if line.startswith("Serving depot at")).split()[-1]
            with httpx2.Client(trust_env=False) as client:
                yield lambda body, tool="order", **more: client.post(
                    address, content=body, headers=call_headers(tool) | more
                )
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("line", "code", "request_id"),
    [
        (b"nonsense", -32700, None),
        (b"\xff\xfe", -32700, None),
        (b'{"jsonrpc": "2.0", "id": "a", "method": "tools/call", "params": {', -32700, "a"),
        (b"[]", -32600, None),
        (b'{"jsonrpc": "2.0", "id": 4, "method": 7}', -32600, 4),
        (b'{"jsonrpc": "2.0", "id": 1.5, "method": "ping"}', -32600, None),
        (call_request("order", '{"unit": "\\ud800"}', 5), -32700, 5),
        (call_request("order", nested(50_000), 6), -32700, 6),
        (call_request("order", {"unit": "x" * (9 << 20)}, 7), -32600, 7),
        (b'{"jsonrpc":"2.0","id":8,"method":"tools/call","params":{"id":9,"x":"%b"}}' % (b"x" * (4 << 20)), -32600, 8),
    ],
    ids=lambda value: str(value)[:20],
)
def test_stdio_answers_a_bad_line_and_goes_on(stdio, line, code, request_id):
    reply = stdio.ask(line)
    assert (reply["error"]["code"], reply.get("id"), "id" in reply) == (code, request_id, request_id is not None)
    assert stdio.ask(PING)["result"]["structuredContent"] == "pong"


def test_stdio_does_not_answer_a_clients_error_that_has_no_id(stdio):
    stdio.send(b'{"jsonrpc": "2.0", "error": {"code": -32700, "message": "Parse error"}}')
    assert stdio.ask(PING)["id"] == 99


def test_stdio_takes_a_bom_crlf_blank_lines_and_a_request_near_the_limits(stdio):
    assert stdio.ask(b"\n\r\n\xef\xbb\xbf" + PING + b"\r")["id"] == 99
    for arguments in ({"count": 1, "unit": "x" * (4_000_000)}, nested(99)):
        assert not stdio.ask(call_request("order", arguments))["result"]["isError"]


@pytest.mark.parametrize(("arguments", "text"), BAD_ARGUMENTS)
def test_arguments_that_json_cannot_carry_are_a_tool_error(stdio, http, arguments, text):
    for reply in (stdio.ask(call_request("order", arguments)), http(call_request("order", arguments)).json()):
        assert reply["result"]["isError"]
        assert text in reply["result"]["content"][0]["text"]


def test_a_client_that_writes_everything_before_it_reads_loses_no_reply(stdio):
    requests = (call_request("order", {"count": 1, "unit": f"{n} " * 5000}, n) for n in range(100))
    writer = threading.Thread(target=stdio.send, args=(b"\n".join(requests),))
    writer.start()
    writer.join(60)
    assert not writer.is_alive()
    replies = [stdio.receive() for _ in range(100)]
    units = {reply["id"]: reply["result"]["structuredContent"]["unit"] for reply in replies}
    assert units == {n: f"{n} " * 5000 for n in range(100)}


@pytest.mark.parametrize(("arguments", "unbuffered"), [(SERVE, "1"), (RUN, ""), (RUN, "1")])
def test_stray_prints_go_to_stderr(depot, arguments, unbuffered):
    server = RawStdio(*arguments, cwd=depot, env={**os.environ, "PYTHONUNBUFFERED": unbuffered})
    reply = server.ask(call_request("word", {"case": "noisy"}))
    rest, log = server.close()
    assert (reply["result"]["structuredContent"], rest) == ("quiet", b"")
    assert all(f"stray {where}" in log for where in ("at import", "in a handler", "bytes", "child"))


def test_ctrl_c_ends_run_quietly(depot):
    server = RawStdio(*RUN, cwd=depot)
    server.ask(PING)
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(60) == 0
    assert "Traceback" not in server.close()[1]


def test_stdio_can_be_files(depot, tmp_path):
    (tmp_path / "in").write_bytes(b"nonsense\n{")
    with (tmp_path / "in").open() as source, (tmp_path / "out").open("w") as sink:
        subprocess.run([sys.executable, *SERVE], cwd=depot, stdin=source, stdout=sink, check=True)
    assert [json.loads(line)["error"]["code"] for line in (tmp_path / "out").read_text().splitlines()] == [-32700] * 2


@pytest.mark.parametrize(
    ("body", "status"),
    [(b"{", 400), (call_request("order", nested(50_000)), 400), (call_request("order", {"x": "x" * (4 << 20)}), 413)],
    ids=["malformed", "deep", "large"],
)
def test_http_refuses_a_bad_request_and_goes_on(http, body, status):
    assert http(body).status_code == status
    assert http(PING, "ping").json()["result"]["structuredContent"] == "pong"


@pytest.mark.parametrize(
    ("header", "status"),
    [
        ({"Host": "other.test"}, 421),
        ({"Origin": "http://other.test"}, 403),
        ({"Host": "depot.test", "Origin": "https://depot.test"}, 200),
    ],
)
def test_http_checks_host_and_origin(http, header, status):
    assert http(PING, "ping", **header).status_code == status


@pytest.mark.parametrize(("region", "status"), [("north", 200), ("south", 400)])
def test_http_compares_a_marked_argument_with_its_header(http, region, status):
    request = call_request("even", {"number": 2, "region": "north"})
    assert http(request, "even", **{"Mcp-Param-Region": region}).status_code == status


def test_the_oldest_revision_with_structured_content_gets_objects(server):
    headers = {**call_headers("tags"), "MCP-Protocol-Version": "2025-06-18"}
    params = {"name": "tags", "arguments": {"case": "plain"}}
    with over_http(server.streamable_http_app(stateless_http=True, json_response=True)) as address:
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        reply = httpx2.post(address, json=request, headers=headers, trust_env=False).json()
    assert reply["result"]["structuredContent"] == {"result": ["a"]}


def test_a_port_in_use(depot):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        done = CliRunner().invoke(main, ["serve", "--http", "--port", port, "--dir", str(depot)])
    assert (done.exit_code, f"Cannot listen on 127.0.0.1, port {port}" in done.stderr) == (2, True)


def test_a_port_needs_http():
    assert "need --http" in CliRunner().invoke(main, ["serve", "--port", "1"]).stderr
