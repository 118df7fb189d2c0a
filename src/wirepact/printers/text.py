"""For a person: grouped by tool, violations first, repeats folded."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

from wirepact.findings import Finding, Report
from wirepact.printers._staleness import split_off_staleness
from wirepact.printers._wording import LABELS, details, listed, rank, subject, summary
from wirepact.text import counted, format_path, printable

_MIN_TOOLS_TO_FOLD = 4

_Repeats = list[Finding]
"""Findings of one tool that differ only in where they are."""


def render(report: Report) -> str:
    """The findings under their headings, and a line that sums them up."""
    staleness, others = split_off_staleness(report.findings)
    blocks = [list(map(printable, staleness)), *(_block(*group) for group in _grouped(others).items())]
    blocks += [_acceptance(others), [summary(report)]]
    return "\n\n".join("\n".join(lines) for lines in blocks if lines)


def _block(heading: str, entries: list[_Repeats]) -> list[str]:
    lines = [line for entry in entries for line in _entry(entry)]
    # Indented, they would seem to be under the heading before them.
    return [printable(heading), *lines] if heading else [line.removeprefix("  ") for line in lines]


def _acceptance(findings: Sequence[Finding]) -> list[str]:
    ids = [f'    "{finding.id}",' for finding in findings if finding.id and finding.severity == "violation"]
    how = "To accept a break that you have reviewed, pass --accept ID, or keep its id in the manifest:"
    return [how, "  [diff]", "  accept = [", *ids, "  ]"] if ids else []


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
        by_tool[finding.tool, _sameness(finding), *details(finding)].append(finding)

    groups: dict[str, list[_Repeats]] = defaultdict(list)
    for entries in _alike(list(by_tool.values())):
        tools = list(dict.fromkeys(str(repeats[0].tool) for repeats in entries))
        if len(tools) >= _MIN_TOOLS_TO_FOLD:
            heading = _heading(entries[0][0], f"{counted(len(tools), 'tool')}: {', '.join(listed(tools))}")
            # An id is one tool's own, and so may an example be.
            example = entries[0][0].example
            shared = example if all(repeats[0].example == example for repeats in entries) else None
            spots = {_spot(finding): finding for repeats in entries for finding in repeats}
            groups[heading].append([replace(finding, id=None, example=shared) for finding in spots.values()])
        else:
            for repeats in entries:
                groups[_heading(repeats[0], repeats[0].tool)].append(repeats)
    return groups


def _alike(entries: list[_Repeats]) -> Iterable[list[_Repeats]]:
    """Those that say the same of the same paths, or of a type that the tools share at different paths."""
    kinds = [(repeats[0].tool is None, _sameness(repeats[0])) for repeats in entries]
    by_spots = [(kind, frozenset(map(_spot, repeats))) for kind, repeats in zip(kinds, entries, strict=True)]
    sharing = Counter(by_spots)
    alike: dict[Hashable, list[_Repeats]] = defaultdict(list)
    for kind, spots, repeats in zip(kinds, by_spots, entries, strict=True):
        paths = tuple(finding.path for finding in repeats)
        alike[spots if sharing[spots] >= _MIN_TOOLS_TO_FOLD else (kind, paths)].append(repeats)
    return alike.values()


def _spot(finding: Finding) -> Hashable:
    """What one edit mends: a field at its line in the source, however a tool comes to it, or else a path."""
    return (finding.place, (finding.path or ())[-1:]) if finding.line else finding.path


def _sameness(finding: Finding) -> Hashable:
    return _source(finding), finding.rule, finding.severity, finding.message, finding.help


def _source(finding: Finding) -> str | None:
    """The file or server that the tool was read from. A file with a line is a place to edit, and is shown there."""
    return None if finding.line else finding.file


def _heading(finding: Finding, tools: str | None) -> str:
    return ": ".join(filter(None, (_source(finding), tools)))


def _entry(repeats: _Repeats) -> Iterator[str]:
    first = repeats[0]
    times = f" ({len(repeats):,} times)" if len(repeats) > 1 else ""
    yield from _indented(f"{LABELS[first.severity]} [{first.rule}] {first.message}{times}", "  ")
    for place in listed(list(dict.fromkeys(filter(None, map(_where, repeats))))):
        yield f"    at {printable(place)}"
    for detail in details(first):
        yield from _indented(detail, "    ")


def _where(finding: Finding) -> str:
    return "  ".join(filter(None, (finding.place if finding.line else None, format_path(finding.path or ()))))


def _indented(text: str, indent: str) -> list[str]:
    """Later lines are set deeper, so that quoted text cannot pass for a line of the report."""
    first, *rest = map(printable, text.split("\n"))
    return [indent + first, *(f"{indent}    {line}" for line in rest)]
