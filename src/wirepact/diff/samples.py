"""Small values that fit a schema, from which examples are made."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, islice
from typing import Any

from wirepact.diff.arms import NUMBERS, TYPES, Arm, Splitter, type_of
from wirepact.diff.nodes import Shape, text_of, write_schema
from wirepact.diff.strings import BY_FORMAT, MAX_LENGTH, spellings
from wirepact.schema.validator import validator_for

MAX_VALUES = 400
"""In one example, at all levels."""
MAX_DEPTH = 24

_MAX_TRIES = 100
_SIMPLEST_FIRST = ("string", "integer", "fraction", "boolean", "null", "array", "object")
_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")


def is_small(value: Any) -> bool:
    """Whether a value is within the limits on an example. Its parts may be shared, so this stops early."""
    level, count = [value], 0
    for _ in range(MAX_DEPTH):
        holders = [held for held in level if isinstance(held, dict | list)]
        count += sum(map(len, holders))
        if not holders or count > MAX_VALUES:
            return not holders
        level = [item for held in holders for item in (held.values() if isinstance(held, dict) else held)]
    return False


class Sampler:
    """Makes values for the shapes of one comparison. It may find none where there are some."""

    def __init__(self, splitter: Splitter) -> None:
        self._arms = splitter.arms
        self._validators: dict[Shape, Any] = {}
        self._simplest: dict[Shape, list[Any]] = {}
        self._depth = 0

    def fits(self, value: Any, shape: Shape) -> bool:
        """Whether the shape admits the value."""
        if shape not in self._validators:
            self._validators[shape] = validator_for(write_schema(shape), formats=True)
        return bool(self._validators[shape].is_valid(value))

    def values(self, arms: Sequence[Arm], types: Iterable[str] = TYPES, against: Sequence[Arm] = ()) -> Iterator[Any]:
        """Values of these types for the arms, simplest first, then those near the limits of `against`."""
        for kind in _SIMPLEST_FIRST:
            for arm in arms:
                if kind in arm.types and kind in types:
                    yield from self._fitting(self._guesses(arm, kind, against), arm)

    def simplest(self, shape: Shape) -> list[Any]:
        """One value for the shape, in a list, or none."""
        if shape not in self._simplest and self._depth < MAX_DEPTH:
            # A recursive shape finds this entry, and so takes another arm.
            self._simplest[shape] = []
            self._depth += 1
            self._simplest[shape] = list(islice(self.values(self._arms(shape)), 1))
            self._depth -= 1
        return self._simplest.get(shape, [])

    def holders(self, arm: Arm, key: str | int, value: Any) -> Iterator[Any]:
        """Objects or arrays for the arm that have the value under the key."""
        if isinstance(key, str):
            return self._fitting(self._objects(arm, {key: value}), arm)
        return self._fitting(self._array(arm, max([key + 1, *arm.stated("minItems")]), {key: value}), arm)

    def unnamed_keys(self, *arms: Arm, pattern: str | None = None) -> Iterator[str]:
        """Keys that the arms do not name, and that the first may admit."""
        rules = tuple(tangle.rules["propertyNames"] for tangle in arms[0].tangles if "propertyNames" in tangle.rules)
        keys: Iterable[str] = ("other", *(f"key{number}" for number in range(MAX_VALUES)))
        if rules or pattern:
            keys = spellings(pattern) if pattern else self.values(self._arms(rules), ["string"])
        return (key for key in keys if not any(key in arm.named for arm in arms))

    def _fitting(self, guesses: Iterable[Any], arm: Arm) -> Iterator[Any]:
        # A container is built from values that fit, so most need no validator, which would cost their whole subtree.
        is_plain = not arm.tangles and not arm.limits("object")
        for guess in islice(guesses, _MAX_TRIES):
            is_sure = is_plain and (isinstance(guess, dict | list) or not arm.limits("string", "number"))
            if is_small(guess) and (is_sure or self.fits(guess, arm.shape)):
                yield guess

    def _guesses(self, arm: Arm, kind: str, against: Sequence[Arm]) -> Iterable[Any]:
        if arm.values is not None:
            return (value for value in arm.values.values() if type_of(value) == kind)
        near = [arm, *against]
        if kind in NUMBERS:
            return (number for number in _numbers(near) if type_of(number) == kind)
        if kind == "string":
            return _strings(near)
        if kind == "array":
            return self._arrays(arm, near)
        if kind == "object":
            return self._objects(arm, {}, _around(near, "minProperties", "maxProperties"))
        return [True, False] if kind == "boolean" else [None]

    def _objects(self, arm: Arm, given: dict[str, Any], sizes: Iterable[int] = ()) -> Iterator[dict[str, Any]]:
        required = self._fields(arm, sorted(arm.required - given.keys())[:MAX_VALUES])
        if not arm.required <= {*required, *given}:
            return
        least = {**required, **given}
        yield least
        optional = self._fields(arm, sorted(arm.declared - least.keys())[:MAX_VALUES])
        yield from ({**least, key: value} for key, value in islice(optional.items(), _MAX_TRIES // 2))
        yield {**least, **optional}
        more = [*optional.items(), *self._fields(arm, self.unnamed_keys(arm)).items()]
        for size in (len(least) + len(optional) + 1, *sizes, *arm.stated("minProperties")):
            yield {**dict(more[: max(0, int(size) - len(least))]), **least}

    def _fields(self, arm: Arm, keys: Iterable[str]) -> dict[str, Any]:
        return {key: value for key in keys for value in self.simplest(arm.field(key))}

    def _arrays(self, arm: Arm, near: list[Arm]) -> Iterator[list[Any]]:
        least = max(arm.stated("minItems"), default=0)
        for length in dict.fromkeys([least, 1, 2, *_around(near, "minItems", "maxItems")]):
            if length >= least:
                yield from self._array(arm, length, {})

    def _array(self, arm: Arm, length: float, given: dict[int, Any]) -> Iterator[list[Any]]:
        if length > (MAX_VALUES if arm.max_items is None else min(MAX_VALUES, arm.max_items)):
            return
        is_set = any(arm.stated("uniqueItems"))
        taken = set(map(text_of, given.values()))
        items = []
        for index in range(int(length)):
            choices = [given[index]] if index in given else self.simplest(arm.item(index))
            if choices and is_set and index not in given:
                others = (value for value in self.values(self._arms(arm.item(index))) if text_of(value) not in taken)
                choices = list(islice(others, 1))
                taken.update(map(text_of, choices))
            if not choices:
                return
            items += choices
        yield items


def _stated(arms: Iterable[Arm], *keywords: str) -> list[Any]:
    return [held for arm in arms for keyword in keywords for held in arm.stated(keyword)]


def _around(arms: Sequence[Arm], *keywords: str) -> list[int]:
    """The counts at and beside those that the keywords state."""
    counts = _stated(arms, *keywords) + [arm.max_items for arm in arms if "maxItems" in keywords and arm.max_items]
    return [int(count) + step for count in counts for step in (0, -1, 1) if 0 <= count + step <= MAX_LENGTH]


def _strings(arms: Sequence[Arm]) -> Iterator[str]:
    seeds = [
        *(BY_FORMAT.get(name, "a") for name in _stated(arms[:1], "format")),
        *(text for pattern in _stated(arms[:1], "pattern") for text in spellings(pattern)),
    ]
    seeds = list(dict.fromkeys(seeds)) or ["a"]
    lengths = _around(arms, "minLength", "maxLength")
    stretched = ((seed + (seed[-1:] or "a") * length)[:length] for length in lengths for seed in seeds[:3])
    longer = (seed + ending for ending in ("b", "A", "0", " ", "\\", "é") for seed in seeds[:3])
    return chain(seeds, stretched, ("", "a b", "(", "{"), longer, (f"a{number}" for number in range(_MAX_TRIES)))


def _numbers(arms: Sequence[Arm]) -> Iterator[float]:
    """Reckoned in decimals, as `multipleOf` is."""
    listed = [value for arm in arms[1:] for value in (arm.values or {}).values() if type_of(value) in NUMBERS]
    bounds = sorted(Fraction(str(bound)) for bound in _stated(arms, *_BOUNDS))
    marks = [Fraction(0), *bounds, *(Fraction(str(value)) for value in sorted(listed)[-1:])]
    steps = [Fraction(str(step)) for step in _stated(arms[:1], "multipleOf") or (1, 0.5, 0.001)]
    beside = (step * (math.floor(mark / step) + away) for step in steps for mark in marks for away in (1, 0, -1, 2))
    between = ((low + high) / 2 for low in bounds for high in bounds if low < high)
    for number in chain(beside, bounds, between, (steps[0] * count for count in range(3, _MAX_TRIES))):
        if number.denominator == 1:
            yield int(number)
        elif abs(number) < 2**52:
            yield float(number)
