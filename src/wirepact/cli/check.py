"""`wirepact check`."""

import click

from wirepact.cli.collector import collector_off
from wirepact.cli.options import format_option, strict_option
from wirepact.cli.output import exit_with_report
from wirepact.cli.source_arguments import Sources, SourcesCommand, header_option, sources_argument, timeout_option


@click.command("check", cls=SourcesCommand)
@sources_argument("SOURCE...")
@click.option("--static", is_flag=True, help="Read Python files and folders for `def_root_tool` calls; run nothing.")
@click.option("--ignore", multiple=True, metavar="RULE[:TOOL]", help="Waive a rule, or waive it for one tool.")
@click.option(
    "--host",
    "hosts",
    multiple=True,
    metavar="HOST",
    help="Apply all of a host's rules, and fail on the fatal ones. `wirepact explain` lists the hosts.",
)
@click.option("--server-name", metavar="NAME", help="What users call the server in their host, for name lengths.")
@strict_option
@format_option
@header_option
@timeout_option
@collector_off()
def command(
    sources: Sources,
    static: bool,
    ignore: tuple[str, ...],
    hosts: tuple[str, ...],
    server_name: str | None,
    strict: bool,
    headers: dict[str, str],
    timeout: float,
) -> None:
    """Check the tool definitions of any MCP server.

    A SOURCE is a JSON file, `-` for standard input, an http(s) URL, `module:name`, `file.py:name` or `git:REF`.
    A stdio server's command goes last, after `--`.
    """
    from wirepact.gates.check import check_python, check_sources

    if not static:
        report = check_sources(
            sources, ignore=ignore, hosts=hosts, server_name=server_name, headers=headers, timeout=timeout
        )
    elif hosts or server_name or headers:
        raise click.UsageError("--static applies only the root-tool contract: drop --host, --server-name and --header.")
    else:
        # No command is run, so what follows `--` is more paths.
        paths = [path for source in sources for path in ((source,) if isinstance(source, str) else source)]
        report = check_python(paths, ignore=ignore)
    exit_with_report(report, strict=strict)
