"""Keeping the garbage collector out of verbs that make many objects and next to no garbage, and then end."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_off() -> Iterator[None]:
    """Collect nothing in the block, and never look at what it made: not even when the interpreter shuts down."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        if was_on:
            gc.enable()
