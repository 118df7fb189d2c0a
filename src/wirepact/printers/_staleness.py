"""One edit of the source makes many files stale. A person is told of each difference once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from wirepact.findings import Finding
from wirepact.printers._wording import listed
from wirepact.text import counted, format_path

_RULES = ("stale-file", "missing-file", "stale-index")


def split_off_staleness(findings: Sequence[Finding]) -> tuple[list[str], Sequence[Finding]]:
    """The lines that sum up a change of the source, and the other findings. Edited files are left in full."""
    stale = [finding for finding in findings if finding.rule in _RULES]
    fields = [finding for finding in stale if finding.path is not None]
    if not fields or any(finding.rule == "cross-check" for finding in findings):
        return [], findings
    # TypeScript's lines and the index's digests follow from the JSON.
    causes = [finding for finding in stale if finding.line is None and (finding.tool or finding.path)]
    files = list(dict.fromkeys(str(finding.file) for finding in stale))
    extent = f"{counted(len(files), 'generated file')} out of date ({counted(len(stale), 'violation')})"
    lines = [f"The source has changed: {extent}", *_differences(causes)]
    lines += [f"  files: {', '.join(listed(files))}", f"  fix: {fields[0].help}"]
    return lines, [finding for finding in findings if finding.rule not in _RULES]


def _differences(causes: list[Finding]) -> Iterator[str]:
    tools: dict[str, dict[str, dict[str | None, None]]] = defaultdict(lambda: defaultdict(dict))
    for cause in causes:
        tools[f"violation [{cause.rule}] {cause.message}"][format_path(cause.path or ())][cause.tool] = None
    for message in listed(list(tools)):
        yield f"  {message}"
        for path in listed(list(tools[message])):
            names = ", ".join(listed(list(filter(None, tools[message][path]))))
            yield f"    at {': '.join(filter(None, (names, path)))}"
