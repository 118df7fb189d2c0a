"""A child process that is always cleaned up, together with the processes that it starts."""

import os
import shutil
import signal
import sys
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from subprocess import DEVNULL, PIPE, Popen

import anyio
from anyio.abc import ByteReceiveStream, ByteSendStream, Process

from wirepact.sources.request import Request, unreadable
from wirepact.sources.secrecy import Mask

_GRACE_SECONDS = 1.0
_WATCHDOG = "read _; sleep 1; kill -TERM -$0 && sleep 1 && kill -KILL -$0"
"""Waits for the end of a pipe that only we hold, and then does as `_stop` does."""
_KEPT_BYTES = 64 * 1024
_TAIL_LINES = 12
_TAIL_CHARACTERS = 2000


class Child:
    """A command, run in the request's folder and with its environment."""

    stdin: ByteSendStream
    stdout: ByteReceiveStream

    def __init__(self, command: Sequence[str], request: Request) -> None:
        self._command = command
        self._request = request
        self._mask = Mask(request)
        self._stderr = b""
        self.exit_code: int | None = None
        """Set once it is over, unless it had to be stopped."""

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Start it, and on the way out end it and its descendants, also when cancelled."""
        with anyio.CancelScope(shield=True):
            process = await self._start()
        assert process.stdin and process.stdout and process.stderr
        self.stdin, self.stdout = process.stdin, process.stdout
        # Shielded, since a server says why it failed on its way out.
        reading = anyio.CancelScope(shield=True)
        watchdog = _watchdog_of(process.pid)
        try:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._read_stderr, process.stderr, reading)
                try:
                    yield
                finally:
                    with anyio.CancelScope(shield=True):
                        await self._stop(process)
                    reading.deadline = anyio.current_time() + _GRACE_SECONDS
        finally:
            if watchdog:
                watchdog.kill()
                watchdog.communicate()
            with anyio.move_on_after(_GRACE_SECONDS, shield=True):
                await process.aclose()

    def ending(self) -> str:
        """How it ended, as in `exited with code 3`."""
        if self.exit_code is None:
            return "closed its output"
        if self.exit_code < 0:
            return f"was ended by signal {-self.exit_code} ({signal.strsignal(-self.exit_code)})"
        return f"exited with code {self.exit_code}"

    def last_words(self) -> str:
        """The tail of its stderr, to follow a message; or nothing."""
        text = self._mask.in_text(self._stderr.decode(errors="replace")).rstrip()[-_TAIL_CHARACTERS:]
        lines = [line.rstrip() for line in text.split("\n") if line.strip()][-_TAIL_LINES:]
        return "\n".join([" Its stderr ends:", *lines]) if lines else ""

    async def _start(self) -> Process:
        program, *arguments = self._command
        env = {**os.environ, **self._request.env}
        if sys.platform == "win32":
            # Windows starts `npx` only as `npx.cmd`, and looks for a relative path in our folder, not the child's.
            program = shutil.which(str(self._request.root / program)) or shutil.which(program) or program
        try:
            command = [program, *arguments]
            return await anyio.open_process(command, cwd=self._request.root, env=env, start_new_session=True)
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            fix = "Check the program's name and that it is installed."
            if " " in program and not (self._request.root / program).exists():
                fix = "Give the program and each of its arguments as a word of its own, not in one pair of quotes."
            raise unreadable(f"Cannot start the command: {cause}.", fix, file=self._request.origin) from None

    async def _read_stderr(self, stream: ByteReceiveStream, scope: anyio.CancelScope) -> None:
        unfinished = b""
        with scope:
            async for chunk in stream:
                self._stderr = (self._stderr + chunk)[-_KEPT_BYTES:]
                if self._request.log:
                    *lines, unfinished = (unfinished[-_KEPT_BYTES:] + chunk).split(b"\n")
                    for line in lines:
                        self._request.log(self._mask.in_text(line.decode(errors="replace").rstrip()))

    async def _stop(self, process: Process) -> None:
        """The protocol's order: close stdin, ask, then insist. Descendants are ended even if it leaves by itself."""
        with anyio.move_on_after(_GRACE_SECONDS), suppress(OSError, anyio.BrokenResourceError):
            await self.stdin.aclose()
        await _within_grace(lambda: process.returncode is not None)
        self.exit_code = process.returncode
        if sys.platform == "win32":
            if process.returncode is None:
                await anyio.run_process(["taskkill", "/T", "/F", "/PID", str(process.pid)], check=False)
        elif _signal_group(process.pid, signal.SIGTERM):
            await _within_grace(lambda: not _signal_group(process.pid, 0))
            _signal_group(process.pid, signal.SIGKILL)


def _watchdog_of(leader: int) -> Popen[bytes] | None:
    """A process that is killed cleans nothing up, so a shell stands by to end the child's group. Windows has none."""
    with suppress(OSError):
        if sys.platform != "win32":
            return Popen(
                ["/bin/sh", "-c", _WATCHDOG, str(leader)],
                stdin=PIPE,
                stdout=DEVNULL,
                stderr=DEVNULL,
                env={"PATH": os.defpath},
                start_new_session=True,
            )
    return None


async def _within_grace(is_done: Callable[[], bool]) -> None:
    # Polled: asyncio's wait() also waits for the pipes, which a descendant may hold.
    with anyio.move_on_after(_GRACE_SECONDS):
        while not is_done():
            await anyio.sleep(0.005)


def _signal_group(leader: int, number: int) -> bool:
    try:
        os.killpg(leader, number)
    except (ProcessLookupError, PermissionError):
        return False
    return True
