"""`wirepact diff`."""

import sys
from pathlib import Path

import click

from wirepact.cli.collector import collector_off
from wirepact.cli.options import dir_option, format_option, strict_option
from wirepact.cli.output import chosen_format, progress, say
from wirepact.cli.source_arguments import (
    Sources,
    SourcesCommand,
    header_option,
    headers_option,
    sources_argument,
    timeout_option,
)


@click.command("diff", cls=SourcesCommand)
@sources_argument("OLD [NEW]", most=2)
@click.option("--accept", multiple=True, metavar="ID", help="Accept a reviewed break by its id; repeat it for more.")
@strict_option
@format_option
@dir_option
@header_option
@headers_option("--old-header", "old_headers", help="A header for OLD alone.")
@headers_option("--new-header", "new_headers", help="A header for NEW alone.")
@timeout_option
@collector_off()
def command(
    sources: Sources,
    accept: tuple[str, ...],
    strict: bool,
    directory: Path | None,
    headers: dict[str, str],
    old_headers: dict[str, str],
    new_headers: dict[str, str],
    timeout: float,
) -> None:
    """Find the changes that break a server's clients.

    OLD and NEW are each a JSON file, `-` for standard input, an http(s) URL, `module:name`, `file.py:name` or
    `git:REF`. A stdio server's command goes last, after `--`. NEW defaults to this project as it is now.
    """
    from wirepact.gates.diff import diff_sources
    from wirepact.printers import render

    report = diff_sources(
        *sources,
        directory=directory,
        accept=accept,
        headers=headers,
        old_headers=old_headers,
        new_headers=new_headers,
        timeout=timeout,
    )
    say(render(report, chosen_format()))
    if report.advice and chosen_format() in ("text", "markdown"):
        say(report.advice)
    elif report.advice:
        progress(report.advice)
    sys.exit(0 if report.passes(strict=strict) else 1)
