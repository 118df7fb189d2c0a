"""Holding tool definitions to the root-tool contract, in whatever form they come."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from wirepact.errors import WirepactError
from wirepact.findings import Finding
from wirepact.ruledoc import RuleDoc
from wirepact.rules.contract import CONTRACT
from wirepact.rules.quoting import kind_of
from wirepact.rules.waivers import Waivers
from wirepact.text import printable

UNNAMED = "<unnamed>"

NO_TOOLS = RuleDoc(
    id="no-tools",
    summary="There is no tool to check.",
    why="A check of nothing passes whatever is wrong. Mostly it means a wrong source, or tools that did not register.",
    fix="Add a tool, or check the source that has them.",
)

ByLabel = dict[str, list[Finding]]


@dataclass(frozen=True, slots=True)
class RootToolReport:
    """How many tools were checked, and the findings of those that have any, by label."""

    checked: int
    violations: ByLabel
    warnings: ByLabel


class RootToolContractError(WirepactError):
    """Tools break the root-tool contract. `violations` has every offender's findings, by label."""

    def __init__(self, *findings: Finding) -> None:
        super().__init__(*findings)
        self.violations = _by_label(findings)

    def __str__(self) -> str:
        return f"The root-tool contract is broken:\n{format_findings(self.violations)}"


def tool_label(tool: object) -> str:
    """The tool's name, or a placeholder when it has none."""
    definition = _definition(tool)
    name = definition.get("name") if isinstance(definition, Mapping) else None
    return name if isinstance(name, str) and name.strip() else UNNAMED


def contract_findings(tool: object, label: str | None = None, file: str | None = None) -> list[Finding]:
    """The violations and warnings of one tool, or of any junk."""
    definition = _definition(tool)
    label, cause = label or tool_label(definition), ""
    if not isinstance(definition, Mapping):
        definition, cause = {}, f" The definition is {kind_of(definition)}, not an object."
    return [
        Finding(
            rule=rule.id,
            severity=rule.severity,
            tool=label,
            path=path,
            message=message + cause,
            help=rule.fix.replace(":TOOL", f":{printable(label)}"),
            file=file,
        )
        for rule, path, message in CONTRACT.breaks_inside(definition)
    ]


def report(tools: object, *, ignore: Iterable[str] = ()) -> RootToolReport:
    """The findings of a list of tools. Tools that share a label share its entry."""
    waivers, listed = Waivers.parse(ignore), tools_in(tools)
    findings = waivers.apply(finding for tool in listed for finding in contract_findings(tool))
    return RootToolReport(
        len(listed),
        _by_label(finding for finding in findings if finding.severity == "violation"),
        _by_label(finding for finding in findings if finding.severity == "warning"),
    )


def format_findings(by_label: Mapping[str, Sequence[Finding]]) -> str:
    """One line for each finding."""
    return "\n".join(
        str(finding if finding.tool == label else replace(finding, tool=label))
        for label, findings in by_label.items()
        for finding in findings
    )


def tools_in(tools: object) -> list[Any]:
    """The members of a list of tools, or of a `tools/list` result. Anything else is taken for one tool."""
    listed = tools.get("tools", tools) if isinstance(tools, Mapping) else getattr(tools, "tools", tools)
    is_one = isinstance(listed, str | bytes | Mapping) or hasattr(listed, "model_dump")
    return list(listed) if isinstance(listed, Iterable) and not is_one else [listed]


def _definition(tool: Any) -> Any:
    """The SDK's `Tool` as the wire carries it; anything else as it is."""
    if not isinstance(tool, dict) and hasattr(tool, "model_dump"):
        # What cannot be dumped is junk, and is reported as that.
        with suppress(Exception):
            return tool.model_dump(by_alias=True, exclude_none=True, warnings=False)
    return tool


def _by_label(findings: Iterable[Finding]) -> ByLabel:
    by_label = defaultdict(list)
    for finding in findings:
        by_label[finding.tool or UNNAMED].append(finding)
    return dict(by_label)
