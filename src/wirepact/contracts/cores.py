"""Looks into the core schemas that encode results."""

import datetime
from collections import deque
from collections.abc import Iterator, Set, ValuesView
from decimal import Decimal
from itertools import chain, repeat
from types import NoneType
from typing import Any
from uuid import UUID

from wirepact.contracts.shape import Core, Definition

SEQUENCES: Any = (list, tuple, deque, Set, range, ValuesView)
"""What a handler may give for an array."""

CLASSES: dict[str, type] = {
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
"""The class that a kind of core schema holds, where the kind alone says."""


def target(core: Core) -> Core:
    """The node that a reference leads to."""
    while core["type"] == "definition-ref":
        definition: Definition = core["metadata"]["definition"]
        assert definition.shape
        core = definition.shape.core
    return core


def is_record(core: Core) -> bool:
    return core["type"] in ("model", "dataclass", "typed-dict") and not core.get("root_model")


def class_held(record: Core) -> Any:
    """`Page` of `Page[Item]`: an instance need not carry the type arguments."""
    return record.get("generic_origin") or record["cls"]


def fields_node(record: Core) -> Core:
    node: Core = record if record["type"] == "typed-dict" else record["schema"]
    return node


def fields_of(record: Core) -> dict[str, Core]:
    fields = fields_node(record)["fields"]
    return fields if isinstance(fields, dict) else {field["name"]: field for field in fields}


def wire_key(name: str, field: Core) -> str:
    key: str = field.get("serialization_alias", name)
    return key


def second_names(record: Core) -> set[str]:
    """The keys that it sends besides its fields' own names: aliases and computed fields."""
    computed = {field["alias"] for field in fields_node(record).get("computed_fields", ())}
    fields = fields_of(record)
    return (computed | {wire_key(name, field) for name, field in fields.items()}) - fields.keys()


def item_cores(core: Core) -> Iterator[Core]:
    """The core schema of each item of a list or a tuple, without end."""
    if core["type"] == "list":
        return repeat(core["items_schema"])
    *head, last = core["items_schema"] or [{"type": "any"}]
    return chain(head, repeat(last))


def choice_key(value: Any) -> Any:
    """Equal when JSON says so: 1 is 1.0, and is not true."""
    return tuple(map(choice_key, value)) if isinstance(value, list | tuple) else (isinstance(value, bool), value)
