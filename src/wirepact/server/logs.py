"""Logging a failure without the values that its message may hold."""

import logging
import os
from collections.abc import Iterator
from pathlib import Path
from traceback import extract_tb, walk_tb
from types import TracebackType

from pydantic_core import ErrorDetails, ValidationError

logger = logging.getLogger("wirepact.server")

_CALLERS = {str(Path(__file__).with_name(name)) for name in ("calls.py", "handlers.py")}
_MAX_FRAMES = 20
_MAX_CAUSES = 4


def log_crash(tool: str, error: BaseException, *, with_values: bool) -> None:
    """Log where an exception came from, and its type. Its message may quote an argument or a result."""
    if with_values:
        logger.error("Tool %r raised an exception", tool, exc_info=(type(error), error, _from_the_handler(error)))
    else:
        logger.error("Tool %r raised %s", tool, "\nwhich came from ".join(map(_account, _with_causes(error))))


def _with_causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(_MAX_CAUSES):
        if error is None:
            return
        yield error
        if isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        else:
            error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)


def _account(error: BaseException) -> str:
    frames = extract_tb(_from_the_handler(error), limit=-_MAX_FRAMES)
    lines = (f'\n  File "{f.filename}", line {f.lineno}, in {f.name}\n    {f.line}' for f in frames)
    return f"{type(error).__name__}{_safe_message(error)}{''.join(lines)}"


def _from_the_handler(error: BaseException) -> TracebackType | None:
    """The traceback less the frames on the way to the handler, which are the same for every failure."""
    start = link = error.__traceback__
    while link:
        if link.tb_frame.f_code.co_filename in _CALLERS:
            start = link.tb_next
        link = link.tb_next
    return start or error.__traceback__


def _safe_message(error: BaseException) -> str:
    """The message where it cannot hold a value: it is a literal in the code that raised it, or the system's."""
    if isinstance(error, OSError) and isinstance(error.errno, int):
        return f": {os.strerror(error.errno)}"
    if isinstance(error, ValidationError):
        return f" for {error.title}: {', '.join(map(_field_and_kind, error.errors()[:_MAX_FRAMES]))}"
    literals = (held for frame, _ in walk_tb(error.__traceback__) for held in frame.f_code.co_consts)
    if len(error.args) == 1 and isinstance(error.args[0], str) and any(held is error.args[0] for held in literals):
        return f": {error.args[0]}"
    return " (its message may hold values, and is logged only with debug=True)" if error.args else ""


def _field_and_kind(detail: ErrorDetails) -> str:
    # Only a missing field's name is sure to be declared: any other part of the path may be a key in the data.
    return f"missing {detail['loc'][-1]}" if detail["type"] == "missing" and detail["loc"] else detail["type"]
