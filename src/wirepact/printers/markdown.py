"""For a pull request or a changelog. What a server wrote stays text: no markup, link or mention comes of it."""

import json
import re
from collections.abc import Iterator
from itertools import groupby

from wirepact.findings import Finding, Report
from wirepact.printers._wording import summary
from wirepact.text import ACCEPTED, printable

_HEADINGS = {"violation": "Violations", "warning": "Warnings", "info": "Notes"}
_DIFF_HEADINGS = {
    "violation": "Breaking changes",
    "accepted": "Accepted breaking changes",
    "warning": "Warnings",
    "info": "Other changes",
}

_QUOTED = re.compile(r"""`([^`]+)`|("(?:[^"\\]|\\.)*")""")
_PLAIN = re.compile(r"(?:[^\W_]|[ ,;'()]|(?<=\w)-(?=[^\W\d])|[.:](?= |$))*")


def render(report: Report) -> str:
    """A list under each severity, and a line that sums them up."""
    blocks = []
    headings = _DIFF_HEADINGS if any(finding.id for finding in report.findings) else _HEADINGS
    for section, heading in headings.items():
        if lines := [line for finding in report.findings if _section(finding) == section for line in _item(finding)]:
            blocks += [f"### {heading}", "\n".join(lines)]
    return "\n\n".join([*blocks, summary(report)])


def _section(finding: Finding) -> str:
    return "accepted" if finding.id and finding.message.startswith(ACCEPTED) else finding.severity


def _item(finding: Finding) -> Iterator[str]:
    about = finding.tool or finding.place
    sentences = _prose(" ".join(filter(None, (finding.message.removeprefix(ACCEPTED), finding.help))))
    yield f"- {_code(about)}: {sentences}" if about else f"- {sentences}"
    if finding.example:
        yield f"  - Example: {_code(json.dumps(finding.example.value, ensure_ascii=False))}"
    if finding.id and finding.severity != "info":
        yield f"  - Id: {_code(finding.id)}"


def _code(text: str) -> str:
    text = printable(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def _prose(text: str) -> str:
    """Names and values go in code spans, and so does any other word that could be markup.

    Backslashes would not do: GitHub finds addresses and mentions in escaped text.
    """
    pieces: list[tuple[bool, str]] = []
    position = 0
    text = printable(text)
    for quoted in _QUOTED.finditer(text):
        pieces += [*_words(text[position : quoted.start()]), (True, quoted[1] or quoted[2])]
        position = quoted.end()
    pieces += _words(text[position:])
    # Two spans that touch would be read as one fence, so neighbours are joined.
    runs = groupby((piece for piece in pieces if piece[1]), key=lambda piece: piece[0])
    return "".join((_code if is_code else str)("".join(part for _, part in run)) for is_code, run in runs)


def _words(text: str) -> list[tuple[bool, str]]:
    return [(not _PLAIN.fullmatch(word), word) for word in re.split("( +)", text)]
