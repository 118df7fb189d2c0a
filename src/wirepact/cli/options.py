"""Options that several verbs share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from wirepact.cli.output import FORMAT_KEY

_Verb = TypeVar("_Verb", bound=Callable[..., Any])

dir_option = click.option(
    "--dir",
    "directory",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The project's folder, or any folder inside it. The default is the current one.",
)

strict_option = click.option("--strict", is_flag=True, help="Fail on warnings too.")


def format_option(*more: str) -> Callable[[_Verb], _Verb]:
    """`--format`. The choice is kept in the context, so that errors are printed in it too."""

    def keep(context: click.Context, _: click.Parameter, choice: str) -> None:
        context.meta[FORMAT_KEY] = choice

    return click.option(
        "--format",
        type=click.Choice(["text", "json", "github", "sarif", *more]),
        default="text",
        callback=keep,
        expose_value=False,
        help="How to print the findings.",
    )
