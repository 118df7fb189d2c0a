"""`wirepact add`."""

from pathlib import Path

import click

from wirepact.cli.options import dir_option
from wirepact.cli.output import say


@click.command("add")
@click.argument("name")
@click.option("--description", help="What the tool does, for the model to read.")
@click.option("--read-only", is_flag=True, help="The tool changes nothing.")
@dir_option
def command(name: str, description: str | None, read_only: bool, directory: Path | None) -> None:
    """Add a tool: its manifest entry, types and handler.

    The tool echoes its text, and passes the gates, until you fill it in. A failure changes nothing.
    """
    from wirepact.manifest import load_manifest
    from wirepact.scaffold.add import add_tool
    from wirepact.text import printable, shown_path

    manifest = load_manifest(directory)
    added = add_tool(manifest, name, description, read_only=read_only)
    parts = {manifest.path: "its description and hints", added.types_file: f"{added.input} and {added.output}"}
    if added.handler_file:
        parts[added.handler_file] = "its handler"
    say(f"Added {name}. Fill it in, then run `wirepact generate` and `wirepact test`:")
    for path, part in parts.items():
        say(f"  {printable(shown_path(path))}: {part}")
