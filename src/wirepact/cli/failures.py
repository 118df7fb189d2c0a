"""Whatever ends a verb early gets a message, and an exit code that is not taken for a verdict."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from wirepact.cli.output import exit_with_error, say
from wirepact.errors import WirepactError

TRACEBACK_VARIABLE = "WIREPACT_TRACEBACK"
_INTERRUPTED = 130


@contextmanager
def failures_reported() -> Iterator[None]:
    """Left to Python and click, each of these would exit with 1, which means violations."""
    try:
        yield
    except (click.ClickException, click.exceptions.Exit):
        raise
    except WirepactError as error:
        exit_with_error(error)
    except (KeyboardInterrupt, click.Abort):
        say("\nInterrupted.", err=True)
        sys.exit(_INTERRUPTED)
    except Exception as error:
        if os.environ.get(TRACEBACK_VARIABLE):
            raise
        exit_with_error(_of_the_system(error) if isinstance(error, OSError) else _unforeseen(error))


def _of_the_system(error: OSError) -> WirepactError:
    try:
        Path.cwd()
    except FileNotFoundError:
        return WirepactError.of("system-error", "The current folder has been deleted.", help="Go to one that exists.")
    file = os.fsdecode(error.filename) if isinstance(error.filename, str | bytes | os.PathLike) else None
    fix = "Check the permissions." if isinstance(error, PermissionError) else "Mend that, and try again."
    return WirepactError.of("system-error", f"{error.strerror or error}.", help=fix, file=file)


def _unforeseen(error: Exception) -> WirepactError:
    # The error's own text is left out: nothing has hidden the secrets that it may quote.
    return WirepactError.of(
        "internal-error",
        f"wirepact failed with an unforeseen {type(error).__name__}.",
        help=f"Run it again with {TRACEBACK_VARIABLE}=1, and report what that prints, less any secret.",
    )
