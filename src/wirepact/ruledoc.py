"""A rule's id and documentation, declared beside the code that emits it."""

from collections.abc import Iterable
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from wirepact.findings import Finding, Severity


@dataclass(frozen=True, slots=True, kw_only=True)
class RuleDoc:
    """What `wirepact explain` and the rule reference say of a rule. The texts are Markdown.

    They find each one that is a global of its module, or is in a tuple, list or dict that is.
    """

    id: str
    summary: str
    """What is wrong, in one sentence."""
    why: str
    """The harm that it does."""
    fix: str
    severity: Severity = "violation"

    def finding(self, message: str | None = None, **fields: Any) -> Finding:
        """A finding of this rule. `message`, `help` and `severity` default to the rule's own."""
        fields = {"severity": self.severity, "help": self.fix, **fields}
        return Finding(rule=self.id, message=message or self.summary, **fields)


def declared_in(modules: Iterable[ModuleType]) -> dict[str, RuleDoc]:
    """The rules that modules declare, by id."""
    return {
        member.id: member
        for module in modules
        for value in list(vars(module).values())
        for member in _members(value)
        if isinstance(member, RuleDoc)
    }


def _members(value: object) -> Iterable[object]:
    if isinstance(value, dict):
        return value.values()
    return value if isinstance(value, list | tuple) else (value,)
