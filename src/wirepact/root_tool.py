"""The root-tool contract: what a tool needs before it is served at a root `tools/list`.

A tool is a mapping or the SDK's `Tool`; anything else gives findings, never an exception. `ignore` takes
waivers as the manifest does: RULE, or RULE:TOOL.
"""

from collections.abc import Iterable, Iterator
from typing import TypeVar, cast

from wirepact.findings import Finding
from wirepact.rules.contract import NonBlankString, Properties, Property, RootInputSchema, RootToolDef
from wirepact.rules.literals import expansion_view, is_literal_form
from wirepact.rules.root import RootToolContractError, format_findings, report, tool_label

__all__ = [
    "Finding",
    "NonBlankString",
    "Properties",
    "Property",
    "RootInputSchema",
    "RootToolContractError",
    "RootToolDef",
    "assert_root_tool",
    "assert_root_tools",
    "conforms",
    "def_root_tool",
    "expansion_view",
    "format_findings",
    "is_literal_form",
    "report",
    "tool_label",
    "violations",
    "warnings",
]

_T = TypeVar("_T")


def violations(tool: object, *, ignore: Iterable[str] = ()) -> list[Finding]:
    """How the tool breaks the contract; `[]` when it conforms."""
    return next(iter(report([tool], ignore=ignore).violations.values()), [])


def warnings(tool: object, *, ignore: Iterable[str] = ()) -> list[Finding]:
    """What the contract advises and the tool lacks."""
    return next(iter(report([tool], ignore=ignore).warnings.values()), [])


def conforms(tool: object, *, ignore: Iterable[str] = ()) -> bool:
    """Whether the tool has no violation."""
    return not violations(tool, ignore=ignore)


def assert_root_tools(tools: _T, *, ignore: Iterable[str] = ()) -> _T:
    """The tools, or one RootToolContractError that names every offender. An iterator comes back unspent."""
    if isinstance(tools, Iterator):
        return cast(_T, iter(assert_root_tools(list(tools), ignore=ignore)))
    if offenders := report(tools, ignore=ignore).violations:
        raise RootToolContractError(*(finding for findings in offenders.values() for finding in findings))
    return tools


def assert_root_tool(tool: _T, *, ignore: Iterable[str] = ()) -> _T:
    """The tool, or a RootToolContractError."""
    assert_root_tools([tool], ignore=ignore)
    return tool


def def_root_tool(tool: _T, *, ignore: Iterable[str] = ()) -> _T:
    """Marks a definition: it is checked when its module loads, and before that by `wirepact check --static`."""
    return assert_root_tool(tool, ignore=ignore)
