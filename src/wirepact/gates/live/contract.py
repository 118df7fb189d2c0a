"""Whether the running server lists the catalog, unchanged."""

from collections.abc import Iterator, Sequence

from wirepact.artifacts.differences import json_differences
from wirepact.findings import Finding
from wirepact.gates.live.plan import Plan
from wirepact.gates.live.record import Json, Visit, across, member
from wirepact.ruledoc import RuleDoc

SERVED_DIFFERS = RuleDoc(
    id="served-differs",
    summary="The running server lists a tool otherwise than the catalog has it, or not at all.",
    why="The schemas, the TypeScript and every other check describe the catalog, and hosts see something else.",
    fix="Change the tool in the manifest and the contracts, and remove the code that rewrites or hides it.",
)
OUTSIDE_CATALOG = RuleDoc(
    id="outside-catalog",
    severity="warning",
    summary="The running server lists a tool that is not in the catalog.",
    why="It has no generated types, and no gate notices when it changes.",
    fix="Give it a [[tools]] entry and a `@server.handler`.",
)


def contract_findings(visits: Sequence[Visit], plan: Plan) -> list[Finding]:
    """How each client's `tools/list` departs from the catalog."""
    return across(visits, lambda visit: _departures(visit, plan))


def _departures(visit: Visit, plan: Plan) -> Iterator[Finding]:
    for name, tool in plan.tools.items():
        if name not in visit.tools:
            yield SERVED_DIFFERS.finding("The running server does not list the tool.", tool=name)
        # An adopted server's catalog is its own list, as one client saw it. It may fit that to other clients.
        elif plan.is_ours:
            for difference in json_differences(_unwrapped(visit, tool), tool, name, ()):
                message = f"The running server has {difference.found}, where the catalog has {difference.expected}."
                yield SERVED_DIFFERS.finding(message, tool=name, path=difference.path)
    for name in visit.tools:
        if name not in plan.tools and (plan.is_ours or not visit.audience.has_apps):
            yield OUTSIDE_CATALOG.finding(tool=name)


def is_wrapped(visit: Visit, tool: Json) -> bool:
    """Whether this client gets the tool's result as `{"result": ...}`, since it takes only objects."""
    return not visit.audience.is_modern and "outputSchema" in tool and member(tool, "outputSchema", "type") != "object"


def _unwrapped(visit: Visit, tool: Json) -> Json:
    """The served tool. Wrapping rewrites references, so the shape of a wrapper is all that is compared."""
    served = visit.tools[tool["name"]]
    if is_wrapped(visit, tool) and member(served, "outputSchema", "required") == ["result"]:
        return {**served, "outputSchema": tool["outputSchema"]}
    return served
