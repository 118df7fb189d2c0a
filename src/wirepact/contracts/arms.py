"""Which arm of a union a handler's value is."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice, repeat
from typing import Any

from wirepact.contracts.cores import (
    CLASSES,
    SEQUENCES,
    choice_key,
    class_held,
    fields_of,
    is_record,
    item_cores,
    target,
    wire_key,
)
from wirepact.contracts.shape import Core

_EXACT, _INSTANCE, _LIKE = 3000, 2000, 1000
_LOOK_AHEAD = 2


class Arms:
    """A union's arms. It looks into them only when first asked, since a recursive one is not read until then."""

    def __init__(self, cores: Sequence[Core]) -> None:
        self.cores = cores

    def choose(self, value: Any) -> int | None:
        """The arm that the value is most like. It looks two levels down, so a deep value costs no more."""
        if (index := self._by_class.get(type(value))) is not None:
            return index
        if type(value) is dict and (index := self._by_its_tag(value)) is not None:
            return index
        scores = [_likeness(core, value, _LOOK_AHEAD) for core in self.cores]
        return scores.index(best) if (best := max(scores)) else None

    def _by_its_tag(self, value: dict[str, Any]) -> int | None:
        for key, by_tag in self._by_tag.items():
            if type(tag := value.get(key)) is str:
                return by_tag.get(choice_key(tag))
        return None

    @cached_property
    def _by_class(self) -> dict[type, int]:
        records = [(core, index) for index, core in enumerate(map(target, self.cores)) if _has_instances(core)]
        return _unrivalled([(core["cls"], index) for core, index in records])

    @cached_property
    def _by_tag(self) -> dict[str, dict[Any, int]]:
        """For each key that holds a literal in every arm, the arm that each of its values stands for."""
        tags = [_tags_of(target(core)) for core in self.cores]
        return {
            key: _unrivalled([(tag, index) for index, own in enumerate(tags) for tag in own[key]])
            for key in tags[0]
            if all(key in own for own in tags)
        }


def _has_instances(core: Core) -> bool:
    return core["type"] in ("model", "dataclass")


def _unrivalled(pairs: list[tuple[Any, int]]) -> dict[Any, int]:
    claims = Counter(key for key, _ in pairs)
    return {key: index for key, index in pairs if claims[key] == 1}


def _tags_of(core: Core) -> dict[str, frozenset[Any]]:
    fields = fields_of(core) if is_record(core) else {}
    return {wire_key(name, field): tags for name, field in fields.items() if (tags := _choices_of(field))}


def _choices_of(field: Core) -> frozenset[Any] | None:
    choices: frozenset[Any] | None = target(field["schema"]).get("metadata", {}).get("choices")
    return choices


def _likeness(core: Core, value: Any, depth: int) -> int:
    """Zero where the core schema cannot hold the value."""
    core = target(core)
    kind, notes = core["type"], core.get("metadata", {})
    if "arms" in notes:
        return max(_likeness(arm, value, depth) for arm in notes["arms"].cores)
    if "choices" in notes:
        with suppress(TypeError):
            return _EXACT if choice_key(value) in notes["choices"] else 0
        return 0
    if kind == "nullable":
        return _EXACT if value is None else _likeness(core["schema"], value, depth)
    if is_record(core) and isinstance(value, Mapping):
        return _likeness_of_dict(core, value, depth)
    if _has_instances(core):
        return _likeness_of_instance(core, value, depth)
    holds = notes.get("holds") or CLASSES.get(kind, object)
    if kind in ("list", "tuple", "dict") and isinstance(value, Mapping if kind == "dict" else SEQUENCES):
        return _likeness_of_items(core, value, depth) * (2 if type(value) is holds else 1)
    if "items" in notes and isinstance(value, SEQUENCES):
        as_list = {"type": "list", "items_schema": notes["items"]}
        return _likeness_of_items(as_list, value, depth) * (2 if isinstance(value, holds) else 1)
    if holds is object or (kind, type(value)) == ("float", int):
        return 1
    return 0 if (kind, type(value)) == ("int", bool) else _kinship(holds, value)


def _kinship(holds: Any, value: Any) -> int:
    """A nearer base is more like."""
    if type(value) is holds:
        return _EXACT
    return _INSTANCE + 2 * len(getattr(holds, "__mro__", ())) if isinstance(value, holds) else 0


def _likeness_of_instance(core: Core, value: Any, depth: int) -> int:
    if not isinstance(value, class_held(core)):
        return _likeness(core["schema"], value, depth) // 2 if core.get("root_model") else 0
    # `Box[int]` and `Box[str]` may be one class, and only the fields tell them apart.
    fields = {"root": core} if core.get("root_model") else fields_of(core)
    given = getattr(value, "__dict__", None) or {name: getattr(value, name, None) for name in fields}
    is_unlike = depth and any(
        not _likeness(field["schema"], given.get(name), depth - 1) for name, field in fields.items()
    )
    return (_kinship(core["cls"], value) or _LIKE) - bool(is_unlike)


def _likeness_of_items(core: Core, value: Any, depth: int) -> int:
    if not depth:
        return _LIKE
    if core["type"] == "dict":
        pairs = zip(repeat(core["values_schema"]), value.values())
    elif core["type"] == "tuple" and "variadic_item_index" not in core and len(value) != len(core["items_schema"]):
        return 0
    else:
        pairs = zip(item_cores(core), value, strict=False)
    # Not zero where the items are unlike: the check then names the item, rather than the whole.
    return _LIKE // 2 if all(_likeness(*pair, depth - 1) for pair in islice(pairs, 8)) else 1


def _likeness_of_dict(core: Core, value: Mapping[str, Any], depth: int) -> int:
    score, declared = _LIKE, 0
    for name, field in fields_of(core).items():
        notes = field.get("metadata", {})
        key = wire_key(name, field) if wire_key(name, field) in value else name
        if key not in value:
            score -= 100 * (notes.get("is_required", False) and "make_default" not in notes)
        elif not depth or _likeness(field["schema"], value[key], depth - 1):
            declared += 1
        elif _choices_of(field):
            return 0
        else:
            score -= 100
    # A dict that is only partly this record is better taken as a mapping, which drops none of it.
    return max(2, score + declared + (_LIKE if declared == len(value) else -_LIKE // 2))
