"""Every page of `tools/list`, as the server sent it."""

import json
from hashlib import sha256
from typing import Any

from mcp import ClientSession
from mcp.client import MCPMessage, SendNext
from mcp_types import PaginatedRequestParams

from wirepact.errors import WirepactError
from wirepact.jsontext import parse_json
from wirepact.sources.request import MAX_BYTES, MAX_BYTES_TEXT, unreadable

MAX_PAGES = 1000

_EMPTY_PAGE = {"tools": [], "resultType": "complete", "ttlMs": 0, "cacheScope": "private"}
_END_THE_LIST = "On its last page, the server must leave `nextCursor` out."


class Listing:
    """Reads the tools of a session that has `intercept` as its middleware."""

    def __init__(self, origin: str) -> None:
        self._origin = origin
        self._page: dict[str, Any] = {}

    async def intercept(self, message: MCPMessage[ClientSession], call_next: SendNext) -> dict[str, Any]:
        """Keep a page from the SDK, which would refuse a malformed definition and rewrite or drop others."""
        result = await call_next(message)
        if message.method != "tools/list":
            return result
        self._page = result
        return _EMPTY_PAGE

    async def tools(self, session: ClientSession) -> list[Any]:
        """The definitions on all pages."""
        tools: list[Any] = []
        seen: set[bytes] = set()
        cursor, size = None, 0
        for _ in range(MAX_PAGES):
            await session.list_tools(params=None if cursor is None else PaginatedRequestParams(cursor=cursor))
            listed, cursor = self._page.get("tools"), self._page.get("nextCursor")
            if not isinstance(listed, list):
                raise self._refusal("Its reply to tools/list has no list `tools`.", 'Reply with {"tools": [...]}.')
            content = json.dumps([listed, cursor], separators=(",", ":")).encode()
            if (size := size + len(content)) > MAX_BYTES:
                raise self._refusal(f"Its tools are larger than {MAX_BYTES_TEXT}.", "Make the definitions smaller.")
            tools += parse_reply(content, self._origin)[0]
            if cursor is None:
                return tools
            if not isinstance(cursor, str):
                raise self._refusal("Its `nextCursor` is not a string.", f"Send a string. {_END_THE_LIST}")
            if (digest := sha256(content).digest()) in seen:
                why = " An empty string is a cursor like any other." if cursor == "" else ""
                raise self._refusal("Its list never ends: the same page came twice.", _END_THE_LIST + why)
            seen.add(digest)
        raise self._refusal(f"Its list has not ended after {MAX_PAGES:,} pages.", _END_THE_LIST)

    def _refusal(self, message: str, fix: str) -> WirepactError:
        return unreadable(message, fix, file=self._origin)


def parse_reply(content: bytes, origin: str) -> Any:
    """A server's JSON, held to the same rules as a file's: no NaN, and a bounded depth."""
    try:
        return parse_json(content, origin)
    except WirepactError as error:
        message = f"Its reply cannot be read. {error.findings[0].message}"
        raise unreadable(message, "Mend the server: it must send JSON that any client reads.", file=origin) from None
