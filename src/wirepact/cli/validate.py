"""`wirepact validate`."""

from pathlib import Path

import click

from wirepact.cli.collector import collector_off
from wirepact.cli.options import dir_option, format_option, strict_option
from wirepact.cli.output import exit_with_report


@click.command()
@dir_option
@format_option
@strict_option
@collector_off()
def command(directory: Path | None, strict: bool) -> None:
    """Fail when a generated file is stale, or a tool breaks a rule.

    This is the fast gate. It writes nothing, and calls no handler.
    """
    from wirepact.gates.validate import validate
    from wirepact.manifest import load_manifest

    report = validate(load_manifest(directory))
    exit_with_report(report, strict=strict)
