"""The processes that run the user's code, from the side of `dev`. `worker` is their own."""

import json
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import anyio
from anyio.lowlevel import checkpoint_if_cancelled
from anyio.streams.buffered import BufferedByteReceiveStream
from anyio.streams.memory import MemoryObjectReceiveStream
from mcp import Client, ConnectionClosedError, MCPError
from mcp.client import advertise
from mcp.server.apps import APP_MIME_TYPE, EXTENSION_ID
from mcp.shared.message import SessionMessage
from mcp_types import JSONRPCNotification

from wirepact.errors import WirepactError
from wirepact.findings import Finding
from wirepact.manifest import Manifest
from wirepact.preview.worker import FAILURE_MARK, Message, unpacked
from wirepact.sources import DEFAULT_TIMEOUT, connect_adopted
from wirepact.sources.blocking import sole_error
from wirepact.sources.process import Child
from wirepact.sources.request import Request
from wirepact.sources.stdio import stdio_links

_Result = TypeVar("_Result")
Log = Callable[[str], None]

_POLL_SECONDS = 0.5


class _Worker:
    """How to start a worker, and what it said on stderr."""

    def __init__(self, job: str, root: Path, log: Log) -> None:
        self._log = log
        self._findings: list[Finding] = []
        self.command = [sys.executable, "-u", "-P", "-m", "wirepact.preview.worker", job, str(root)]
        # It runs in our folder, so that the paths in its findings are right from here.
        self.request = Request(self.command, job, Path(), {}, {}, DEFAULT_TIMEOUT, self._hear)

    def _hear(self, line: str) -> None:
        if line.startswith(FAILURE_MARK):
            self._findings.append(unpacked(json.loads(line.removeprefix(FAILURE_MARK))))
        elif line:
            self._log(line)

    def failure(self, message: str) -> WirepactError:
        """What it found; or, where it died without saying, the message."""
        if self._findings:
            return WirepactError(*self._findings)
        return WirepactError.of("process-stopped", message, help="Mend what stopped it, and save.")


class Job:
    """One run of `generate`, or one build of an App."""

    def __init__(self, child: Child) -> None:
        self._child = child
        self._stdout = BufferedByteReceiveStream(child.stdout)

    async def run(self, *listeners: Callable[[Message], None], **order: Any) -> None:
        """Give the order, and pass each message to the next listener until the work is done."""
        with suppress(anyio.BrokenResourceError, OSError):
            await self._child.stdin.send(json.dumps({"params": order}).encode() + b"\n")
        waiting = iter(listeners)
        while message := json.loads(await self._stdout.receive_until(b"\n", sys.maxsize)):
            await checkpoint_if_cancelled()
            next(waiting)(message)


@asynccontextmanager
async def waiting_job(name: str, root: Path, log: Log) -> AsyncIterator[Job]:
    """A worker that waits for its order. Leaving the block ends it, and raises if its work failed."""
    worker = _Worker(name, root, log)
    child = Child(worker.command, worker.request)
    has_failed = False
    async with child.running():
        try:
            yield Job(child)
        except anyio.IncompleteRead:
            has_failed = True
    if has_failed:
        raise worker.failure(f"The process that runs your code {child.ending()}.{child.last_words()}")


class Backend:
    """One life of the user's server: waiting to start, serving, and ending once its calls have."""

    def __init__(self, manifest: Manifest, log: Log, on_lost: Callable[["Backend", WirepactError], None]) -> None:
        self.is_adopted = manifest.source is not None
        self.ended = anyio.Event()
        self._manifest = manifest
        self._log = log
        self._on_lost = on_lost
        self._client: Client | None = None
        self._failure: WirepactError | None = None
        self._ordered = anyio.Event()
        self._settled = anyio.Event()
        self._life = anyio.CancelScope()
        self._calls = 0
        self._is_retired = False
        self._has_ended: Callable[[], bool] = lambda: False

    async def live(self) -> None:
        """The task that holds the process and the connection."""
        try:
            with self._life:
                async with self._adopted() if self.is_adopted else self._own() as self._client:
                    self._settled.set()
                    while not self._has_ended():
                        await anyio.sleep(_POLL_SECONDS)
                    self._on_lost(self, _lost("The server stopped."))
        except Exception as group:
            error = sole_error(group)
            self._failure = error if isinstance(error, WirepactError) else _lost(f"The connection failed: {error!r}.")
            self._on_lost(self, self._failure)
        finally:
            self._settled.set()
            self.ended.set()

    async def start(self, manifest: Manifest) -> None:
        """Run the code as it is now, and return once it can be called."""
        self._manifest = manifest
        self._ordered.set()
        await self._settled.wait()
        if self._failure:
            raise self._failure

    def retire(self) -> None:
        """End it after the calls that are under way: one of them may be writing."""
        self._is_retired = True
        if not self._calls:
            self.stop()

    def stop(self) -> None:
        self._life.cancel()

    async def ask(self, request: Callable[[Client], Awaitable[_Result]]) -> _Result:
        """Make a request with the client."""
        assert self._client, "only a server that has started is asked"
        self._calls += 1
        try:
            return await request(self._client)
        except ConnectionClosedError:
            error = _lost("The server stopped.")
            self._on_lost(self, error)
            raise error from None
        except (MCPError, ValueError, RuntimeError) as error:
            message = f"The server gave no result: {error}"
            raise WirepactError.of("request-failed", message, help="See the server's log.") from None
        finally:
            self._calls -= 1
            if self._is_retired:
                self.retire()

    @asynccontextmanager
    async def _adopted(self) -> AsyncIterator[Client]:
        await self._ordered.wait()
        async with connect_adopted(self._manifest, log=self._log, **_client_options()) as client:
            yield client

    @asynccontextmanager
    async def _own(self) -> AsyncIterator[Client]:
        worker = _Worker("serve", self._manifest.root, self._log)
        link = next(stdio_links(worker.command, worker.request))
        try:
            async with link.open() as streams:
                incoming = cast(MemoryObjectReceiveStream[Any], streams[0])
                self._has_ended = lambda: not incoming.statistics().open_send_streams
                await self._ordered.wait()
                await streams[1].send(SessionMessage(JSONRPCNotification(jsonrpc="2.0", method="start", params={})))
                async with Client(nullcontext(streams), **_client_options()) as client:
                    yield client
        except* MCPError as group:
            error = sole_error(group)
            message, _ = link.explain(error) or (f"The server refused the connection: {error}", "")
            raise worker.failure(message + link.evidence()) from None


def _lost(message: str) -> WirepactError:
    return WirepactError.of("server-stopped", message, help="Save a file, or press Restart.")


def _client_options() -> dict[str, Any]:
    """A host that shows Apps. A result that breaks its schema is shown, with what is wrong with it."""
    apps = advertise(EXTENSION_ID, {"mimeTypes": [APP_MIME_TYPE]})
    return {"extensions": [apps], "validate_tool_results": False, "cache": None}
