"""`wirepact explain`."""

import click

from wirepact.cli.output import say


@click.command("explain")
@click.argument("rule", required=False)
@click.option("--schema", is_flag=True, help="Print the JSON Schema of the manifest, for editors.")
def command(rule: str | None, schema: bool) -> None:
    """Say what a rule means and how to satisfy it.

    Without RULE, list every rule and every host.
    """
    if schema:
        from wirepact.manifest.checks import SCHEMA_PATH

        say(SCHEMA_PATH.read_text(encoding="utf-8").rstrip())
    else:
        from wirepact.gates.reference import explain, overview

        say(overview() if rule is None else explain(rule))
