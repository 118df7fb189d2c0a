"""What each rule means, from the rules themselves. `python -m wirepact.gates.reference` prints docs/rules.md."""

import pkgutil
import textwrap
from collections.abc import Iterator
from importlib import import_module
from types import ModuleType
from typing import Any

from wirepact.errors import WirepactError
from wirepact.ruledoc import RuleDoc, declared_in
from wirepact.rules.hosts import HOSTS, Limit
from wirepact.rules.registry import is_rule, rules_of
from wirepact.rules.rule import HostRule
from wirepact.rules.waivers import unknown_rule

_WIDTH = 100

_CHECK_SECTIONS = {"The root-tool contract": "contract", "The specification": "spec", "Hosts": "host"}
_OTHER_SECTIONS = {"Projects": ("artifacts", "apps", "fixtures", "gates"), "Breaking changes": ("diff",)}
"""The parts of wirepact whose modules are searched for rules."""

_INTRODUCTION = """\
# Rules

<!-- Generated: python -m wirepact.gates.reference > docs/rules.md -->

Every rule that a report can name. `wirepact explain RULE` prints the same, and [Checking](checking.md) says how to
run and waive them. `check` and `validate` apply the first three sections."""

_ABOUT_HOSTS = """\
A limit marked "by default" warns when no host is named. Naming a host, with `--host` or `hosts`, applies all of its
limits and makes the fatal ones violations. The limits come from public documentation, source code and bug reports,
and none was tried on a live host. They move within weeks: the date is that of the source or, where it has none, of
its reading."""


def explain(rule_id: str) -> str:
    """One rule in full, as plain text."""
    rules = {rule.id: rule for _, section in _sections(only_check=is_rule(rule_id)) for rule in section}
    if rule_id not in rules:
        raise WirepactError(unknown_rule(rule_id, rules))
    rule = rules[rule_id]
    paragraphs = [f"{rule.id} ({rule.severity})", *map(_filled, (rule.summary, rule.why, f"Fix: {rule.fix}"))]
    for limit in rule.limits if isinstance(rule, HostRule) else ():
        facts = [_filled(f"{name}: {fact}", "  ") for name, fact in _facts(limit).items() if fact]
        paragraphs.append("\n".join([", ".join(limit.hosts), *facts]))
    return "\n\n".join(paragraphs)


def overview() -> str:
    """Every rule in a line, and the hosts, as plain text."""
    lists = {title: {rule.id: rule.summary for rule in rules} for title, rules in _sections()}
    lists["Names for --host"] = {name: host.title for name, host in HOSTS.items()}
    width = max(len(name) for entries in lists.values() for name in entries)
    return "\n\n".join(
        "\n".join([title, *(f"  {name:{width}}  {text}" for name, text in entries.items())])
        for title, entries in lists.items()
    )


def reference_page() -> str:
    """The rule reference, as Markdown."""
    blocks = [_INTRODUCTION]
    for title, rules in _sections():
        blocks.append(f"## {title}")
        if title == "Hosts":
            hosts = [{"Host": f"`{n}`", "Is": h.title, "Includes": h.includes or ""} for n, h in HOSTS.items()]
            blocks += [_ABOUT_HOSTS, _table(hosts)]
        for rule in rules:
            blocks += [f"### {rule.id}", f"**{rule.severity.capitalize()}.** {rule.summary} {rule.why}"]
            blocks.append(f"Fix: {rule.fix}")
            if isinstance(rule, HostRule):
                blocks.append(_table([{"Hosts": ", ".join(limit.hosts), **_facts(limit)} for limit in rule.limits]))
    return "\n\n".join(blocks)


def _sections(*, only_check: bool = False) -> Iterator[tuple[str, list[RuleDoc]]]:
    for title, family in _CHECK_SECTIONS.items():
        yield title, list(rules_of(family).values())
    for title, parts in () if only_check else _OTHER_SECTIONS.items():
        declared = declared_in(module for part in parts for module in _modules(f"wirepact.{part}"))
        yield title, [rule for rule_id, rule in sorted(declared.items()) if not is_rule(rule_id)]


def _modules(name: str) -> Iterator[ModuleType]:
    module = import_module(name)
    yield module
    for inner in pkgutil.iter_modules(getattr(module, "__path__", []), f"{name}."):
        yield from _modules(inner.name)


def _facts(limit: Limit[Any]) -> dict[str, str]:
    notes = [note for note, holds in (("fatal", limit.is_fatal), ("by default", limit.by_default)) if holds]
    return {
        "Limit": _shown(limit.value),
        "Effect": limit.outcome + (f" ({', '.join(notes)})" if notes else ""),
        "Source": f"{limit.source.where} ({limit.source.date})",
    }


def _shown(value: object) -> str:
    if isinstance(value, str):
        return f"`{value}`"
    if type(value) is tuple:
        return ", ".join(map(_shown, value))
    return "" if value is None else str(value)


def _table(rows: list[dict[str, str]]) -> str:
    columns = [column for column in rows[0] if any(row[column] for row in rows)]
    lines = [columns, ["---"] * len(columns), *([row[column] for column in columns] for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _filled(text: str, indent: str = "") -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=indent, subsequent_indent=indent * 2, break_on_hyphens=False)


if __name__ == "__main__":
    print(reference_page())
