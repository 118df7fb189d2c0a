"""Reports go to stdout, progress and errors to stderr, and the exit code says which it was."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import click

from wirepact.errors import WirepactError
from wirepact.findings import Report
from wirepact.text import printable

FORMAT_KEY = "wirepact.format"


def chosen_format() -> str:
    """The value of `--format`."""
    return str(click.get_current_context().meta.get(FORMAT_KEY, "text"))


def say(text: str, *, err: bool = False) -> None:
    """Print text that is already safe for a terminal, whatever the terminal's encoding lacks."""
    stream = sys.stderr if err else sys.stdout
    if stream is None:
        return
    encoding = stream.encoding or "utf-8"
    try:
        click.echo(text.encode(encoding, "backslashreplace").decode(encoding), err=err)
    except OSError as error:
        # What is still buffered would fail again on the way out, and change the exit code.
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
        # A reader that has had enough, as `head` does, leaves the verdict as it is.
        if not err and not isinstance(error, BrokenPipeError):
            message = f"Cannot write to standard output: {error.strerror}."
            raise WirepactError.of("system-error", message, help="Send it somewhere else.") from None


def progress(line: str) -> None:
    """Print one line of progress."""
    say(printable(line), err=True)


def exit_with_report(report: Report, *, strict: bool = False) -> NoReturn:
    """Print the report, and exit with 0 or 1."""
    from wirepact.printers import render

    say(render(report, chosen_format()))
    sys.exit(0 if report.passes(strict=strict) else 1)


def exit_with_error(error: WirepactError) -> NoReturn:
    """Print why the verb could not run, and exit with 2."""
    from wirepact.printers import render, render_error

    say(render_error(error.findings), err=True)
    if chosen_format() != "text":
        with suppress(WirepactError):
            say(render(Report(0, error.findings), chosen_format()))
    sys.exit(2)
