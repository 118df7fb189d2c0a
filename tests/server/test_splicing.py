"""Checked bytes go onto the wire as they are, and no client ever gets their stand-ins."""

import threading

import httpx2
import pytest
from mcp import Client

from support.serving import PREVIOUS, call_headers, over_http
from wirepact.server.splicing import Outbox
from wirepact.testing import connect


@pytest.mark.anyio
@pytest.mark.parametrize("mode", ["auto", "legacy"])
@pytest.mark.parametrize("transport", ["lines", "http"])
async def test_the_sdk_lets_each_transport_splice(server, monkeypatch, mode, transport):
    """Were it to stop, results would still be right, and only slower."""
    held, hold = [], Outbox.hold
    monkeypatch.setattr(Outbox, "hold", lambda outbox, payload: held.append(outbox) or hold(outbox, payload))
    with over_http(server.streamable_http_app()) as address:
        async with connect(server, mode=mode) if transport == "lines" else Client(address, mode=mode) as client:
            assert (await client.call_tool("ping")).content[0].text == '"pong"'
    assert [outbox.waiting for outbox in held] == [{}]


@pytest.mark.parametrize("json_response", [False, True])
def test_a_retry_under_the_same_id_gets_a_real_value(make_server, json_response):
    """In a session, the SDK hands the first call's reply to the second request."""
    started, retried, answered = threading.Event(), threading.Event(), threading.Event()

    def word(args):
        began, may_end = (retried, answered) if started.is_set() else (started, retried)
        began.set()
        may_end.wait(60)
        return "real"

    hello = {"protocolVersion": PREVIOUS, "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "word", "arguments": {"case": ""}}}
    headers = call_headers("word") | {"MCP-Protocol-Version": PREVIOUS}
    app = make_server({"word": word}).streamable_http_app(json_response=json_response)
    with over_http(app) as address, httpx2.Client(headers=headers, trust_env=False, timeout=60) as client:
        opened = client.post(address, json=call | {"method": "initialize", "params": hello})
        client.headers["Mcp-Session-Id"] = opened.headers["Mcp-Session-Id"]
        with pytest.raises(httpx2.ReadTimeout):
            client.post(address, json=call, timeout=httpx2.Timeout(60, read=0.05))
        assert started.wait(60)
        reply = client.post(address, json=call).text
        answered.set()
    assert '"structuredContent":{"result":"real"}' in reply
