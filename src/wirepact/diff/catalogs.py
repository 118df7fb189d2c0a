"""Pairs the tools of two catalogs by name, and applies what has been accepted."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from wirepact.catalog import Catalog
from wirepact.diff.changes import Change, shown
from wirepact.diff.nodes import text_of
from wirepact.diff.renames import KEEP_OLD_NAME, Candidate, likely_renames, rename_hint
from wirepact.diff.tools import Tool, compare_tools
from wirepact.diff.versions import suggested_bump
from wirepact.findings import Finding, Report
from wirepact.text import ACCEPTED

_Named = dict[str, list[Tool]]
"""The different definitions under each name. There should be one."""


@dataclass(frozen=True, slots=True)
class DiffReport(Report):
    """The changes between two catalogs."""

    advice: str | None = None
    """A sentence that suggests the version bump, if anything changed."""


def diff_catalogs(old: Catalog, new: Catalog, *, accept: Iterable[str] = ()) -> DiffReport:
    """Every change from the old catalog to the new. Breaks are violations, unless their ids are in `accept`."""
    before, after = _by_name(old), _by_name(new)
    findings = [*_nameless(old, "old"), *_nameless(new, "new"), *_tool_findings(before, after)]
    # A break that is accepted is still a break, to those who depend on the version.
    advice = suggested_bump(findings, old.extras.get("version"))
    return DiffReport(len(before | after), _accepted(findings, set(accept)), advice=advice)


def _name_of(tool: object) -> str | None:
    name = tool.get("name") if isinstance(tool, dict) else None
    return name if isinstance(name, str) else None


def _by_name(catalog: Catalog) -> _Named:
    named: _Named = {}
    for tool in catalog.tools:
        if (name := _name_of(tool)) is not None:
            named.setdefault(name, []).append(tool)
    for name, tools in named.items():
        if len(tools) > 1:
            named[name] = [tool for _, tool in sorted({text_of(tool): tool for tool in tools}.items())]
    return named


def _nameless(catalog: Catalog, age: str) -> Iterator[Finding]:
    for index, tool in enumerate(catalog.tools):
        if _name_of(tool) is None:
            message = f"Entry {index + 1} of the {age} catalog is not a tool with a name, and was not compared."
            yield Change("unreadable-tool", None, message, [age, index], "Run `wirepact check` on it.").finding(None)


def _tool_findings(before: _Named, after: _Named) -> Iterator[Finding]:
    gone, came = _only_in(before, after), _only_in(after, before)
    renames = likely_renames(gone, came, lambda one, other: one is not None and one == other)
    for name in sorted(before | after):
        if name not in after:
            message = f"The tool is gone{rename_hint(renames.get(name))}."
            changes = [Change("tool-removed", None, message, help=KEEP_OLD_NAME if name in renames else None)]
        elif name not in before:
            changes = [Change("tool-added", None, "The tool is new.")]
        else:
            changes = _changes(name, before[name], after[name])
        yield from (change.finding(name) for change in changes)


def _only_in(named: _Named, others: _Named) -> list[Candidate]:
    tools = {name: tools[0] for name, tools in named.items() if name not in others}
    return [Candidate(name, tool.get("description"), tool.get("inputSchema")) for name, tool in tools.items()]


def _changes(name: str, old: list[Tool], new: list[Tool]) -> list[Change]:
    if len(old) == len(new) == 1:
        return list(compare_tools(old[0], new[0]))
    clash = f"Different tools are named {shown(name)}"
    help = "Give each tool a name of its own."
    if text_of(old) == text_of(new):
        return [Change("unreadable-tool", ("name",), f"{clash}; none of them changed.", help=help)]
    return [Change("undecided", ("name",), f"{clash}, so which one a client gets is not known.", [old, new], help)]


def _accepted(findings: list[Finding], accept: set[str]) -> list[Finding]:
    def marked(finding: Finding) -> Finding:
        if finding.id not in accept or finding.severity == "info":
            return finding
        return replace(finding, severity="info", message=ACCEPTED + finding.message, help=None)

    unused = sorted(accept - {finding.id for finding in findings})
    help = "Remove it once the change has been released."
    notes = (Change("unused-accept", None, f"No finding has the accepted id {shown(id)}.", id, help) for id in unused)
    return [*map(marked, findings), *(note.finding(None) for note in notes)]
