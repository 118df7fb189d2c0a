"""A handler's value against an output's core schema: which arm of a union it is, and its declared form."""

import copy
import datetime
from collections import deque
from collections.abc import Iterator, Mapping, Set, ValuesView
from decimal import Decimal
from itertools import chain, islice, repeat
from types import NoneType
from typing import Any
from uuid import UUID

from wirepact.contracts.flaws import flaw
from wirepact.contracts.shape import Core, Definition

_SEQUENCES: Any = (list, tuple, deque, Set, range, ValuesView)
_CLASSES: dict[str, Any] = {
    "bool": bool,
    "bytes": bytes,
    "date": datetime.date,
    "datetime": datetime.datetime,
    "decimal": Decimal,
    "dict": dict,
    "float": float,
    "frozenset": frozenset,
    "int": int,
    "list": list,
    "none": NoneType,
    "set": set,
    "str": str,
    "time": datetime.time,
    "timedelta": datetime.timedelta,
    "tuple": tuple,
    "typed-dict": dict,
    "uuid": UUID,
}
_SCALARS = frozenset({str, int, float, bool, NoneType})
_ANY: Core = {"type": "any"}
_EXACT, _INSTANCE, _LIKE = 3000, 2000, 1000
_LOOK_AHEAD = 2


def classes_held(kind: str) -> Any:
    """The class that a kind of core schema holds, where the kind alone says."""
    return _CLASSES.get(kind)


def _target(core: Core) -> Core:
    while core["type"] == "definition-ref":
        definition: Definition = core["metadata"]["definition"]
        assert definition.shape
        core = definition.shape.core
    return core


def _fields(core: Core) -> dict[str, Core]:
    fields = (core if core["type"] == "typed-dict" else core["schema"])["fields"]
    return fields if isinstance(fields, dict) else {field["name"]: field for field in fields}


def _is_record(core: Core) -> bool:
    return core["type"] in ("model", "dataclass", "typed-dict") and not core.get("root_model")


def _given(name: str, field: Core, value: Mapping[str, Any]) -> str | None:
    """The key under which a dict has a field: its name on the wire, or in Python."""
    key = field.get("serialization_alias", name)
    return key if key in value else name if name in value else None


def _items(core: Core) -> Iterator[Core]:
    if core["type"] == "list":
        return repeat(core["items_schema"])
    *head, last = core["items_schema"] or [{"type": "any"}]
    return chain(head, repeat(last))


def best_arm(arms: list[Core], value: Any) -> int | None:
    """The arm that the value is most like. It looks two levels down, so a deep value costs no more."""
    scores = [_likeness(arm, value, _LOOK_AHEAD) for arm in arms]
    return scores.index(best) if (best := max(scores)) else None


def _likeness(core: Core, value: Any, depth: int) -> int:
    core = _target(core)
    kind, notes = core["type"], core.get("metadata", {})
    if "arms" in notes:
        return max(_likeness(arm, value, depth) for arm in notes["arms"])
    if "choices" in notes:
        is_one = any(
            value == choice and isinstance(value, bool) is isinstance(choice, bool) for choice in notes["choices"]
        )
        return _EXACT if is_one else 0
    if kind == "nullable":
        return _EXACT if value is None else _likeness(core["schema"], value, depth)
    if _is_record(core) and isinstance(value, Mapping):
        return _likeness_of_dict(core, value, depth)
    holds = notes.get("holds") or _CLASSES.get(kind) or core.get("cls", object)
    if kind in ("list", "tuple", "dict") and isinstance(value, Mapping if kind == "dict" else _SEQUENCES):
        return _likeness_of_items(core, value, depth) * (2 if type(value) is holds else 1)
    if type(value) is holds:
        return _EXACT
    if holds is not object and isinstance(value, holds) and not (isinstance(value, bool) and kind == "int"):
        return _INSTANCE + (len(holds.__mro__) if isinstance(holds, type) else 0)
    if holds is object or isinstance(value, core.get("generic_origin") or ()) or (kind, type(value)) == ("float", int):
        return 1
    return _likeness(core["schema"], value, depth) // 2 if core.get("root_model") else 0


def _likeness_of_items(core: Core, value: Any, depth: int) -> int:
    if not depth:
        return _LIKE
    if core["type"] == "dict":
        pairs = zip(repeat(core["values_schema"]), value.values())
    elif core["type"] == "tuple" and "variadic_item_index" not in core and len(value) != len(core["items_schema"]):
        return 0
    else:
        pairs = zip(_items(core), value, strict=False)
    # Not zero where the items are unlike: the check then names the item, rather than the whole.
    return _LIKE // 2 if all(_likeness(*pair, depth - 1) for pair in islice(pairs, 8)) else 1


def _likeness_of_dict(core: Core, value: Mapping[str, Any], depth: int) -> int:
    score, declared = _LIKE, 0
    for name, field in _fields(core).items():
        notes = field.get("metadata", {})
        if (key := _given(name, field, value)) is None:
            score -= 100 * (notes.get("is_required", False) and len(notes["default"]) == 1)
        elif not depth or _likeness(field["schema"], value[key], depth - 1):
            declared += 1
        elif "choices" in _target(field["schema"]).get("metadata", {}):
            return 0
        else:
            score -= 100
    # A dict that is only partly this record is better taken as a mapping, which drops none of it.
    return max(2, score + declared + (_LIKE if declared == len(value) else -_LIKE // 2))


def in_declared_form(core: Core, value: Any) -> Any:
    """The value with dicts as the records, and sequences as the kinds, that were declared. Nothing is validated."""
    if type(value) in _SCALARS and core["type"] not in ("model", "definition-ref", "nullable"):
        return value
    if isinstance(value, Iterator):
        # The first attempt has used it up, and it would now pass for an empty list.
        return flaw("is an iterator, which can be read only once: return a list")
    core = _target(core)
    kind, notes = core["type"], core.get("metadata", {})
    if "arms" in notes:
        index = best_arm(notes["arms"], value)
        return value if index is None else in_declared_form(notes["arms"][index], value)
    if "declared" in notes:
        return in_declared_form(notes["declared"], value)
    if value is None:
        return None
    if kind == "nullable":
        return in_declared_form(core["schema"], value)
    if kind in ("list", "tuple") and isinstance(value, _SEQUENCES):
        items = [in_declared_form(*pair) for pair in zip(_items(core), value, strict=False)]
        return items if kind == "list" else tuple(items)
    if kind == "dict" and isinstance(value, Mapping):
        return {key: in_declared_form(core["values_schema"], item) for key, item in value.items()}
    if core.get("root_model"):
        root = value.root if isinstance(value, core.get("generic_origin") or core["cls"]) else value
        return core["cls"].model_construct(in_declared_form(core["schema"], root))
    if _is_record(core):
        return _from_dict(core, value) if isinstance(value, Mapping) else _from_instance(core, value)
    if kind == "any" and isinstance(value, dict):
        return {key: in_declared_form(_ANY, item) for key, item in value.items()}
    if kind == "any" and isinstance(value, list):
        return [in_declared_form(_ANY, item) for item in value]
    return value


def _from_instance(core: Core, value: Any) -> Any:
    if core["type"] == "typed-dict" or not isinstance(value, core.get("generic_origin") or core["cls"]):
        return value
    record = copy.copy(value)
    for name, field in _fields(core).items():
        if hasattr(value, name) and not field.get("serialization_exclude"):
            object.__setattr__(record, name, in_declared_form(field["schema"], getattr(value, name)))
    return record


def _from_dict(core: Core, value: Mapping[str, Any]) -> Any:
    fields, values, rest = _fields(core), {}, dict(value)
    for name, field in fields.items():
        default = field.get("metadata", {}).get("default", {})
        if (key := _given(name, field, value)) is not None:
            values[name] = in_declared_form(field["schema"], rest.pop(key, value[key]))
        elif core["type"] != "typed-dict" and "default" in default:
            values[name] = default["default"]
        elif core["type"] != "typed-dict" and (factory := default.get("default_factory")):
            values[name] = factory(values) if default.get("default_factory_takes_data") else factory()
    if core["type"] == "typed-dict":
        return values | (rest if core.get("extra_behavior") == "allow" else {})
    if any(name not in values and field.get("metadata", {}).get("is_required") for name, field in fields.items()):
        # No record can be built of it. The check will name the field that is missing.
        return {
            fields[name]["serialization_alias"]: item
            for name, item in values.items()
            if not fields[name].get("serialization_exclude")
        }
    if core["type"] == "model":
        computed = {field["alias"] for field in core["schema"].get("computed_fields", ())}
        record = core["cls"].model_construct(**{key: item for key, item in rest.items() if key not in computed})
    else:
        record = object.__new__(core["cls"])
    for name, item in values.items():
        object.__setattr__(record, name, item)
    return record
