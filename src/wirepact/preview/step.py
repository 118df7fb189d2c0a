"""Work that can be asked for, and asked for again while it runs."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager

import anyio

from wirepact.preview.board import Board

SLOW_SECONDS = 10


class Step:
    """It is on the board as busy from when it is asked for until it is finished."""

    def __init__(self, name: str, board: Board, *, if_slow: str) -> None:
        self.name = name
        self._if_slow = if_slow
        self._board = board
        self._is_due = False
        self._attempt: anyio.CancelScope | None = None
        self._began = 0.0

    def ask(self) -> None:
        self._is_due = True
        self._post()

    def interrupt(self) -> None:
        """Give up the work in hand, which is for files that have changed since, and may never end."""
        if self._attempt:
            self._attempt.cancel()

    async def asked(self) -> None:
        await self._board.until(lambda: self._is_due)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """The block that `interrupt` cancels."""
        self._is_due, self._began = False, time.perf_counter()
        # It is not given up, since a large project or a cold network may need any time.
        warning = f"{self.name} has taken {SLOW_SECONDS} seconds so far. {self._if_slow}"
        timer = asyncio.get_running_loop().call_later(SLOW_SECONDS, self._board.log, warning)
        try:
            with anyio.CancelScope() as self._attempt:
                yield
        finally:
            timer.cancel()

    @property
    def is_under_way(self) -> bool:
        return self._attempt is not None

    def finish(self) -> None:
        """Call it once the attempt's outcome is on the board."""
        self._attempt = None
        self._post()

    def tell(self, done: str) -> None:
        """Say in the terminal what the attempt has done, and how long that took."""
        self._board.progress(f"{done} in {(time.perf_counter() - self._began) * 1000:,.0f} ms")

    def _post(self) -> None:
        others = [name for name in self._board["busy"] if name != self.name]
        self._board.post(busy=[*others, self.name] if self._is_due or self._attempt else others)
