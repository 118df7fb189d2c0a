"""Options that several verbs share."""

from pathlib import Path

import click

from wirepact.cli.output import FORMAT_KEY
from wirepact.printers import FORMATS

dir_option = click.option(
    "--dir",
    "directory",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The project's folder, or any folder inside it. The default is the current one.",
)

strict_option = click.option("--strict", is_flag=True, help="Fail on warnings too.")


def _keep_format(context: click.Context, _: click.Parameter, choice: str) -> None:
    """In the context, so that errors are printed in it too."""
    context.meta[FORMAT_KEY] = choice


format_option = click.option(
    "--format",
    type=click.Choice(FORMATS),
    default="text",
    callback=_keep_format,
    expose_value=False,
    help="How to print the findings.",
)
