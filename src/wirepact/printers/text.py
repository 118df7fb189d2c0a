"""For a person: grouped by tool, violations first, repeats folded."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from wirepact.findings import Finding, Report
from wirepact.printers._wording import LABELS, details, rank, subject, summary
from wirepact.text import counted, format_path, printable

_MAX_LISTED = 12
_MIN_TOOLS_TO_FOLD = 4

_Repeats = list[Finding]
"""Findings of one tool that differ only in where they are."""


def render(report: Report) -> str:
    """The findings under their headings, and a line that sums them up."""
    blocks = [
        "\n".join([*([printable(heading)] if heading else []), *(line for entry in entries for line in _entry(entry))])
        for heading, entries in _grouped(report.findings).items()
    ]
    return "\n\n".join([*blocks, summary(report)])


def render_error(findings: Iterable[Finding]) -> str:
    """Why a verb could not run."""
    lines: list[str] = []
    for finding in findings:
        cause = ": ".join(filter(None, (finding.place, subject(finding), finding.message)))
        lines += _indented(f"error: {cause}", "")
        lines += (line for detail in details(finding) for line in _indented(detail, "  "))
    return "\n".join(lines)


def _grouped(findings: Sequence[Finding]) -> dict[str, list[_Repeats]]:
    """Entries by heading. Sorting first puts the worst first, both among headings and under each."""
    by_tool: dict[Hashable, _Repeats] = defaultdict(list)
    for finding in sorted(findings, key=rank):
        by_tool[finding.tool, _sameness(finding)].append(finding)

    alike: dict[Hashable, list[_Repeats]] = defaultdict(list)
    for repeats in by_tool.values():
        places = tuple((finding.path, finding.place) for finding in repeats)
        alike[repeats[0].tool is None, _sameness(repeats[0]), places].append(repeats)

    groups: dict[str, list[_Repeats]] = defaultdict(list)
    for entries in alike.values():
        if len(entries) >= _MIN_TOOLS_TO_FOLD:
            names = _listed([str(repeats[0].tool) for repeats in entries])
            groups[_heading(entries[0][0], f"{counted(len(entries), 'tool')}: {', '.join(names)}")].append(entries[0])
        else:
            for repeats in entries:
                groups[_heading(repeats[0], repeats[0].tool)].append(repeats)
    return groups


def _sameness(finding: Finding) -> Hashable:
    return _source(finding), finding.rule, finding.severity, finding.message, *details(finding)


def _source(finding: Finding) -> str | None:
    """The file or server that the tool was read from. A file with a line is a place to edit, and is shown there."""
    return None if finding.line else finding.file


def _heading(finding: Finding, tools: str | None) -> str:
    return ": ".join(filter(None, (_source(finding), tools)))


def _entry(repeats: _Repeats) -> Iterator[str]:
    first = repeats[0]
    times = f" ({len(repeats):,} times)" if len(repeats) > 1 else ""
    yield from _indented(f"{LABELS[first.severity]} [{first.rule}] {first.message}{times}", "  ")
    for place in _listed(list(dict.fromkeys(filter(None, map(_where, repeats))))):
        yield f"    at {printable(place)}"
    for detail in details(first):
        yield from _indented(detail, "    ")


def _where(finding: Finding) -> str:
    return "  ".join(filter(None, (finding.place if finding.line else None, format_path(finding.path or ()))))


def _listed(items: list[str]) -> list[str]:
    if len(items) <= _MAX_LISTED + 1:
        return items
    return [*items[:_MAX_LISTED], f"{len(items) - _MAX_LISTED:,} more (--format json has all)"]


def _indented(text: str, indent: str) -> list[str]:
    """Later lines are set deeper, so that quoted text cannot pass for a line of the report."""
    first, *rest = map(printable, text.split("\n"))
    return [indent + first, *(f"{indent}    {line}" for line in rest)]
