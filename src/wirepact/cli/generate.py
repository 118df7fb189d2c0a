"""`wirepact generate`."""

from pathlib import Path

import click

from wirepact.cli.collector import collector_off
from wirepact.cli.options import dir_option
from wirepact.cli.output import say

_MAX_LISTED = 20


@click.command()
@dir_option
@collector_off()
def command(directory: Path | None) -> None:
    """Write the JSON Schemas, contracts.ts and tools.json.

    A file that is already current is left untouched. A file that is no longer generated is removed, unless it was
    modified. Only what cannot be described is refused: the rules are `validate`'s.
    """
    from wirepact.manifest import load_manifest
    from wirepact.project.generate import generate
    from wirepact.text import counted, printable, shown_path

    manifest = load_manifest(directory)
    done = generate(manifest)

    for verb, paths in (("wrote", done.written), ("removed", done.removed)):
        for path in paths[:_MAX_LISTED]:
            say(printable(f"{verb} {shown_path(manifest.root / path)}"))
        if len(paths) > _MAX_LISTED:
            say(f"{verb} {len(paths) - _MAX_LISTED:,} more")
    for kept in done.kept:
        say(printable(f"kept {shown_path(manifest.root / kept.path)}: {kept.reason}"))
    say(f"{counted(len(done.written), 'file')} written, {len(done.removed):,} removed, {done.unchanged:,} unchanged.")
