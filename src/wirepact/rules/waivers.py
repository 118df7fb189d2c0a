"""`ignore`: RULE waives a rule for every tool, and RULE:TOOL for one."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from wirepact.errors import WirepactError
from wirepact.findings import Finding
from wirepact.rules.registry import is_rule, rule_ids
from wirepact.text import nearest


class Waivers(NamedTuple):
    """The findings that the user has chosen to live with."""

    entries: frozenset[str]

    @classmethod
    def parse(cls, ignore: Iterable[str]) -> Self:
        """Raises when an entry names no rule, since it would waive nothing and nobody would know why."""
        entries = [ignore] if isinstance(ignore, str) else list(ignore)
        named = dict.fromkeys(entry.partition(":")[0] for entry in entries)
        if unknown := [unknown_rule(rule, rule_ids()) for rule in named if not is_rule(rule)]:
            raise WirepactError(*unknown)
        return cls(frozenset(entries))

    def apply(self, findings: Iterable[Finding]) -> list[Finding]:
        """The findings that are not waived."""
        waived = self.entries
        if not waived:
            return list(findings)
        return [found for found in findings if found.rule not in waived and f"{found.rule}:{found.tool}" not in waived]


def unknown_rule(rule: str, known: Iterable[str]) -> Finding:
    """The error for a name that is no rule's."""
    near = nearest(rule, known)
    return Finding(
        rule="unknown-rule",
        message=f"`{rule}` is not a known rule.",
        help=f"Did you mean `{near}`?" if near else "`wirepact explain` lists the rules.",
    )
