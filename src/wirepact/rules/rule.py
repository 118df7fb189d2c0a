"""The shape of a rule: its documentation, its check and, for a host rule, its limits, all in one place."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from wirepact.findings import Finding, Severity
from wirepact.ruledoc import RuleDoc
from wirepact.rules.hosts import Limit
from wirepact.rules.subjects import Tool, ToolList, ToolSchema
from wirepact.text import KeyPath

_Subject = TypeVar("_Subject")
_Value = TypeVar("_Value")


class Hit(NamedTuple):
    """What a check yields. The message leaves the place to the path, so that repeats fold."""

    path: KeyPath | None
    message: str
    help: str | None = None


Scope = Callable[[ToolList], Iterable[tuple[str | None, _Subject]]]
"""What a check is called with, each with the label of its tool."""


def each_tool(server: ToolList) -> Iterable[tuple[str, Tool]]:
    return [(tool.label, tool) for tool in server.tools]


def each_schema(server: ToolList) -> Iterable[tuple[str, ToolSchema]]:
    return [(tool.label, schema) for tool in server.tools for schema in tool.schemas]


def each_input(server: ToolList) -> Iterable[tuple[str, ToolSchema]]:
    return [(tool.label, tool.input) for tool in server.tools if tool.input]


def each_output(server: ToolList) -> Iterable[tuple[str, ToolSchema]]:
    return [(tool.label, tool.output) for tool in server.tools if tool.output]


def whole_list(server: ToolList) -> Iterable[tuple[None, ToolList]]:
    return [(None, server)]


@dataclass(frozen=True, slots=True, kw_only=True)
class Rule(RuleDoc):
    """A rule that holds whatever the host."""

    scope: Scope[Any]
    check: Callable[..., Iterable[Hit]]

    def findings(self, server: ToolList, hosts: frozenset[str], file: str | None) -> Iterator[Finding]:
        for label, subject in self.scope(server):
            for path, message, fix in self.check(subject):
                yield self.finding(message, tool=label, path=path, help=fix or self.fix, file=file)


@dataclass(frozen=True, slots=True, kw_only=True)
class HostRule(Rule):
    """A rule whose check is also given the value of each limit that applies."""

    limits: Sequence[Limit[Any]]

    def findings(self, server: ToolList, hosts: frozenset[str], file: str | None) -> Iterator[Finding]:
        by_value = defaultdict(list)
        for limit in self.limits:
            if limit.by_default or not hosts.isdisjoint(limit.hosts):
                by_value[limit.value].append(limit)
        for label, subject in self.scope(server) if by_value else ():
            passed: dict[Hit, list[Limit[Any]]] = {}
            for value, limits in by_value.items():
                for hit in self.check(subject, value):
                    passed.setdefault(hit, []).extend(limits)
            for (path, message, fix), limits in passed.items():
                is_fatal = any(limit.is_fatal and not hosts.isdisjoint(limit.hosts) for limit in limits)
                yield self.finding(
                    f"{message} {_outcomes(limits, hosts)}",
                    severity="violation" if is_fatal else "warning",
                    tool=label,
                    path=path,
                    help=fix or self.fix,
                    file=file,
                )


def _outcomes(limits: list[Limit[Any]], named: frozenset[str]) -> str:
    hosts_by_outcome: dict[str, dict[str, None]] = defaultdict(dict)
    for limit in limits:
        hosts_by_outcome[limit.outcome] |= {host: None for host in limit.hosts if limit.by_default or host in named}
    return " ".join(f"On {', '.join(hosts)}: {outcome}." for outcome, hosts in hosts_by_outcome.items())


def rule(
    id: str, scope: Scope[_Subject], *, summary: str, why: str, fix: str, severity: Severity = "violation"
) -> Callable[[Callable[[_Subject], Iterable[Hit]]], Rule]:
    """Makes a rule of a check."""
    return lambda check: Rule(id=id, summary=summary, why=why, fix=fix, severity=severity, scope=scope, check=check)


def host_rule(
    id: str, scope: Scope[_Subject], *, summary: str, why: str, fix: str, limits: Sequence[Limit[_Value]]
) -> Callable[[Callable[[_Subject, _Value], Iterable[Hit]]], HostRule]:
    """Makes a host rule of a check."""
    return lambda check: HostRule(
        id=id, summary=summary, why=why, fix=fix, severity="warning", scope=scope, check=check, limits=limits
    )
