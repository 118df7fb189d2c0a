"""The `wirepact` command. It parses and prints; each verb is one call into the library."""

from importlib import import_module
from typing import Any

import click

from wirepact.cli.failures import failures_reported

# Each is the `command` of the module of that name, which imports its library only when it runs.
VERBS = (
    "new",
    "add",
    "init",
    "generate",
    "validate",
    "test",
    "build",
    "serve",
    "call",
    "dev",
    "check",
    "diff",
    "explain",
)


class _Verbs(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(VERBS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in VERBS:
            return None
        command: click.Command = import_module(f"wirepact.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        with failures_reported():
            return super().invoke(ctx)


@click.group(cls=_Verbs, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="wirepact", prog_name="wirepact")
def main() -> None:
    """Contract-first MCP tools for Python.

    Exit 0: clean, or warnings only. Exit 1: violations. Exit 2: could not run.
    """
