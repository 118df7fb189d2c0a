"""Whether what the server advertises works, what works is advertised, and every client is served."""

from collections.abc import Iterator, Sequence

from wirepact.findings import Finding
from wirepact.gates.live.record import (
    APP_MIME_TYPE,
    APPS_EXTENSION,
    METHOD_NOT_FOUND,
    Reply,
    Visit,
    across,
    member,
    objects_in,
)
from wirepact.ruledoc import RuleDoc

BROKEN_CAPABILITY = RuleDoc(
    id="broken-capability",
    summary="The server advertises something that does not work.",
    why="Hosts use what is advertised, and some drop a server that then fails.",
    fix="Answer the method, or stop advertising it.",
)
HIDDEN_CAPABILITY = RuleDoc(
    id="hidden-capability",
    summary="The server offers something that it does not advertise.",
    why="A host never asks for what is not advertised.",
    fix="Add it to the server's capabilities.",
)
UNREADABLE_APP = RuleDoc(
    id="unreadable-app",
    summary="A tool's App cannot be read as an HTML resource.",
    why="The host shows an empty frame or an error in place of the result.",
    fix=f"Serve the App's `ui://` address with its HTML, as `{APP_MIME_TYPE}`.",
)
APP_ONLY_ANSWER = RuleDoc(
    id="app-only-answer",
    summary="A tool with an App gives a client without Apps nothing to read.",
    why="That client builds the model's input from `content`, so the model gets no answer.",
    fix="Return the value itself, so that its JSON is sent as text too.",
)

_LISTS = {"tools": "tools/list", "resources": "resources/list", "prompts": "prompts/list"}


def capability_findings(visits: Sequence[Visit]) -> list[Finding]:
    """Each capability against the method behind it, and each App as a host would meet it."""
    return across(visits, _mismatched) + across(visits, _app_problems)


def _mismatched(visit: Visit) -> Iterator[Finding]:
    for capability, reply, is_broken, is_in_use in _evidence(visit):
        is_advertised = visit.capabilities.get(capability) is not None
        if is_advertised and is_broken:
            yield BROKEN_CAPABILITY.finding(f"`{capability}` is advertised, but {reply.method} gives {reply.failure}")
        elif is_in_use and not is_advertised:
            yield HIDDEN_CAPABILITY.finding(f"{reply.method} works, but `{capability}` is not advertised.")
    has_apps = any(member(tool, "_meta", "ui", "resourceUri") for tool in visit.tools.values())
    # Earlier revisions have no place for an extension.
    if has_apps and visit.audience.is_modern and member(visit.capabilities, "extensions", APPS_EXTENSION) is None:
        yield HIDDEN_CAPABILITY.finding(f"Tools have Apps, but the extension `{APPS_EXTENSION}` is not advertised.")


def _evidence(visit: Visit) -> Iterator[tuple[str, Reply, bool, bool]]:
    """A capability, a reply that bears on it, whether that shows it broken, and whether it shows it in use."""
    for capability, method in _LISTS.items():
        for reply in visit.replies_to(method):
            yield capability, reply, reply.code is not None, bool(reply.result.get(capability))
    for reply in visit.replies_to("logging/setLevel"):
        yield "logging", reply, reply.code is not None, reply.code is None
    for reply in visit.replies_to("completion/complete"):
        # The prompt in the question does not exist, so any other error is a fair answer.
        is_in_use = reply.code is None and visit.audience.since("2025-03-26")
        yield "completions", reply, reply.code == METHOD_NOT_FOUND, is_in_use


def _app_problems(visit: Visit) -> Iterator[Finding]:
    for reply in visit.replies_to("resources/read"):
        pages = [page for page in objects_in(reply.result.get("contents")) if page.get("mimeType") == APP_MIME_TYPE]
        if not any(page.get("text") or page.get("blob") for page in pages):
            outcome = reply.failure or f"no content of the type {APP_MIME_TYPE}."
            yield UNREADABLE_APP.finding(f"Reading {reply.params['uri']} gives {outcome}")
    for fixture, reply in visit.fixture_calls:
        has_app = member(visit.tools.get(fixture.tool), "_meta", "ui", "resourceUri")
        if has_app and not visit.audience.has_apps and "structuredContent" in reply.result and not any(reply.texts):
            yield APP_ONLY_ANSWER.finding(tool=fixture.tool, file=fixture.file)
