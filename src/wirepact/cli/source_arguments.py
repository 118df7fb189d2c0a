"""`SOURCE... [-- COMMAND ARGS]`, `--header` and `--timeout`, for the verbs that read sources.

@click.command(cls=SourcesCommand)
@sources_argument("SOURCE...")
@header_option
@timeout_option
def command(sources: Sources, headers: dict[str, str], timeout: float) -> None: ...
"""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Sources = tuple[str | tuple[str, ...], ...]
"""In the order given. A tuple is the command after `--`, and is last."""

_Verb = TypeVar("_Verb", bound=Callable[..., Any])
_COMMAND_KEY = "wirepact.command"


class SourcesCommand(click.Command):
    """A verb that takes what follows `--` as one source. Left to itself, click would drop the `--`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if "--" in args:
            start = args.index("--")
            args, ctx.meta[_COMMAND_KEY] = args[:start], tuple(args[start + 1 :])
            if not ctx.meta[_COMMAND_KEY] and not ctx.resilient_parsing:
                raise click.UsageError("`--` must be followed by the command that starts the server.", ctx)
        return super().parse_args(ctx, args)


def sources_argument(metavar: str, *, least: int = 1, most: int | None = None) -> Callable[[_Verb], _Verb]:
    """The argument `sources`, for a `SourcesCommand`."""

    def gather(context: click.Context, _: click.Parameter, named: tuple[str, ...]) -> Sources:
        command = context.meta.get(_COMMAND_KEY)
        sources: Sources = (*named, command) if command else named
        if context.resilient_parsing:
            return sources
        if len(sources) < least:
            raise click.UsageError(f"Missing a source: give {metavar}, or `-- COMMAND ARGS`.", context)
        if most is not None and len(sources) > most:
            raise click.UsageError(f"Too many sources for {metavar}. A server's command goes after `--`.", context)
        if named.count("-") > 1:
            raise click.UsageError("Standard input can be read only once.", context)
        return sources

    return click.argument("sources", nargs=-1, metavar=f"{metavar} [-- COMMAND ARGS]", callback=gather)


def _headers(context: click.Context, _: click.Parameter, lines: tuple[str, ...]) -> dict[str, str]:
    headers = {}
    for line in lines:
        name, colon, value = line.partition(":")
        if not colon:
            # The line is not quoted back: it may be a bare token.
            raise click.BadParameter('Write it as "Name: value", in quotes.', context)
        headers[name.strip()] = value.strip()
    return headers


def headers_option(*names: str, help: str) -> Callable[[_Verb], _Verb]:
    """An option that gathers HTTP headers."""
    return click.option(*names, multiple=True, metavar='"NAME: VALUE"', callback=_headers, help=help)


header_option = headers_option(
    "--header",
    "-H",
    "headers",
    help="An HTTP header to send; repeat it for more. `${VAR}` is read from the environment. Never printed.",
)

timeout_option = click.option(
    "--timeout",
    type=click.FloatRange(min=0, max=3600, min_open=True),
    default=30.0,
    show_default=True,
    metavar="SECONDS",
    help="How long a server may take to start and list all its tools.",
)
