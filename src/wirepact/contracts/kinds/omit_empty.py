"""`OmitEmpty`: which fields have it, and what empty means for each type."""

from collections import Counter, OrderedDict, deque
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from operator import is_, not_
from types import GenericAlias, NoneType
from typing import Any, NamedTuple

from wirepact.contracts.hints import alias_value, arms, is_named_alias, split
from wirepact.contracts.markers import OmitEmptyMarker
from wirepact.contracts.reading import Reading
from wirepact.contracts.shape import Core, Shape

_EMPTY_VALUES: dict[str, Callable[[], Any]] = {
    "any": NoneType,
    "bool": bool,
    "bytes": bytes,
    "counter": Counter,
    "decimal": Decimal,
    "deque": deque,
    "dict": dict,
    "float": float,
    "frozenset": frozenset,
    "int": int,
    "list": list,
    "none": NoneType,
    "nullable": NoneType,
    "ordered-dict": OrderedDict,
    "set": set,
    "str": str,
}


class Emptiness(NamedTuple):
    make: Callable[[], Any]
    test: Callable[[Any], bool]


def has_omit_empty(hint: Any, aliases: tuple[Any, ...] = ()) -> bool:
    """Whether the marker is on the field's type, behind aliases or a `| None`."""
    if isinstance(hint, type) or (isinstance(hint, GenericAlias) and not is_named_alias(hint)):
        return False
    hint, notes = split(hint)
    if notes and any(isinstance(note, OmitEmptyMarker) for note in notes):
        return True
    if is_named_alias(hint):
        return hint not in aliases and has_omit_empty(alias_value(hint), (*aliases, hint))
    members = arms(hint)
    present = [member for member in members if member is not NoneType]
    return len(members) == 2 and len(present) == 1 and has_omit_empty(present[0], aliases)


def emptiness_of(reading: Reading, core: Core) -> Emptiness | Shape:
    """How to make and to recognise the field's empty value, or else the refusal."""
    leaf = reading.beneath(core)
    while inner := leaf.get("json_schema") or leaf.get("lax_schema") or leaf.get("steps", [None])[0]:
        leaf = reading.beneath(inner)
    make = tuple if leaf.get("variadic_item_index") == 0 else _EMPTY_VALUES.get(leaf["type"])
    if make is None:
        return reading.refuse(
            "OmitEmpty needs a type with an empty value, and this one has none.", "Write OmitEmpty[T | None] = None."
        )
    test: Callable[[Any], bool] = partial(is_, None) if make is NoneType else not_
    if core["type"] == "default" and not core.get("default_factory_takes_data"):
        try:
            default = core["default_factory"]() if "default_factory" in core else core.get("default")
        except Exception as error:
            return reading.refuse(f"Its default_factory raised {type(error).__name__}.", "Give it an empty default.")
        if not test(default) or (default is None and make is not NoneType):
            return reading.refuse(
                "OmitEmpty has a default that is not its type's empty value, so a value that was left out "
                "would read back as another.",
                f"Make the default {make()!r}, or drop OmitEmpty.",
            )
    return Emptiness(make, test)
