"""Compares two definitions of one tool."""

from collections.abc import Iterator, Mapping
from typing import Any

from wirepact.diff.changes import Change, listed, shown
from wirepact.diff.nodes import text_of
from wirepact.diff.schemas import compare_schemas
from wirepact.text import KeyPath

Tool = Mapping[str, Any]

_HINTS = {
    "readOnlyHint": (True, "is read-only", "is no longer read-only"),
    "destructiveHint": (False, "only adds", "may now destroy data"),
    "idempotentHint": (True, "is idempotent", "is no longer safe to repeat"),
    "openWorldHint": (False, "stays within its own domain", "may now reach outside its own domain"),
}
"""For each, the value that is a promise. The protocol's default is always the other."""
_IMPLIED_BY_READ_ONLY = ("destructiveHint", "idempotentHint")
_MISPLACED = {"input_schema": "inputSchema", "parameters": "inputSchema", "output_schema": "outputSchema"}
"""Where the SDK's Python names, and the APIs of models, put a schema."""
_FLAT_URI = "ui/resourceUri"
"""The older spelling of `_meta.ui.resourceUri`."""
_AUDIENCES = {"model": "by the model", "app": "by an App"}
_WAYS_TO_CALL = {"forbidden": {"directly"}, "optional": {"directly", "as a task"}, "required": {"as a task"}}
_DESCRIPTIVE: dict[KeyPath, str] = {
    ("description",): "description",
    ("title",): "title",
    ("annotations", "title"): "title",
    ("icons",): "icon",
}


def compare_tools(old: Tool, new: Tool) -> Iterator[Change]:
    """Every change from one definition to the other."""
    yield from _misplaced_changes(old, new)
    yield from _schema_changes("inputSchema", old.get("inputSchema", {}), new.get("inputSchema", {}))
    yield from _output_changes(old.get("outputSchema"), new.get("outputSchema"))
    yield from _hint_changes(old, new)
    yield from _access_changes(("_meta", "ui", "visibility"), _audiences(old), _audiences(new))
    yield from _access_changes(("execution", "taskSupport"), _ways_to_call(old), _ways_to_call(new))
    yield from _app_changes(old, new)
    yield from _description_changes(old, new)


def _at(value: Any, *keys: str | int) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value


def _misplaced_changes(old: Tool, new: Tool) -> Iterator[Change]:
    for key, meant in _MISPLACED.items():
        if meant not in old and meant not in new and text_of(old.get(key)) != text_of(new.get(key)):
            message = f"`{key}` changed, and was not compared: the protocol reads only `{meant}`."
            help = "Save the tools as `tools/list` carries them; from Python, with `model_dump(by_alias=True)`."
            yield Change("undecided", (key,), message, [key, old.get(key), new.get(key)], help)


def _schema_changes(key: str, old: Any, new: Any) -> list[Change]:
    return [] if text_of(old) == text_of(new) else compare_schemas(key, old, new)


def _output_changes(old: Any, new: Any) -> list[Change]:
    path = ("outputSchema",)
    if old is not None and new is None:
        return [Change("output-schema-removed", path, "The tool no longer has an output schema.")]
    if old is None and new is not None:
        return [Change("safe-change", path, "The tool now has an output schema.", path)]
    return _schema_changes("outputSchema", old, new)


def _promises(tool: Tool) -> set[str]:
    stated = {hint for hint, (promise, _, _) in _HINTS.items() if _at(tool, "annotations", hint) is promise}
    return stated.union(_IMPLIED_BY_READ_ONLY) if "readOnlyHint" in stated else stated


def _hint_changes(old: Tool, new: Tool) -> Iterator[Change]:
    before, after = _promises(old), _promises(new)
    changed = before ^ after
    implied = changed.intersection(_IMPLIED_BY_READ_ONLY) if "readOnlyHint" in changed else set()
    for hint, (_, gained, lost) in _HINTS.items():
        path = ("annotations", hint)
        if hint in (changed - implied) & after:
            yield Change("safe-change", path, f"The tool now says that it {gained}.", hint)
        elif hint in changed - implied:
            also = sorted(implied) if hint == "readOnlyHint" else []
            message = f"The tool {listed([lost, *(_HINTS[other][2] for other in also)], 'and')}."
            is_absent = _at(new, *path) is None
            help = f"`{hint}` is absent, which means {shown(not _HINTS[hint][0])}." if is_absent else None
            yield Change("hint-weakened", path, message, [hint, also], help)


def _audiences(tool: Tool) -> set[str]:
    stated = _at(tool, "_meta", "ui", "visibility")
    return {words for name, words in _AUDIENCES.items() if not isinstance(stated, list) or name in stated}


def _ways_to_call(tool: Tool) -> set[str]:
    return _WAYS_TO_CALL.get(str(_at(tool, "execution", "taskSupport")), _WAYS_TO_CALL["forbidden"])


def _access_changes(path: KeyPath, old: set[str], new: set[str]) -> Iterator[Change]:
    for rule, verb, ways in (("access-narrowed", "can no longer", old - new), ("safe-change", "can now", new - old)):
        for way in sorted(ways):
            yield Change(rule, path, f"The tool {verb} be called {way}.", way)


def _app_changes(old: Tool, new: Tool) -> Iterator[Change]:
    """Only whether there is an App: its address changes whenever its content does."""
    had, has = (bool(_at(tool, "_meta", "ui", "resourceUri") or _at(tool, "_meta", _FLAT_URI)) for tool in (old, new))
    if had and not has:
        yield Change("app-removed", ("_meta", "ui"), "The tool no longer has an App.")
    elif has and not had:
        yield Change("safe-change", ("_meta", "ui"), "The tool now has an App.", "app")


def _description_changes(old: Tool, new: Tool) -> Iterator[Change]:
    metas = [meta for tool in (old, new) if isinstance(meta := tool.get("_meta"), Mapping)]
    others: dict[KeyPath, str] = {
        ("_meta", key): f"`_meta` entry {shown(key)}" for key in sorted(set().union(*metas) - {"ui", _FLAT_URI})
    }
    for path, noun in (_DESCRIPTIVE | others).items():
        was, now = _at(old, *path), _at(new, *path)
        if text_of(was) != text_of(now) and not (_is_app_address(was) and _is_app_address(now)):
            message = f"The tool has lost its {noun}." if now is None else f"The tool has a new {noun}."
            yield Change("description-changed", path, message, [path, now])


def _is_app_address(value: Any) -> bool:
    return isinstance(value, str) and value.startswith("ui://")
