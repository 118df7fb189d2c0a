"""A difference, its id, and the wording that all of them share."""

import hashlib
import json
import re
from dataclasses import dataclass
from typing import Any

from wirepact.diff.nodes import text_of
from wirepact.diff.reference import RULES
from wirepact.findings import Example, Finding
from wirepact.text import KeyPath

_MAX_SHOWN = 80
_MAX_LISTED = 8


@dataclass(frozen=True, slots=True)
class Change:
    """A difference within one tool."""

    rule: str
    path: KeyPath | None
    message: str
    identity: Any = None
    """What tells it from any other change under this rule, as JSON. Nothing that a refactor would alter."""
    help: str | None = None
    example: Example | None = None

    def finding(self, tool: str | None) -> Finding:
        """The change as a finding, with its id."""
        name = re.sub(r"[^A-Za-z0-9_.]+", "_", tool or "catalog")[:64]
        return Finding(
            rule=self.rule,
            severity=RULES[self.rule].severity,
            tool=tool,
            path=self.path,
            message=self.message,
            help=self.help,
            id=f"{name}:{self.rule}:{digest([tool, self.rule, self.identity])[:10]}",
            example=self.example,
        )


def digest(value: Any) -> str:
    """A hash of a JSON value, in hexadecimal."""
    return hashlib.sha256(text_of(value).encode()).hexdigest()


def shown(value: Any) -> str:
    """A value as JSON, cut to fit in a sentence."""
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _MAX_SHOWN else f"{text[:_MAX_SHOWN]}..."


def listed(words: list[str], conjunction: str = "or") -> str:
    """`a, b or c`, cut to fit in a sentence."""
    if len(words) > _MAX_LISTED:
        words = [*words[: _MAX_LISTED - 1], f"{len(words) - _MAX_LISTED + 1:,} more"]
    return f" {conjunction} ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))
