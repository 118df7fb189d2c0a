"""`wirepact check`: anyone's tool definitions, held to the rules."""

from collections.abc import Mapping, Sequence

from wirepact import rules
from wirepact.errors import WirepactError
from wirepact.findings import Finding, Report
from wirepact.rules.hosts import named_hosts
from wirepact.rules.root import NO_TOOLS
from wirepact.rules.waivers import Waivers
from wirepact.sources import DEFAULT_TIMEOUT, Source, read_source, refuse_shared_headers


def check_sources(
    sources: Sequence[Source],
    *,
    ignore: Sequence[str] = (),
    hosts: Sequence[str] = (),
    server_name: str | None = None,
    headers: Mapping[str, str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Report:
    """The findings of each source, as a server of its own. Raises with every source that cannot be read."""
    # A misspelt option is refused before any server is started.
    Waivers.parse(ignore)
    named_hosts(hosts)
    refuse_shared_headers(sources, headers, "Check each server by itself.")

    checked = 0
    findings: list[Finding] = []
    problems: list[Finding] = []
    for source in sources:
        try:
            catalog = read_source(source, headers=headers, timeout=timeout)
        except WirepactError as error:
            problems += error.findings
        else:
            checked += len(catalog.tools)
            findings += rules.check_catalog(catalog, ignore=ignore, hosts=hosts, server_name=server_name)
    if problems:
        raise WirepactError(*problems)
    return Report(checked, findings)


def check_python(paths: Sequence[str], *, ignore: Sequence[str] = ()) -> Report:
    """The static check of files and folders, which fails when they hold no call."""
    report = rules.check_static(paths, ignore=ignore)
    if report.checked:
        return report
    nothing = NO_TOOLS.finding(
        "There is no call of `def_root_tool` in these paths.",
        help="Wrap each definition in `wirepact.root_tool.def_root_tool(...)`, or give the paths that do.",
    )
    return Report(0, Waivers.parse(ignore).apply([nothing]))
