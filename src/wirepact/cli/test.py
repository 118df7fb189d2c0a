"""`wirepact test`."""

import sys
from pathlib import Path

import click

from wirepact.cli.options import dir_option, format_option, strict_option
from wirepact.cli.output import chosen_format, progress, say


@click.command("test")
@click.option("--skip-pytest", is_flag=True, help="Leave out the project's own tests.")
@dir_option
@strict_option
@format_option
def command(skip_pytest: bool, directory: Path | None, strict: bool) -> None:
    """Run the full gate, against the running server.

    Checks the contracts and each App's types, the server's messages and capabilities under every
    protocol revision, and the fixtures, and runs pytest. It calls a handler only for a fixture that
    says "run". A part that could not run fails the gate.
    """
    from wirepact.gates.full import run_full_gate
    from wirepact.manifest import load_manifest
    from wirepact.printers import render

    outcome = run_full_gate(load_manifest(directory), skip_pytest=skip_pytest, progress=progress)
    statuses = [part.status(strict=strict) for part in outcome.parts]
    table = [f"{part.name:<12}{status:<9}{part.note}" for part, status in zip(outcome.parts, statuses, strict=True)]
    say("".join(f"{row.rstrip()}\n" for row in table), err=chosen_format() != "text")
    say(render(outcome.report, chosen_format()))
    sys.exit(1 if "failed" in statuses else 2 if "not run" in statuses else 0)
