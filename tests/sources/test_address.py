import base64
import gzip
import json
import socket
import threading

import pytest

from support.fake_server import MALFORMED, reply_to
from support.servers import fake_http, json_reply, names, refusal
from wirepact.sources import read_source

JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize("revision", ["2025-03-26", "2025-11-25", "2026-07-28"])
def test_malformed_definitions_arrive_as_they_were_sent(revision):
    with fake_http(lambda _, message: json_reply(message, revision, "malformed")) as (address, _):
        assert read_source(f"{address}/mcp").tools == MALFORMED


def test_large_pages_may_come_as_events():
    def answer(_, message):
        reply = reply_to(message, ["large"])
        event = f"event: message\ndata: {json.dumps(reply)}\n\n".encode()
        return (200, {"Content-Type": "text/event-stream"}, event) if reply else (202, {}, b"")

    with fake_http(answer) as (address, _):
        assert names(read_source(address)) == ["a", "a"]


def test_headers_and_credentials_are_sent_and_not_shown(monkeypatch):
    monkeypatch.setenv("TEAM", "blue")
    with fake_http(lambda _, message: json_reply(message, "paged")) as (address, requests):
        catalog = read_source(address.replace("//", "//me:hunter@") + "/mcp?key=sesame", headers={"X-Team": "${TEAM}"})
    assert names(catalog) == ["a", "b"]
    assert catalog.origin == address.replace("//", "//me:***@") + "/mcp?key=***"
    assert {(request.path, request.headers["X-Team"], request.headers["Authorization"]) for request in requests} == {
        ("/mcp?key=sesame", "blue", f"Basic {base64.b64encode(b'me:hunter').decode()}")
    }


def test_a_secret_that_the_server_quotes_is_hidden():
    def answer(request, message):
        error = {"code": -32000, "message": f"bad {request.headers['Authorization'].split()[1]} at {request.path}"}
        return 400, JSON, json.dumps({"jsonrpc": "2.0", "id": message.get("id"), "error": error}).encode()

    with fake_http(answer) as (address, _):
        finding = refusal(f"{address}/mcp?key=sesame", headers={"Authorization": "Bearer hunter"})
    assert finding.message == "The server answered HTTP 400 Bad Request: bad *** at /mcp?key=***"
    assert "sesame" not in str(finding)


def test_a_redirect_is_followed_only_within_the_origin():
    with fake_http(lambda _, message: json_reply(message)) as (elsewhere, strays):
        targets = {"/near": "/mcp", "/far": f"{elsewhere}/mcp?session=sesame"}

        def answer(request, message):
            return (307, {"Location": targets[request.path]}, b"") if request.path in targets else json_reply(message)

        with fake_http(answer) as (address, _):
            assert names(read_source(f"{address}/near")) == ["a", "b"]
            finding = refusal(f"{address}/far", headers={"X-Key": "hunter"})
    assert f"redirects to {elsewhere}/mcp?session=*** (HTTP 307" in finding.message
    assert strays == []


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((401, {}, b""), "needs a login (HTTP 401 Unauthorized)"),
        ((404, {}, b""), "answered HTTP 404 Not Found"),
        ((500, JSON, b'{"error": "down"}'), "answered HTTP 500"),
        ((200, {"Content-Type": "text/html"}, b"<html>"), "gives text/html, which is not MCP"),
        ((200, JSON, b'{"status": "ok"}'), "not a JSON-RPC reply"),
        ((200, {"Content-Type": "text/event-stream"}, b""), "ended without a response"),
    ],
)
def test_what_is_not_a_working_server_is_refused_with_the_cause(reply, cause, capfd):
    with fake_http(lambda *_: reply) as (address, _):
        assert cause in refusal(address).message
    assert capfd.readouterr() == ("", "")


def test_a_wrong_token_is_told_from_none():
    with fake_http(lambda *_: (403, {}, b"")) as (address, _):
        assert "refused the credentials" in refusal(address, headers={"Authorization": "Bearer x"}).message


def test_nan_is_refused_as_in_a_file():
    with fake_http(lambda _, message: json_reply(message, "nan")) as (address, _):
        assert "NaN is not a number" in refusal(address).message


def test_size_is_counted_after_decompression():
    packed = gzip.compress(b" " * (65 * 2**20), compresslevel=1)
    with fake_http(lambda *_: (200, JSON | {"Content-Encoding": "gzip"}, packed)) as (address, _):
        assert "larger than 64 MiB" in refusal(address).message


def test_a_server_that_hangs():
    released = threading.Event()
    with fake_http(lambda *_: released.wait() and (202, {}, b"")) as (address, _):
        assert "did not answer within 0.3 s" in refusal(address, timeout=0.3).message
        released.set()


def test_a_port_that_nobody_listens_on():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        assert "Cannot connect" in refusal(f"http://127.0.0.1:{held.getsockname()[1]}/mcp").message


@pytest.mark.parametrize("headers", [{"X-Key": "hunter\r\nHost: x"}, {"X-Key": "hunter\u201d"}, {"hunter two": "x"}])
def test_a_header_that_cannot_be_sent_is_not_quoted(headers):
    with fake_http(lambda _, message: json_reply(message)) as (address, requests):
        assert "hunter" not in str(refusal(address, headers=headers))
    assert requests == []


@pytest.mark.parametrize("address", ["http://", "http://me:hunter@/mcp", "http://127.0.0.1:port", "ws://127.0.0.1:0"])
def test_an_address_that_is_not_valid(address):
    finding = refusal(address)
    assert finding.message == "The address is not valid."
    assert "hunter" not in str(finding)
