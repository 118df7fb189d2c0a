"""What the page can ask for. page/src/api.ts has the same names, as `Routes`.

Arguments and results travel as JSON text, so that JavaScript rounds no large integer on the way.
"""

import json
import time
from contextlib import suppress
from typing import Any

import anyio.to_thread
from mcp import Client
from pydantic_core import PydanticSerializationError, to_json

from wirepact.catalog import Catalog
from wirepact.errors import WirepactError
from wirepact.findings import Example, Finding
from wirepact.fixtures import save_fixture
from wirepact.jsontext import parse_json
from wirepact.preview.board import shown
from wirepact.preview.children import Backend
from wirepact.preview.frames import Frame, Frames, frame_of
from wirepact.preview.session import Session
from wirepact.schema.explain import Checker
from wirepact.typescript import typescript_by_tool

Json = dict[str, Any]


class Actions:
    """Each public method is a route. Its parameters are the keys of the request, and all are text."""

    def __init__(self, session: Session, frames: Frames) -> None:
        self._session = session
        self._frames = frames
        self._last_good_frames: dict[str, Frame] = {}
        self._typescript: tuple[Catalog | None, dict[str, str]] = None, {}

    async def call(self, tool: str, arguments: str) -> Json:
        given, server = _arguments_in(arguments), self._session.board["server"]
        _require_sendable(tool, given)
        # While a step has failed, the definition may be newer than the server that answers.
        definition = {} if self._session.board["errors"] or self._session.board["busy"] else self._definition(tool)

        async def timed(client: Client) -> tuple[float, Json]:
            began = time.perf_counter()
            result = await client.call_tool(tool, given)
            return time.perf_counter() - began, result.model_dump(mode="json", by_alias=True, exclude_unset=True)

        seconds, result = await self._backend().ask(timed)
        return _answer(result, definition) | {"milliseconds": seconds * 1000, "server": server}

    async def show_fixture(self, tool: str, name: str) -> Json:
        value = self._session.saved_calls.result_of(tool, name)
        result = {"content": [{"type": "text", "text": _compact(value)}], "structuredContent": value}
        return _answer(result, self._definition(tool)) | {"milliseconds": None, "server": None}

    async def save_fixture(self, tool: str, name: str, arguments: str, result: str | None) -> Json:
        hints = self._definition(tool).get("annotations")
        fixture = save_fixture(
            self._session.manifest.root,
            tool,
            name,
            _arguments_in(arguments),
            None if result is None else Example(parse_json(result.encode(errors="backslashreplace"), "result")),
            run=isinstance(hints, dict) and hints.get("readOnlyHint") is True,
        )
        self._session.saved_calls.load()
        return {"file": fixture.file}

    async def typescript(self, tool: str) -> Json:
        catalog = self._session.catalog
        if self._typescript[0] is not catalog:
            self._typescript = catalog, await anyio.to_thread.run_sync(typescript_by_tool, catalog)
        return {"text": self._typescript[1].get(tool, "// This tool has no contract, so contracts.ts leaves it out.")}

    async def frame(self, uri: str) -> Json:
        await self._session.bundled()
        try:
            self._last_good_frames[uri] = frame_of(await self.resource(uri), await self._listed_meta(uri))
        except WirepactError:
            # The page says why the App does not build, and goes on showing the last one that did.
            if uri not in self._last_good_frames or not self._session.board["errors"]:
                raise
        frame = self._last_good_frames[uri]
        return {"address": f"/frame/{self._frames.offer(frame)}", "policy": frame.policy, "meta": frame.meta}

    async def resource(self, uri: str) -> Json:
        _require_sendable(uri)
        result = await self._backend().ask(lambda client: client.read_resource(uri))
        return result.model_dump(mode="json", by_alias=True, exclude_none=True)

    async def restart(self) -> Json:
        self._session.restart()
        return {}

    async def _listed_meta(self, uri: str) -> Json | None:
        # A server need not list its Apps, or list at all.
        with suppress(WirepactError):
            listing = await self._backend().ask(lambda client: client.list_resources())
            return next((each.meta for each in listing.resources if each.uri == uri), None)
        return None

    def _backend(self) -> Backend:
        if self._session.backend is None:
            raise WirepactError.of("no-server", "No server is running.", help="Mend the error, or wait for its start.")
        return self._session.backend

    def _definition(self, tool: str) -> Json:
        return next((known for known in self._session.board["tools"] if known["name"] == tool), {})


def _arguments_in(text: str) -> Json:
    arguments = parse_json(text.strip().encode(errors="backslashreplace") or b"{}", "arguments")
    if not isinstance(arguments, dict):
        raise WirepactError.of("bad-arguments", "Arguments are a JSON object.", help='Write them as {"name": value}.')
    return arguments


def _require_sendable(*values: Any) -> None:
    """A request that the SDK cannot encode would end the connection."""
    try:
        to_json(values)
    except PydanticSerializationError:
        message = "The request holds half of a surrogate pair, or is nested too deeply to send."
        raise WirepactError.of("bad-arguments", message, help="Write whole characters, in fewer levels.") from None


def _answer(result: Json, definition: Json) -> Json:
    has_value = "structuredContent" in result
    value = result.get("structuredContent")
    blocks = result.setdefault("content", [])
    return {
        "result": result,
        "structured": json.dumps(value, indent=2, ensure_ascii=False) if has_value else None,
        "modelBytes": sum(_size(block["text"] if "text" in block else _compact(block)) for block in blocks),
        "appBytes": _size(_compact(value)) if has_value else 0,
        "findings": shown(_breaches(value, definition) if has_value and not result.get("isError") else []),
    }


def _breaches(value: Any, definition: Json) -> list[Finding]:
    """Where a fixture, or the result of an adopted server, is not what the tool promises."""
    try:
        mismatches = Checker(definition.get("outputSchema") or {}).explain(value)
    except ValueError:
        # The schema is invalid, which is among the tool's findings already.
        return []
    return [Finding(rule="output-mismatch", path=each.path, message=each.message) for each in mismatches]


def _compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
