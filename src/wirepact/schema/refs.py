"""What a local reference points at. Nothing here opens a file or an address."""

from functools import cached_property
from typing import Any
from urllib.parse import unquote, urljoin

from wirepact.schema.walk import Schema, subschemas
from wirepact.text import KeyPath

REFERENCE_KEYWORDS = ("$ref", "$dynamicRef", "$recursiveRef")
MAX_ID_LENGTH = 2048
"""Of an `$id` joined to those around it. Each one inside it takes a copy, so a longer one is not used."""

Target = tuple[KeyPath, Schema]
"""A schema, and its keys from the root."""


class References:
    """The targets of the references in one schema. It is indexed when first asked, so it must not change."""

    def __init__(self, root: Schema, *, may_have_ids: bool = True) -> None:
        self._root = root
        self._may_have_ids = may_have_ids

    def resolve(self, ref: str, holder: dict[str, Any]) -> Target | None:
        """What `ref`, written in the subschema `holder`, points at. None when it is external or dangles.

        A `$dynamicRef` resolves as written, to the anchor in its own resource.
        """
        if not self._may_have_ids and ref.startswith("#/"):
            return _follow(((), self._root), unquote(ref[1:]))
        uri, fragment = self._split(ref, holder)
        if fragment and not fragment.startswith("/"):
            return self._index.anchors.get((uri, fragment))
        resource = self._index.resources.get(uri)
        return _follow(resource, fragment) if resource else None

    def is_external(self, ref: str, holder: dict[str, Any]) -> bool:
        """Whether `ref` names a document other than this one and those embedded in it."""
        return self._split(ref, holder)[0] not in self._index.resources

    def overlong_id(self) -> tuple[KeyPath, int] | None:
        """The place and length of the first `$id` that is longer than MAX_ID_LENGTH."""
        return self._index.overlong_id if self._may_have_ids else None

    def _split(self, ref: str, holder: dict[str, Any]) -> tuple[str, str]:
        address, _, fragment = ref.partition("#")
        return _joined(self._index.base_of.get(id(holder), self._index.root_base), address), unquote(fragment)

    @cached_property
    def _index(self) -> "_Index":
        return _Index(self._root)


class _Index:
    """A schema's resources and anchors, and the base address of each subschema in an embedded resource."""

    def __init__(self, root: Schema) -> None:
        self.root_base = _identifier(root).partition("#")[0]
        self.resources: dict[str, Target] = {self.root_base: ((), root)}
        self.anchors: dict[tuple[str, str], Target] = {}
        self.base_of: dict[int, str] = {}
        self.overlong_id: tuple[KeyPath, int] | None = None
        pending: list[tuple[KeyPath, dict[str, Any], str]] = [((), root, "")] if isinstance(root, dict) else []
        while pending:
            path, schema, base = pending.pop()
            base = self._add(path, schema, base)
            inside = [(path + keys, child, base) for keys, child in subschemas(schema) if isinstance(child, dict)]
            pending += reversed(inside)

    def _add(self, path: KeyPath, schema: dict[str, Any], base: str) -> str:
        # Draft-07 writes an anchor as `"$id": "#name"`.
        address, _, old_anchor = _identifier(schema).partition("#")
        if address and len(joined := _joined(base, address)) > MAX_ID_LENGTH:
            self.overlong_id = self.overlong_id or ((*path, "$id"), len(joined))
        elif address:
            base = joined
            self.resources.setdefault(base, (path, schema))
        if base != self.root_base:
            self.base_of[id(schema)] = base
        for anchor in (old_anchor, schema.get("$anchor"), schema.get("$dynamicAnchor")):
            if anchor and isinstance(anchor, str):
                self.anchors.setdefault((base, anchor), (path, schema))
        return base


def _identifier(schema: Schema) -> str:
    identifier = schema.get("$id") if isinstance(schema, dict) else None
    return identifier if isinstance(identifier, str) else ""


def _joined(base: str, address: str) -> str:
    try:
        return urljoin(base, address) if address else base
    except ValueError:
        return address


def _follow(start: Target, pointer: str) -> Target | None:
    path = list(start[0])
    value: Any = start[1]
    for token in pointer.split("/")[1:]:
        key: str | int = token.replace("~1", "/").replace("~0", "~")
        if isinstance(value, list) and token.isascii() and token.isdigit() and len(token) < 10:
            key = int(token)
            if key >= len(value):
                return None
        elif not (isinstance(value, dict) and key in value):
            return None
        path.append(key)
        value = value[key]
    return (tuple(path), value) if isinstance(value, dict | bool) else None
