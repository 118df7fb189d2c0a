"""`wirepact dev`."""

from pathlib import Path

import click

from wirepact.cli.options import dir_option
from wirepact.cli.output import progress, say


@click.command("dev")
@dir_option
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The page's port. The default is a free one.")
@click.option("--no-open", is_flag=True, help="Print the page's address, and open no browser.")
def command(directory: Path | None, port: int, no_open: bool) -> None:
    """Watch the project, and try its tools and Apps in a browser.

    Each save regenerates, validates, restarts the server and rebuilds the App, as far as the change needs. The page
    is served on loopback only, and needs no network.
    """
    import webbrowser

    from wirepact.manifest import load_manifest

    manifest = load_manifest(directory)

    from wirepact.preview.running import run_dev

    run_dev(
        manifest,
        port=port,
        open_page=None if no_open else webbrowser.open,
        progress=progress,
        show=lambda report: say(report, err=True),
    )
