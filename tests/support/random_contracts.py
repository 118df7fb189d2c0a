"""Random contracts as Python source, with values whose wire form is known without asking wirepact."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

PRELUDE = """
import dataclasses
from collections import deque
from datetime import *
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from ipaddress import IPv4Address, IPv6Address
from pathlib import PurePosixPath
from typing import Annotated, Any, Generic, Literal, NamedTuple, NewType, NotRequired, TypeVar
from uuid import UUID

from pydantic import AnyUrl, BaseModel, Field, NaiveDatetime, RootModel, computed_field
from typing_extensions import TypeAliasType, TypedDict

from wirepact import AsString, OmitEmpty, WireAs

T = TypeVar("T")

class Page(BaseModel, Generic[T]):
    rows: list[T]
"""

ONE_OF_EACH_KIND = {str: "wrong", float: 0.5, bool: True, type(None): None, list: [], dict: {}}
NO_WRONG_VALUE = object()


class Value(NamedTuple):
    source: str
    sent: Any
    accepted: Any
    """Arguments that decode to it. They leave out defaults and computed fields."""


@dataclass(frozen=True)
class Type:
    hint: str
    kinds: frozenset[type]
    """What it may be in JSON."""
    value: Callable[[], Value]
    spoilt: Callable[[], Any] = lambda: NO_WRONG_VALUE
    """JSON of the right kind that is wrong inside."""
    empty: Value | None = None


def plain(source, wire):
    return Value(source, wire, wire)


def kind_of(wire):
    return float if type(wire) is int else type(wire)


UUID_TEXT = "12345678-1234-5678-1234-567812345678"
LEAVES = {
    "str": {repr(text): text for text in ("", "plain", 'é "q" \\ \n 💡', "[1, 2]", "7", "null")},
    "int": {repr(number): number for number in (0, -7, 2**53 - 1)},
    "float": {repr(number): number for number in (0.0, -2.5, 1e300, 1e-9)},
    "bool": {"False": False, "True": True},
    "bytes": {"b''": "", r"b'\xfe\x00\x81\xff\xfb'": "/gCB//s="},
    "Decimal": {"Decimal('-12.50')": "-12.50", "Decimal('3')": "3"},
    "UUID": {f"UUID({UUID_TEXT!r})": UUID_TEXT},
    "date": {"date(2024, 2, 29)": "2024-02-29"},
    "time": {"time(23, 5)": "23:05:00", "time(1, 2, 3, 400000, UTC)": "01:02:03.400000Z"},
    "datetime": {
        "datetime(2024, 1, 2, 3, 4, 5, tzinfo=UTC)": "2024-01-02T03:04:05Z",
        "datetime(1999, 1, 2, tzinfo=timezone(timedelta(hours=-5.5)))": "1999-01-02T00:00:00-05:30",
    },
    "NaiveDatetime": {"datetime(2024, 1, 2, 3, 4)": "2024-01-02T03:04:00"},
    "timedelta": {"timedelta(seconds=1.5)": "PT1.5S", "timedelta(days=-1)": "-P1D"},
    "IPv4Address": {"IPv4Address('192.0.2.1')": "192.0.2.1"},
    "IPv6Address": {"IPv6Address('2001:db8::1')": "2001:db8::1"},
    "PurePosixPath": {"PurePosixPath('a b/c')": "a b/c"},
    "AnyUrl": {"AnyUrl('https://example.com/a?b=c')": "https://example.com/a?b=c"},
    "Annotated[int, Field(ge=1, le=9)]": {"1": 1, "9": 9},
    "Annotated[str, Field(pattern='^[a-z]+$', max_length=3)]": {"'abc'": "abc"},
    "AsString[int]": {"0": "0", str(-(2**63)): str(-(2**63))},
    "AsString[bool]": {"False": "false", "True": "true"},
    "AsString[float]": {"-2.5": "-2.5"},
    "AsString[int | None]": {"None": None, "12": "12"},
    "Annotated[Fraction, WireAs(str, encode=str, decode=Fraction)]": {"Fraction(1, 3)": "1/3"},
    "set[int]": {"set()": [], "{10, 2, 33}": [2, 10, 33]},
    "frozenset[str]": {"frozenset('cab')": ["a", "b", "c"]},
    "Any": {repr(value): value for value in ("a", 1.5, True, None, [1, "a"], {"k": [None]})},
}
# Their first value is their empty one.
HAVE_AN_EMPTY_VALUE = ("str", "int", "float", "bool", "bytes", "AsString[int]", "AsString[bool]", "set[int]")
KEYS = {"str": ("'a key'", "a key"), "int": ("-3", "-3"), "UUID": (f"UUID({UUID_TEXT!r})", UUID_TEXT)}


class Member(NamedTuple):
    """A field of a record."""

    name: str
    key: str
    type: Type
    default: Value | None = None
    absence: str = ""
    """`OmitEmpty` or `NotRequired`."""


class Contracts:
    """Builds types. `source` declares those that have names."""

    def __init__(self, random):
        self.random = random
        self.source = PRELUDE
        self._count = 0
        self._named = []

    def any_type(self, depth):
        makers = [self._leaf] * 3 + [self._choice]
        if depth:
            makers += [self._list, self._mapping, self._tuple, self._union, self._tagged, self._alias, self._tree]
            makers += [self._optional, self._generic, self.record, self.record, self._again]
        return self.random.choice(makers)(depth - 1)

    def wrong(self, of):
        """JSON that neither the schema nor TypeScript should take for the type, if there is any."""
        other_kinds = [value for kind, value in ONE_OF_EACH_KIND.items() if kind not in of.kinds]
        spoilt = of.spoilt() if not other_kinds or self.random.random() < 0.9 else NO_WRONG_VALUE
        return self.random.choice(other_kinds) if spoilt is NO_WRONG_VALUE and other_kinds else spoilt

    def _wrong_within(self, of, wrap):
        wrong = self.wrong(of)
        return wrong if wrong is NO_WRONG_VALUE else wrap(wrong)

    def _new_name(self, stem):
        self._count += 1
        return f"{stem}{self._count}"

    def _declare(self, source, named):
        self.source += f"\n{source}\n"
        self._named.append(named)
        return named

    def _again(self, depth):
        return self.random.choice(self._named) if self._named else self._leaf(depth)

    def _among(self, hint, wires):
        values = [plain(*pair) for pair in wires.items()]
        empty = values[0] if hint in HAVE_AN_EMPTY_VALUE else None
        kinds = set(map(kind_of, wires.values()))
        if hint.startswith("AsString"):
            # In a union with a plain number or bool, a Python value would not say which arm it is.
            kinds.add(bool if "bool" in hint else float)
        return Type(hint, frozenset(kinds), partial(self.random.choice, values), empty=empty)

    def _leaf(self, depth):
        return self._among(*self.random.choice(list(LEAVES.items())))

    def _choice(self, depth):
        wires = self.random.choice([["low", "high"], [10, 20], ["one", 2, False]])
        spoilt = partial(self.random.choice, ["middle", 3])
        if self.random.random() < 0.5:
            return replace(self._among(f"Literal{wires}", {repr(wire): wire for wire in wires}), spoilt=spoilt)
        name = self._new_name("Choice")
        body = "".join(f"\n    M{index} = {wire!r}" for index, wire in enumerate(wires))
        enum = self._among(name, {f"{name}.M{index}": wire for index, wire in enumerate(wires)})
        return self._declare(f"class {name}(Enum):{body}", replace(enum, spoilt=spoilt))

    def _several(self, of):
        return [of.value() for _ in range(self.random.randrange(3))]

    def _list(self, depth):
        item = self.any_type(depth)
        hint, make = self.random.choice([("list[{}]", "list"), ("tuple[{}, ...]", "tuple"), ("deque[{}]", "deque")])
        return Type(
            hint.format(item.hint),
            frozenset({list}),
            lambda: array(make, self._several(item)),
            partial(self._wrong_within, item, lambda wrong: [item.value().sent, wrong]),
            empty=array(make, []),
        )

    def _mapping(self, depth):
        item = self.any_type(depth)
        key_hint, (key_source, key) = self.random.choice(list(KEYS.items()))

        def value():
            held = item.value()
            return Value(f"{{{key_source}: {held.source}}}", {key: held.sent}, {key: held.accepted})

        spoilt = partial(self._wrong_within, item, lambda wrong: {key: wrong})
        return Type(f"dict[{key_hint}, {item.hint}]", frozenset({dict}), value, spoilt)

    def _tuple(self, depth):
        items = [self.any_type(depth) for _ in range(self.random.randint(1, 3))]

        def spoilt():
            *sent, last = (item.value().sent for item in items)
            within = self._wrong_within(items[-1], lambda wrong: [*sent, wrong])
            return self.random.choice([sent, [*sent, last, last], within])

        hint = f"tuple[{', '.join(item.hint for item in items)}]"
        made = Type(hint, frozenset({list}), lambda: array("tuple", [item.value() for item in items]), spoilt)
        if self.random.random() < 0.7:
            return made
        name = self._new_name("Pair")
        body = "".join(f"\n    f{index}: {item.hint}" for index, item in enumerate(items))
        named = replace(made, hint=name, value=lambda: array(f"{name}._make", [item.value() for item in items]))
        return self._declare(f"class {name}(NamedTuple):{body}", named)

    def _either(self, arms):
        """Arms must differ in kind or in tag, or JSON would not say which was meant."""
        kinds = frozenset().union(*(arm.kinds for arm in arms))

        def spoilt():
            arm = self.random.choice(arms)
            wrong = arm.spoilt()
            return wrong if kind_of(wrong) in arm.kinds else NO_WRONG_VALUE

        return Type(" | ".join(arm.hint for arm in arms), kinds, lambda: self.random.choice(arms).value(), spoilt)

    def _union(self, depth):
        arms = []
        for arm in [self.any_type(depth) for _ in range(3)]:
            if all(arm.kinds.isdisjoint(other.kinds) for other in arms):
                arms.append(arm)
        return self._either(arms)

    def _optional(self, depth):
        present = self.any_type(depth)
        if type(None) in present.kinds:
            return present
        return replace(self._either([present, self._among("None", {"None": None})]), empty=plain("None", None))

    def _tagged(self, depth):
        union = self._either([self.record(depth, tag=tag) for tag in ("dot", "ring")])
        hint = self.random.choice([union.hint, f"Annotated[{union.hint}, Field(discriminator='kind')]"])
        return replace(union, hint=hint)

    def _alias(self, depth):
        target, name = self.any_type(depth), self._new_name("Alias")
        if self.random.random() < 0.6:
            maker = "NewType" if target.hint in ("str", "int", "UUID") else "TypeAliasType"
            return self._declare(f"{name} = {maker}({name!r}, {target.hint})", replace(target, hint=name))

        def value():
            root = target.value()
            return root._replace(source=f"{name}({root.source})")

        named = replace(target, hint=name, value=value, empty=None)
        return self._declare(f"class {name}(RootModel[{target.hint}]): ...", named)

    def _generic(self, depth):
        item = self.any_type(depth)

        def value():
            rows = array("list", self._several(item))
            return Value(f"Page[{item.hint}](rows={rows.source})", {"rows": rows.sent}, {"rows": rows.accepted})

        spoilt = partial(self._wrong_within, item, lambda wrong: {"rows": [wrong]})
        return Type(f"Page[{item.hint}]", frozenset({dict}), value, spoilt)

    def _tree(self, depth):
        name = self._new_name("Tree")
        levels = 0

        def children():
            nonlocal levels
            levels += 1
            found = self._several(tree) if levels < 3 else []
            levels -= 1
            return array("list", found)

        spoilt = partial(self.random.choice, [[1], [{"children": []}]])
        members = [Member("label", "label", self.any_type(depth))]
        members.append(Member("children", "children", Type(f"list[{name!r}]", frozenset({list}), children, spoilt)))
        tree = self._record(name, self.random.choice(["model", "dataclass", "typed dict"]), members)
        return tree

    def record(self, depth, tag=None):
        style = self.random.choice(["model", "model with more", "dataclass", "typed dict"])
        members = [self._member(f"f{index}", style, depth) for index in range(self.random.randint(1, 4))]
        if tag:
            only = self._among(f"Literal[{tag!r}]", {repr(tag): tag})
            members.insert(0, Member("kind", "kind", only))
        return self._record(self._new_name("Record"), style, members)

    def _member(self, name, style, depth):
        member = Member(name, name, self.any_type(depth))
        if style == "model with more" and self.random.random() < 0.5:
            member = member._replace(key=f"{name} on-wire")
        chance = self.random.random()
        if style == "typed dict":
            return member._replace(absence="NotRequired") if chance < 0.3 else member
        if chance < 0.5 and member.type.empty:
            return member._replace(absence="OmitEmpty", default=member.type.empty)
        return member._replace(default=member.type.value()) if chance < 0.3 else member

    def _record(self, name, style, members):
        computed = {"computed": 1} if style == "model with more" else {}

        def value():
            given, sent, accepted = [], {}, {}
            for member in members:
                is_left_out = (member.default or member.absence) and self.random.random() < 0.4
                held = member.default if is_left_out else member.type.value()
                if not is_left_out:
                    given.append(f"{member.key!r}: {held.source}")
                    accepted[member.key] = held.accepted
                if held and not (member.absence == "OmitEmpty" and held.source == member.default.source):
                    sent[member.key] = held.sent
            return Value(f"{name}(**{{{', '.join(given)}}})", sent | computed, accepted)

        def spoilt():
            member, sent = self.random.choice(members), value().sent
            if not member.absence and self.random.random() < 0.2:
                return {key: held for key, held in sent.items() if key != member.key}
            return self._wrong_within(member.type, lambda wrong: sent | {member.key: wrong})

        return self._declare(class_source(name, style, members), Type(name, frozenset({dict}), value, spoilt))


def array(make, items):
    source = f"{make}([{', '.join(item.source for item in items)}])"
    return Value(source, [item.sent for item in items], [item.accepted for item in items])


def class_source(name, style, members):
    fields = [f"    {field_source(member, style)}" for member in members]
    if style == "dataclass":
        return "\n".join(["@dataclasses.dataclass(kw_only=True)", f"class {name}:", *fields])
    if style == "typed dict":
        return "\n".join([f"class {name}(TypedDict):", *fields])
    if style == "model":
        return "\n".join([f"class {name}(BaseModel):", *fields])
    computed = ["    @computed_field", "    def computed(self) -> int:", "        return 1"]
    return "\n".join([f"class {name}Base(BaseModel):", *fields, f"class {name}({name}Base):", *computed])


def field_source(member, style):
    hint = f"{member.absence}[{member.type.hint}]" if member.absence else member.type.hint
    options = [f"alias={member.key!r}"] if member.key != member.name else []
    if member.default and style == "dataclass":
        return f"{member.name}: {hint} = dataclasses.field(default_factory=lambda: {member.default.source})"
    if member.default:
        options.append(f"default={member.default.source}")
    return f"{member.name}: {hint}" + (f" = Field({', '.join(options)})" if options else "")
