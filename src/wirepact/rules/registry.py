"""Finds the rules where they are declared, so that adding one touches one file."""

from functools import cache
from importlib import import_module

from wirepact.ruledoc import RuleDoc, declared_in

FAMILIES = {
    "contract": ("contract", "root"),
    "spec": ("spec_tools", "spec_schemas", "spec_headers"),
    "host": ("host_names", "host_schemas", "host_keywords", "host_sizes", "host_annotations"),
}
"""The modules that declare rules."""


@cache
def rules_of(family: str) -> dict[str, RuleDoc]:
    """A family's rules by id, in the order of their declarations."""
    return declared_in(import_module(f"wirepact.rules.{module}") for module in FAMILIES[family])


def rule_ids() -> list[str]:
    """The id of every rule."""
    return [rule for family in FAMILIES for rule in rules_of(family)]


def is_rule(rule: str) -> bool:
    """Loads no more families than it must: a server that waives `no-properties` asks on every start."""
    return any(rule in rules_of(family) for family in FAMILIES)
