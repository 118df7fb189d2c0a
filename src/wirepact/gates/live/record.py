"""What a server said to each kind of client, as it was on the wire."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from wirepact.findings import Finding
from wirepact.fixtures import Fixture

Json = dict[str, Any]

INVALID_PARAMS = -32602
METHOD_NOT_FOUND = -32601
APPS_EXTENSION = "io.modelcontextprotocol/ui"
APP_MIME_TYPE = "text/html;profile=mcp-app"


@dataclass(frozen=True, slots=True)
class Audience:
    """A kind of client."""

    revision: str
    has_apps: bool = False

    def since(self, revision: str) -> bool:
        """Whether it speaks that revision or a later one. Revisions are dates."""
        return self.revision >= revision

    @property
    def is_modern(self) -> bool:
        """Whether it does without a handshake, and takes results that are not objects."""
        return self.since("2026-07-28")

    def __str__(self) -> str:
        return f"{self.revision} with Apps" if self.has_apps else self.revision


@dataclass(frozen=True, slots=True)
class Reply:
    """The answer to one request: a result, or an error with a code."""

    method: str
    params: Json
    result: Json = field(default_factory=dict)
    code: int | None = None
    error: str = ""

    @property
    def texts(self) -> list[str]:
        """The text blocks of a tool's result."""
        blocks = objects_in(self.result.get("content"))
        return [str(block.get("text")) for block in blocks if block.get("type") == "text"]

    @property
    def failure(self) -> str | None:
        """The error, in words."""
        return None if self.code is None else f"error {self.code}: {self.error[:300]}"


@dataclass
class Visit:
    """One client's talk with the server. `replies` has all of it; the other fields pick out what a check needs."""

    audience: Audience
    replies: list[Reply] = field(default_factory=list)
    notifications: list[tuple[str, Json]] = field(default_factory=list)
    capabilities: Json = field(default_factory=dict)
    tools: dict[str, Json] = field(default_factory=dict)
    unknown_tool: Reply | None = None
    bad_calls: list[Reply] = field(default_factory=list)
    fixture_calls: list[tuple[Fixture, Reply]] = field(default_factory=list)

    def replies_to(self, method: str) -> list[Reply]:
        """In order: a list may have several pages."""
        return [reply for reply in self.replies if reply.method == method]


def objects_in(value: Any) -> list[Json]:
    """The objects of what should be an array of them. The check of the messages reports it when it is not."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def member(value: Any, *keys: str) -> Any:
    """What is at these keys, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def across(visits: Sequence[Visit], check: Callable[[Visit], Iterable[Finding]]) -> list[Finding]:
    """Each finding once. One that only some clients meet says which."""
    audiences: dict[Finding, dict[Audience, None]] = {}
    for visit in visits:
        for finding in check(visit):
            audiences.setdefault(finding, {})[visit.audience] = None
    return [
        finding
        if len(met) == len(visits)
        else replace(finding, message=f"{finding.message} (Under {', '.join(map(str, met))}.)")
        for finding, met in audiences.items()
    ]
