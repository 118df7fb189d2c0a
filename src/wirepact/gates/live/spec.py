"""Whether the server's messages and errors are those of each protocol revision that it offers."""

import json
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, get_args

from wirepact.findings import Finding
from wirepact.gates.live.record import INVALID_PARAMS, Json, Reply, Visit, across
from wirepact.ruledoc import RuleDoc
from wirepact.text import KeyPath, format_path

if TYPE_CHECKING:
    from pydantic import BaseModel

INVALID_MESSAGE = RuleDoc(
    id="invalid-message",
    summary="The server sent a message that the protocol revision in use does not allow.",
    why="A strict client drops the message, and when that is `tools/list`, the whole server.",
    fix="Mend the middleware or handler that builds the message, or stop offering that revision.",
)
UNKNOWN_TOOL_ERROR = RuleDoc(
    id="unknown-tool-error",
    summary="A call to a tool that does not exist got the wrong answer.",
    why="A host cannot tell that its list of tools is out of date.",
    fix="Answer with the JSON-RPC error -32602.",
)
BAD_ARGUMENTS_ERROR = RuleDoc(
    id="bad-arguments-error",
    summary="A call with arguments that the input schema refuses got the wrong answer.",
    why="The tool runs on what it never promised to take, or the model does not learn what to correct.",
    fix="Check the arguments, and answer with a result that has `isError` and says what was wrong.",
)
NOT_PROBED = RuleDoc(
    id="not-probed",
    severity="info",
    summary="No tool could safely be sent bad arguments, so that error was not checked.",
    why="A server that does not check its arguments would run the tool.",
    fix="Mark the tools that change nothing as read-only.",
)

_MAX_PROBLEMS = 5


def spec_findings(visits: Sequence[Visit]) -> list[Finding]:
    """Every reply and notification against its revision's types, and the two errors that every server owes."""
    findings = across(visits, _invalid_messages) + across(visits, _wrong_errors)
    return findings if any(visit.bad_calls for visit in visits) else [*findings, NOT_PROBED.finding()]


def _invalid_messages(visit: Visit) -> Iterator[Finding]:
    from mcp_types.methods import SERVER_NOTIFICATIONS, SERVER_RESULTS
    from mcp_types.version import LATEST_MODERN_VERSION

    for reply in visit.replies:
        revision = LATEST_MODERN_VERSION if reply.method == "server/discover" else visit.audience.revision
        if reply.code is None and (model := SERVER_RESULTS.get((reply.method, revision))):
            tool = reply.params.get("name") if reply.method == "tools/call" else None
            for problem in _problems(_arm_of(model, reply.result), reply.result):
                yield INVALID_MESSAGE.finding(f"The reply to {reply.method} is not valid: {problem}.", tool=tool)
    for method, params in visit.notifications:
        if model := SERVER_NOTIFICATIONS.get((method, visit.audience.revision)):
            for problem in _problems(model, {"jsonrpc": "2.0", "method": method, "params": params}):
                yield INVALID_MESSAGE.finding(f"The notification {method} is not valid: {problem}.")


def _arm_of(model: Any, result: Json) -> Any:
    """A request for input requires so little that any result would pass as one, so `resultType` decides."""
    asks = result.get("resultType") == "input_required"
    return next((arm for arm in get_args(model) if (arm.__name__ == "InputRequiredResult") == asks), model)


def _problems(model: "type[BaseModel]", message: Json) -> list[str]:
    from pydantic import ValidationError

    try:
        parsed = model.model_validate_json(json.dumps(message), strict=True, by_name=False)
    except ValidationError as error:
        problems = [f"`{format_path(each['loc'])}`: {each['msg']}" for each in error.errors()]
    else:
        problems = [f"`{format_path(path)}` is null, and must be left out" for path in _nulls(parsed, ())]
    return problems[:_MAX_PROBLEMS]


def _nulls(value: Any, path: KeyPath) -> Iterator[KeyPath]:
    """The SDK's types write "optional" as "or None", but the protocol admits null only where it admits any value."""
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _nulls(item, (*path, index))
    for name, field in getattr(type(value), "model_fields", {}).items():
        if name in value.model_fields_set and Any not in (field.annotation, *get_args(field.annotation)):
            item, place = getattr(value, name), (*path, field.alias or name)
            yield from [place] if item is None else _nulls(item, place)


def _wrong_errors(visit: Visit) -> Iterator[Finding]:
    if (reply := visit.unknown_tool) and reply.code != INVALID_PARAMS:
        severity = "warning" if reply.result.get("isError") else "violation"
        yield UNKNOWN_TOOL_ERROR.finding(f"A call to an unknown tool got {_outcome(reply)}.", severity=severity)
    for reply in visit.bad_calls:
        # Until 2025-11-25, bad arguments were a protocol error, which hosts keep from the model.
        is_old_way = reply.code == INVALID_PARAMS
        if not reply.result.get("isError") and not (is_old_way and not visit.audience.since("2025-11-25")):
            yield BAD_ARGUMENTS_ERROR.finding(
                f"The arguments {json.dumps(reply.params['arguments'])} got {_outcome(reply)}.",
                severity="warning" if is_old_way else "violation",
                tool=reply.params["name"],
            )


def _outcome(reply: Reply) -> str:
    if reply.code is not None:
        return f"the JSON-RPC error {reply.code}"
    return "a result with `isError`" if reply.result.get("isError") else "a successful result"
