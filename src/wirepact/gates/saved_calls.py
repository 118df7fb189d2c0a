"""Fixtures: whether each fits the schemas, and whether the server gives what it says."""

import json
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from wirepact.artifacts.differences import json_differences
from wirepact.catalog import Catalog
from wirepact.findings import Finding
from wirepact.fixtures import Fixture, load_fixtures
from wirepact.gates.live.contract import is_wrapped
from wirepact.gates.live.plan import Plan
from wirepact.gates.live.record import Json, Reply, Visit, member
from wirepact.ruledoc import RuleDoc
from wirepact.schema.explain import Checker
from wirepact.text import format_path, nearest

STALE_FIXTURE = RuleDoc(
    id="stale-fixture",
    summary="A fixture does not fit its tool's schemas, or its tool is gone.",
    why="A call that used to work no longer does, for clients too; and an App previewed with it misleads.",
    fix="If the change to the contract was meant, bring the fixture in line with it.",
)
FIXTURE_FAILED = RuleDoc(
    id="fixture-failed",
    summary="Running a fixture did not give a good result.",
    why="A client that makes this call gets an error, or something other than was saved.",
    fix="Mend the handler or the fixture. `wirepact call` makes the call, and shows the server's log.",
)

_MAX_QUOTED = 200


def checked_fixtures(root: Path, catalog: Catalog) -> tuple[list[Fixture], list[Finding]]:
    """The fixtures that fit the schemas, and what is wrong with the rest."""
    fixtures, findings = load_fixtures(root)
    tools = {tool["name"]: tool for tool in catalog.tools}
    sound = []
    for fixture in fixtures:
        if misfits := list(_misfits(fixture, tools)):
            findings += misfits
        else:
            sound.append(fixture)
    return sound, findings


def run_findings(visits: Sequence[Visit], plan: Plan) -> list[Finding]:
    """What went wrong when each fixture was run, for the first client that it went wrong for."""
    failed: dict[Path, list[Finding]] = {}
    for visit in visits:
        under = "" if visit is visits[0] else f" (Under {visit.audience}.)"
        for fixture, reply in visit.fixture_calls:
            tool = plan.tools[fixture.tool]
            failed[fixture.path] = failed.get(fixture.path) or [
                FIXTURE_FAILED.finding(message + under, help=_fix(fixture), tool=fixture.tool, file=fixture.file)
                for message in _failures(fixture, reply, tool, is_wrapped(visit, tool))
            ]
    return [finding for findings in failed.values() for finding in findings]


def _fix(fixture: Fixture) -> str:
    arguments = json.dumps(fixture.arguments, ensure_ascii=False)
    if len(arguments) > _MAX_QUOTED:
        return FIXTURE_FAILED.fix
    call = shlex.join(["wirepact", "call", fixture.tool, arguments])
    return f"Mend the handler or the fixture. For the result and the server's log, run: {call}"


def _misfits(fixture: Fixture, tools: dict[str, Json]) -> Iterator[Finding]:
    if fixture.tool not in tools:
        near = nearest(fixture.tool, tools)
        fix = "Name the folder after a tool, or remove it." + (f" Did you mean fixtures/{near}/?" if near else "")
        yield STALE_FIXTURE.finding(f"There is no tool {fixture.tool!r}.", help=fix, file=fixture.file)
        return
    tool = tools[fixture.tool]
    messages = _breaches("arguments", fixture.arguments, tool["inputSchema"])
    if fixture.result:
        messages += _breaches("result", fixture.result.value, tool.get("outputSchema", True))
    for message in messages:
        yield STALE_FIXTURE.finding(message, tool=fixture.tool, file=fixture.file)


def _failures(fixture: Fixture, reply: Reply, tool: Json, wrapped: bool) -> list[str]:
    if reply.code is not None or reply.result.get("isError"):
        return [f"The call failed: {reply.failure or ' '.join(reply.texts)[:500]}"]
    if reply.result.get("resultType") == "input_required":
        return ["The tool asks the user for input, which a fixture cannot give."]
    holder, key = (reply.result.get("structuredContent"), "result") if wrapped else (reply.result, "structuredContent")
    if not (isinstance(holder, dict) and key in holder):
        return ["The call gave no structured result."] if fixture.exact or "outputSchema" in tool else []
    value = member(holder, key)
    if breaches := _breaches("result", value, tool.get("outputSchema", True)):
        return [f"The call's result breaks the output schema. {breach}" for breach in breaches]
    if not (fixture.exact and fixture.result):
        return []
    return [
        f"`{format_path(each.path or ())}` is {each.found}, where the fixture has {each.expected}."
        for each in json_differences(_as_json(value), _as_json(fixture.result.value), None, ("result",))
    ]


def _breaches(key: str, value: Any, schema: Any) -> list[str]:
    mismatches = Checker(schema, formats=True).explain(value)
    return [f"`{format_path((key, *each.path))}`: {each.message.removesuffix('.')}." for each in mismatches]


def _as_json(value: Any) -> Any:
    """In JSON, 1.0 is 1."""
    return json.loads(json.dumps(value), parse_float=lambda text: int(n) if (n := float(text)).is_integer() else n)
