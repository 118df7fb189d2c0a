"""`wirepact build`."""

from pathlib import Path

import click

from wirepact.cli.options import dir_option, format_option, strict_option
from wirepact.cli.output import chosen_format, exit_with_report, progress, say


@click.command("build")
@dir_option
@strict_option
@format_option
def command(directory: Path | None, strict: bool) -> None:
    """Make a wheel in dist/, with the catalog and the Apps in it.

    Generates and validates, type-checks and bundles each App, and runs the project's own build
    backend. A failure leaves no wheel of this version.
    """
    from wirepact.gates.build import build
    from wirepact.manifest import load_manifest
    from wirepact.text import printable, shown_path

    outcome = build(load_manifest(directory), strict=strict, progress=progress)
    if outcome.wheel:
        say(f"Built {printable(shown_path(outcome.wheel))}", err=chosen_format() != "text")
    exit_with_report(outcome.report, strict=strict)
