"""`wirepact dev`."""

from pathlib import Path

import click

from wirepact.cli.options import dir_option
from wirepact.cli.output import progress, say


@click.command("dev")
@dir_option
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The page's port. The default is a free one.")
@click.option("--no-open", is_flag=True, help="Open no browser. The page's address is on stdout either way.")
def command(directory: Path | None, port: int, no_open: bool) -> None:
    """Watch the project, and try its tools and Apps in a browser.

    Each save regenerates, validates, restarts the server and rebuilds the App, as far as the change needs. The page
    is served on loopback only, and needs no network.
    """
    import webbrowser
    from threading import Thread

    from wirepact.manifest import load_manifest

    manifest = load_manifest(directory)

    from wirepact.preview.running import run_dev

    def on_listening(address: str, one_time_address: str) -> None:
        progress(f"wirepact dev is watching {manifest.name}. Ctrl-C stops it. Its page:")
        say(address)
        if not no_open:
            # A browser that runs in the terminal returns only when it is closed.
            Thread(target=webbrowser.open, args=[one_time_address], daemon=True).start()

    run_dev(manifest, port=port, on_listening=on_listening, progress=progress, show=lambda text: say(text, err=True))
