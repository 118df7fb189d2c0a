"""Holding one catalog to every rule."""

from collections.abc import Iterable

from wirepact.catalog import Catalog
from wirepact.findings import Finding
from wirepact.rules.hosts import named_hosts
from wirepact.rules.registry import FAMILIES, rules_of
from wirepact.rules.root import NO_TOOLS, contract_findings
from wirepact.rules.rule import Rule
from wirepact.rules.subjects import ToolList
from wirepact.rules.waivers import Waivers

DEFAULT_SERVER_NAME = "server"


def check_catalog(
    catalog: Catalog,
    *,
    ignore: Iterable[str] = (),
    hosts: Iterable[str] = (),
    server_name: str | None = None,
    is_bounded: bool = False,
) -> list[Finding]:
    """Every finding, tool by tool, but for those that `ignore` or the catalog itself waives.

    `server_name` is what users call the server in their host, which puts it in front of each tool's name.
    `is_bounded` says that each schema has already been held to the bounds, as it has by generation.
    """
    named = named_hosts(hosts)
    waivers = Waivers(Waivers.parse(ignore).entries.union(catalog.extras.get("ignore", ())))
    server = ToolList(catalog.tools, server_name or catalog.extras.get("name") or DEFAULT_SERVER_NAME, is_bounded)

    findings = [] if catalog.tools else [NO_TOOLS.finding(file=catalog.origin)]
    for definition, tool in zip(catalog.tools, server.tools, strict=True):
        findings += contract_findings(definition, tool.label, catalog.origin)
    for family in FAMILIES:
        for rule in rules_of(family).values():
            if isinstance(rule, Rule) and rule.id not in waivers.entries:
                findings += rule.findings(server, named, catalog.origin)

    positions: dict[str | None, int] = {tool.label: position for position, tool in enumerate(server.tools)}
    return sorted(waivers.apply(findings), key=lambda finding: positions.get(finding.tool, -1))
