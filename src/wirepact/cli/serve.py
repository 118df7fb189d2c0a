"""`wirepact serve`."""

from contextlib import suppress
from pathlib import Path

import click
from click.core import ParameterSource

from wirepact.cli.options import dir_option
from wirepact.cli.output import progress


@click.command("serve")
@click.option("--http", is_flag=True, help="Serve Streamable HTTP at /mcp, in place of stdio.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free port.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--allow-host",
    "allowed_hosts",
    multiple=True,
    metavar="NAME",
    help="A name by which clients reach the server, to accept in Host and Origin. May be repeated.",
)
@dir_option
def command(http: bool, port: int, host: str, allowed_hosts: tuple[str, ...], directory: Path | None) -> None:
    """Run the project's server, over stdio or HTTP."""
    source_of = click.get_current_context().get_parameter_source
    if not http and any(source_of(name) is not ParameterSource.DEFAULT for name in ("port", "host", "allowed_hosts")):
        raise click.UsageError("--port, --host and --allow-host need --http.")

    from wirepact.server.hosting import serve_http, serve_stdio

    with suppress(KeyboardInterrupt):
        if http:
            serve_http(directory, host=host, port=port, allowed_hosts=allowed_hosts, progress=progress)
        else:
            serve_stdio(directory)
