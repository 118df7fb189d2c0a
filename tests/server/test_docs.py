"""The examples in the server's pages run as they are written."""

import os
import re
import secrets
import shlex
import socket
import subprocess
import sys
from contextlib import contextmanager
from importlib import import_module
from itertools import cycle
from runpy import run_path

import anyio
import httpx2
import pytest
from click.testing import CliRunner
from mcp import Client
from mcp.types import ElicitResult
from starlette.requests import Request
from starlette.responses import Response

from support import ROOT, write_files
from support.serving import importable, over_http
from wirepact.cli import main


@contextmanager
def project_in(page, package, root):
    """Write the files that the page shows, generate, and give the output of each of its commands."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    write_files(root, {f"{package}/__init__.py": "", **dict(re.findall(r"```\w+\n# (\S+)\n(.*?)```", text, re.S))})
    commands = "".join(re.findall(r"```sh\n(.*?)```", text, re.S)).splitlines() or ["wirepact generate"]
    with importable(root, package):
        runs = [CliRunner().invoke(main, [*shlex.split(line)[1:], "--dir", str(root)]) for line in commands]
        assert [run.exit_code for run in runs] == [0] * len(runs), [run.output for run in runs]
        yield ["".join(run.stdout.split()) for run in runs]


def test_the_server_page(tmp_path):
    with project_in("server.md", "stock", tmp_path) as outputs:
        assert outputs[1] == '{"item":"bolt","left":7}'
        tests = run_path(str(tmp_path / "tests/test_reserve.py"))
        tests["test_reserve"]()
        tests["test_an_older_client"]()


def test_the_migrating_page(tmp_path):
    with project_in("migrating.md", "notes", tmp_path) as outputs:
        server = run_path(str(tmp_path / "before.py"))["server"]
    before = anyio.run(server.call_tool, "search", {"query": "tea", "limit": 1})
    assert before.structured_content == {"result": ["tea"]}
    assert outputs[1:] == ['{"result":["tea"]}', '{"result":5}']


@pytest.fixture
def till(tmp_path):
    with project_in("deploying.md", "till", tmp_path):
        yield tmp_path


@contextmanager
def worker(root, key):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [sys.executable, "-m", "uvicorn", "till.asgi:app", "--fd", str(listener.fileno())]
        env = {**os.environ, "TILL_STATE_KEY": key}
        with subprocess.Popen(command, cwd=root, env=env, pass_fds=[listener.fileno()]) as process:
            try:
                yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
            finally:
                process.kill()


def round_robin(addresses, calls):
    """A load balancer that never sends two requests in a row to one worker. Notes where each tool call went."""
    turns = cycle(addresses)

    async def app(scope, receive, send):
        if scope["type"] != "http":
            return
        request, address = Request(scope, receive), next(turns)
        body = await request.body()
        if b"tools/call" in body:
            calls.append(address)
        async with httpx2.AsyncClient(trust_env=False, timeout=100) as client:
            reply = await client.request(request.method, address, content=body, headers=request.headers.raw)
        await Response(reply.content, reply.status_code, media_type=reply.headers.get("content-type"))(
            scope, receive, send
        )

    return app


@pytest.mark.anyio
async def test_two_workers_behind_a_load_balancer(till):
    async def agree(context, params):
        return ElicitResult(action="accept", content={"agree": True})

    key, calls = secrets.token_hex(32), []
    with worker(till, key) as one, worker(till, key) as other, over_http(round_robin([one, other], calls)) as address:
        async with Client(address, elicitation_callback=agree) as client:
            assert (await client.call_tool("refund", {"order": "7"})).structured_content == {"refunded": True}
        assert sorted(calls) == sorted([one, other])  # One asked the question, and the other took the answer.
        async with Client(address, mode="legacy") as client:
            assert [tool.name for tool in (await client.list_tools()).tools] == ["refund"]
            for _ in range(2):
                assert "order: is required" in (await client.call_tool("refund", {})).content[0].text


@pytest.mark.anyio
async def test_mounting_in_another_app(till):
    with over_http(import_module("till.site").site) as address:
        async with Client(address.replace("/mcp", "/tools/mcp")) as client:
            assert [tool.name for tool in (await client.list_tools()).tools] == ["refund"]
