"""`wirepact explain`."""

import click

from wirepact.cli.output import say


@click.command("explain")
@click.argument("rule", required=False)
def command(rule: str | None) -> None:
    """Say what a rule means and how to satisfy it.

    Without RULE, list every rule and every host.
    """
    from wirepact.gates.reference import explain, overview

    say(overview() if rule is None else explain(rule))
