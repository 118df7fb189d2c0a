"""The catalog in a JSON document, in whichever form it was saved."""

from typing import Any, BinaryIO

from wirepact.catalog import Catalog, catalog_of_document
from wirepact.jsontext import parse_json
from wirepact.sources.request import MAX_BYTES, MAX_BYTES_TEXT, unreadable

_FORMS = 'Give a list of tools, {"tools": [...]}, the JSON-RPC reply to tools/list, or one tool.'


def catalog_in_stream(stream: BinaryIO, origin: str) -> Catalog:
    """The catalog in a stream of JSON."""
    content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise unreadable(f"It is larger than {MAX_BYTES_TEXT}.", "Check that it is a list of tools.", file=origin)
    return catalog_in(parse_json(content, origin), origin)


def catalog_in(document: Any, origin: str) -> Catalog:
    """The catalog in a list of tools, `{"tools": [...]}`, a JSON-RPC reply or one tool."""
    if isinstance(document, list):
        return Catalog(document, origin=origin)
    if isinstance(document, dict) and "inputSchema" not in document:
        document = _result_of(document, origin)
    if not isinstance(document, dict):
        raise unreadable("It holds no tool definitions.", _FORMS, file=origin)
    if "tools" in document and "inputSchema" not in document:
        return _whole_list(document, origin)
    if document.keys().isdisjoint(("name", "description", "inputSchema")):
        fix = "That is a host's configuration: give the server's address, or its command after `--`."
        raise unreadable("It holds no tool definitions.", fix if "mcpServers" in document else _FORMS, file=origin)
    return Catalog([document], origin=origin)


def _result_of(document: dict[str, Any], origin: str) -> Any:
    if "tools" in document or "name" in document:
        return document
    if error := document.get("error"):
        said = error.get("message") if isinstance(error, dict) else error
        detail = f": {said[:300]}" if isinstance(said, str) else "."
        raise unreadable(f"It holds an error reply{detail}", "Save a reply that lists the tools.", file=origin)
    return document.get("result", document)


def _whole_list(document: dict[str, Any], origin: str) -> Catalog:
    if not isinstance(document["tools"], list):
        raise unreadable("Its `tools` is not a list.", _FORMS, file=origin)
    if document.get("nextCursor") is not None:
        raise unreadable(
            "It holds one page of a longer list: it has a `nextCursor`.",
            "Name the server itself, so that every page is read, or remove that key to take the page as the whole.",
            file=origin,
        )
    return catalog_of_document(document, origin)
