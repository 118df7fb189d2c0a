"""Talking to a server as each kind of client, and keeping what it says."""

from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager, suppress
from copy import deepcopy
from dataclasses import replace
from typing import Any

import mcp_types as types
from mcp import Client, ClientSession, ConnectionClosedError, MCPError, RequestTimeoutError
from mcp.client import MCPMessage, NotificationFilter, SendNext
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, LATEST_HANDSHAKE_VERSION, LATEST_MODERN_VERSION
from pydantic import ValidationError

from wirepact.errors import WirepactError
from wirepact.fixtures import Fixture
from wirepact.gates.live.plan import Plan
from wirepact.gates.live.record import APP_MIME_TYPE, APPS_EXTENSION, Audience, Json, Reply, Visit, member, objects_in
from wirepact.sources.blocking import run_blocking
from wirepact.sources.listing import MAX_PAGES

Connect = Callable[..., AbstractAsyncContextManager[Client]]
"""Takes the keyword arguments of the SDK's client."""

REPLY_SECONDS = 60

_NO_SUCH_NAME = "wirepact_probe_no_such_name"
_OPENINGS = ("initialize", "server/discover")


def visit_server(connect: Connect, plan: Plan) -> list[Visit]:
    """A visit under each revision that the server offers, newest first; with Apps too, if it has any."""
    kinds = [False, True] if any(member(tool, "_meta", "ui") for tool in plan.tools.values()) else [False]
    modern = [Audience(LATEST_MODERN_VERSION, has_apps) for has_apps in kinds]
    older = [
        Audience(revision, has_apps)
        for revision in reversed(HANDSHAKE_PROTOCOL_VERSIONS)
        for has_apps in (kinds if revision == LATEST_HANDSHAKE_VERSION else [False])
    ]
    # Starting a server is most of the cost. Ours takes a new handshake on an open connection; others may not.
    connections = [modern, older] if plan.is_ours else [modern, *([audience] for audience in older)]

    async def visit_all() -> list[Visit]:
        probe = _Probe(plan)
        for audiences in connections:
            await probe.connect_as(connect, audiences)
        if plan.writing and probe.visits:
            await probe.write(connect)
        return probe.visits

    return run_blocking(visit_all)


class _Probe:
    def __init__(self, plan: Plan) -> None:
        self.visits: list[Visit] = []
        self._plan = plan
        self._visit = Visit(Audience(LATEST_MODERN_VERSION))

    async def connect_as(self, connect: Connect, audiences: Sequence[Audience]) -> None:
        self._visit = Visit(audiences[0])
        try:
            async with self._connected(connect) as client:
                await self._visit_if_offered(client.session)
                for audience in audiences[1:]:
                    self._visit = Visit(audience)
                    await self._open_again(client.session)
                    await self._visit_if_offered(client.session)
        except WirepactError:
            handshakes = self._visit.replies_to("initialize")
            declined = handshakes and handshakes[-1].code in (types.UNSUPPORTED_PROTOCOL_VERSION, types.INVALID_PARAMS)
            if not (declined and self.visits):
                raise

    async def write(self, connect: Connect) -> None:
        """Come back as the first client, for the fixtures that may change things."""
        self._visit = self.visits[0]
        async with self._connected(connect) as client:
            await self._run(client.session, self._plan.writing)

    def _connected(self, connect: Connect) -> AbstractAsyncContextManager[Client]:
        options: dict[str, Any] = {} if self._visit.audience.is_modern else {"mode": "legacy"}
        return connect(middleware=[self._tap, NotificationFilter(self._note)], **options)

    async def _tap(self, message: MCPMessage[ClientSession], call_next: SendNext) -> Json:
        """Speak as the present audience, and keep each reply before the SDK tidies or refuses it."""
        if message.is_notification:
            return await call_next(message)
        audience = self._visit.audience
        capabilities = {"extensions": {APPS_EXTENSION: {"mimeTypes": [APP_MIME_TYPE]}}} if audience.has_apps else {}
        if message.method == "initialize" and not audience.is_modern:
            params = {**message.params, "protocolVersion": audience.revision, "capabilities": capabilities}
            message = replace(message, params=params)
        elif types.CLIENT_CAPABILITIES_META_KEY in message.meta:
            message = message.with_meta({types.CLIENT_CAPABILITIES_META_KEY: capabilities})
        try:
            result = await call_next(message)
        except MCPError as error:
            self._visit.replies.append(Reply(message.method, dict(message.params), {}, error.code, error.message))
            raise
        self._visit.replies.append(Reply(message.method, dict(message.params), deepcopy(result)))
        return result

    def _note(self, message: MCPMessage[ClientSession]) -> MCPMessage[ClientSession]:
        self._visit.notifications.append((message.method, dict(message.params)))
        return message

    async def _ask(self, session: ClientSession, method: str, **params: Any) -> Reply:
        try:
            with suppress(ValidationError):
                request = types.Request[Json, str](method=method, params=params)
                await session.send_request(request, types.Result, request_read_timeout_seconds=REPLY_SECONDS)
        except MCPError as error:
            if isinstance(error, ConnectionClosedError | RequestTimeoutError):
                raise
        return self._visit.replies[-1]

    async def _open_again(self, session: ClientSession) -> None:
        if not self._visit.audience.is_modern:
            await self._ask(session, "initialize", clientInfo={"name": "wirepact", "version": "0"})
            await session.send_notification(types.InitializedNotification())
        elif session.discover_result is not None:
            await self._ask(session, "server/discover")

    async def _visit_if_offered(self, session: ClientSession) -> None:
        visit = self._visit
        opening = next((reply for reply in reversed(visit.replies) if reply.method in _OPENINGS), None)
        if opening is None or opening.code is not None:
            return
        # A server that lacks the revision names another, which is visited as well as any.
        if opening.method == "initialize":
            visit.audience = replace(visit.audience, revision=str(opening.result.get("protocolVersion")))
        if any(earlier.audience == visit.audience for earlier in self.visits):
            return
        capabilities = opening.result.get("capabilities")
        visit.capabilities = capabilities if isinstance(capabilities, dict) else {}
        await self._try_features(session)
        await self._try_refusals(session)
        await self._run(session, self._plan.repeatable if self.visits else self._plan.reading)
        self.visits.append(visit)

    async def _try_features(self, session: ClientSession) -> None:
        visit = self._visit
        cursor: Json = {}
        for _ in range(MAX_PAGES):
            page = (await self._ask(session, "tools/list", **cursor)).result
            visit.tools |= {str(tool.get("name")): tool for tool in objects_in(page.get("tools"))}
            if page.get("nextCursor") is None:
                break
            cursor = {"cursor": page["nextCursor"]}
        for method in ("resources/list", "prompts/list"):
            await self._ask(session, method)
        reference, argument = {"type": "ref/prompt", "name": _NO_SUCH_NAME}, {"name": "probe", "value": ""}
        await self._ask(session, "completion/complete", ref=reference, argument=argument)
        if not visit.audience.is_modern:
            await self._ask(session, "logging/setLevel", level="info")
        if visit.audience.has_apps:
            addresses = (member(tool, "_meta", "ui", "resourceUri") for tool in visit.tools.values())
            for address in dict.fromkeys(address for address in addresses if isinstance(address, str)):
                await self._ask(session, "resources/read", uri=address)

    async def _try_refusals(self, session: ClientSession) -> None:
        visit, plan = self._visit, self._plan
        visit.unknown_tool = await self._ask(session, "tools/call", name=_NO_SUCH_NAME, arguments={})
        for name, arguments in plan.bad_arguments.items():
            # The proof that they are invalid holds only for the catalog's schema.
            if member(visit.tools.get(name), "inputSchema") == plan.tools[name]["inputSchema"]:
                visit.bad_calls.append(await self._ask(session, "tools/call", name=name, arguments=arguments))

    async def _run(self, session: ClientSession, fixtures: Sequence[Fixture]) -> None:
        for fixture in fixtures:
            with suppress(RequestTimeoutError):
                await self._ask(session, "tools/call", name=fixture.tool, arguments=fixture.arguments)
            self._visit.fixture_calls.append((fixture, self._visit.replies[-1]))
