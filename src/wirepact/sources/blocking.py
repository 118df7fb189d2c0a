"""Running async work from plain code, so that it cleans up however the wait ends."""

import signal
import sys
import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from anyio.from_thread import start_blocking_portal

_Result = TypeVar("_Result")


def run_blocking(work: Callable[[], Awaitable[_Result]]) -> _Result:
    """The work's result. It has a thread and a loop of its own, so the caller may be inside another loop."""
    with _signals_as_exit(), start_blocking_portal() as portal:
        return portal.call(work)


def sole_error(error: BaseException) -> BaseException:
    """The first error inside the groups that task groups wrap around it."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error


@contextmanager
def _signals_as_exit() -> Iterator[None]:
    """By default these end us on the spot, which would leave a server behind."""
    is_main = threading.current_thread() is threading.main_thread()
    endings = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
    taken = [number for number in endings if is_main and signal.getsignal(number) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
