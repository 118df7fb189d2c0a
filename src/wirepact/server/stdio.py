"""The process's stdin and stdout, kept for the protocol alone."""

import os
import stat
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from io import TextIOWrapper

import anyio

_READ_BYTES = 1 << 16


class Wire:
    """A pair of descriptors. Pipes and sockets are served by the event loop itself, anything else by threads."""

    def __init__(self, source: int, sink: int) -> None:
        self._source, self._sink = source, sink
        self._polls_source = _can_poll(source) or (os.name == "posix" and os.isatty(source))
        self._polls_sink = _can_poll(sink)
        self._unsent: deque[memoryview] = deque()
        self._writing = anyio.Lock(fast_acquire=True)

    @contextmanager
    def unblocked(self) -> Iterator[None]:
        """While serving, a client that is slow to read must not stop the server from reading."""
        if not self._polls_sink:
            yield
            return
        was_blocking = os.get_blocking(self._sink)
        os.set_blocking(self._sink, False)
        try:
            yield
        finally:
            os.set_blocking(self._sink, was_blocking)

    async def read(self) -> bytes:
        """The next bytes; none once the client has gone."""
        try:
            if not self._polls_source:
                return await anyio.to_thread.run_sync(os.read, self._source, _READ_BYTES, abandon_on_cancel=True)
            await anyio.wait_readable(self._source)
            return os.read(self._source, _READ_BYTES)
        except ConnectionError:
            return b""

    async def write(self, frame: bytes) -> None:
        """Send a frame whole. What a cancelled writer leaves, the next one sends first."""
        self._unsent.append(memoryview(frame))
        try:
            if self._polls_sink and self._write_at_once():
                return
            async with self._writing:
                if not self._polls_sink:
                    await anyio.to_thread.run_sync(self._write_at_once)
                while self._unsent and self._polls_sink:
                    await anyio.wait_writable(self._sink)
                    self._write_at_once()
        except ConnectionError:
            self._unsent.clear()
            raise anyio.BrokenResourceError from None

    def _write_at_once(self) -> bool:
        """Write as much as needs no waiting, and say whether that was all."""
        while self._unsent:
            try:
                written = os.write(self._sink, self._unsent[0])
            except BlockingIOError:
                return False
            if written == len(self._unsent[0]):
                self._unsent.popleft()
            else:
                self._unsent[0] = self._unsent[0][written:]
        return True


def _hold_prints() -> TextIOWrapper | None:
    """Make an unbuffered stdout buffer after all, in a process that was started as a host starts a stdio server."""
    stdout = sys.stdout
    if not isinstance(stdout, TextIOWrapper) or not stdout.write_through:
        return None
    with suppress(OSError, ValueError):
        if _can_poll(0) and _can_poll(stdout.fileno()):
            stdout.reconfigure(write_through=False)
            return stdout
    return None


def release_prints() -> None:
    """Once a server starts, its transport is known, and stdout may be as the user asked."""
    if _held_stdout is not None and not _held_stdout.closed:
        _held_stdout.reconfigure(write_through=True)


@cache
def claim_stdio() -> Wire:
    """Move the protocol to private descriptors. From here on stdout is stderr, and stdin is empty, for children too."""
    wire = Wire(os.dup(0), os.dup(1))
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    # Only now, so that what was printed earlier and still waits in the buffer misses the wire too.
    sys.stdout.flush()
    sys.stdout = sys.stderr
    return wire


def _can_poll(descriptor: int) -> bool:
    mode = os.fstat(descriptor).st_mode
    return os.name == "posix" and (stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode))


# Containers often set PYTHONUNBUFFERED, and a print between here and `run` would then be on the wire at once.
_held_stdout = _hold_prints()
