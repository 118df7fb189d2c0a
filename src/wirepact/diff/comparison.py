"""The state of a comparison of two schemas: where it is, what it has proved, and what it has found."""

from collections import deque
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, TypeVar

from wirepact.diff.arms import Arm, Splitter, is_anything
from wirepact.diff.changes import Change, digest
from wirepact.diff.nodes import Shape, write_schema
from wirepact.diff.reference import RULES
from wirepact.diff.samples import Sampler, is_small
from wirepact.findings import Example
from wirepact.schema.subset import Prover
from wirepact.schema.validator import validator_for
from wirepact.schema.walk import Schema
from wirepact.text import KeyPath

MAX_EXAMPLES = 200
"""For the breaks in one schema that are certain without one."""
UNDECIDED_HELP = RULES["undecided"].fix

_MAX_TRIES = 50
_MAX_LABEL = 160
_Either = TypeVar("_Either")


@dataclass(frozen=True, slots=True)
class Place:
    """A value's place in the arguments or the result, with the shapes that the two schemas give it.

    Arguments are *sent* under the old schema and *taken* under the new. Results go the other way.
    """

    is_input: bool
    sent: Shape
    taken: Shape
    path: KeyPath
    label: str = ""
    """As a person would write it: `rows[].price`."""
    trail: str = ""
    """A digest of the fields and the kinds that lead here, for ids."""
    way_in: "tuple[Place, Arm, str | int | None] | None" = None
    """The place that holds this one, the arm that is sent there, and a key that leads here if one is known."""
    is_proved: bool = False
    """All that is sent here has been proved to be taken, so only names and annotations are left to compare."""
    is_equivalent: bool = False
    """The converse has been proved too."""
    is_contested: bool = False
    """Here or above, another arm or a tangle may undo what looks like a break."""
    is_new: bool = False
    """It is in a field that only the new schema declares, so its annotations are no change."""
    is_regraded: bool = False
    """It is a field that became required or optional, so a default that went or came is part of that change."""

    def by_age(self, sent: _Either, taken: _Either) -> tuple[_Either, _Either]:
        """The old and the new of a pair. Given the old and the new, the sent and the taken."""
        return (sent, taken) if self.is_input else (taken, sent)

    @property
    def subject(self) -> str:
        """The start of a sentence about this place."""
        return f"`{self.label}`" if self.label else "The input" if self.is_input else "The output"

    def within(
        self, arm: Arm, key: str | int | None, step: str, sent: Shape, taken: Shape, path: KeyPath | None = None
    ) -> "Place":
        """The place one step further in: `.name`, `[0]`, `[]` or `.*`."""
        old, new = self.by_age(sent, taken)
        label = self.label + step if self.label else step.removeprefix(".")
        return replace(
            self,
            sent=sent,
            taken=taken,
            path=path or next((node.path for node in (*new, *old) if node.path), self.path),
            label=label if len(label) <= _MAX_LABEL else f"...{label[-_MAX_LABEL:]}",
            trail=digest([self.trail, step]),
            is_regraded=False,
            way_in=(self, arm, key),
        )


class Comparison:
    """Two schemas being compared. Each pair of shapes is visited once, by the shortest way to it."""

    def __init__(self, sent: Schema, taken: Schema) -> None:
        splitter = Splitter()
        self.arms = splitter.arms
        self.sampler = Sampler(splitter)
        self.prover = Prover()
        self.changes: list[Change] = []
        self.unshown: list[Change] = []
        """Those of the changes that claim a value that breaks, and have no example of one."""
        self._schemas = sent, taken
        self._validators: list[Any] = []
        self._examples = 0
        self._pending: deque[Place] = deque()
        self._visited: set[Hashable] = set()

    def visit(self, place: Place) -> None:
        """Compare the place later, unless its shapes have been."""
        if (place.sent or place.taken) and self.is_first(place, "place", place.sent, place.taken):
            self._pending.append(place)

    def is_first(self, place: Place, *subject: Hashable) -> bool:
        """Whether this is the first time that the subject is met with as much known as at this place."""
        count = len(self._visited)
        self._visited.add((*subject, place.is_proved, place.is_contested, place.is_new))
        return len(self._visited) > count

    def places(self) -> Iterator[Place]:
        """The places to compare, as they turn up."""
        while self._pending:
            self.prover.check_time()
            yield self._pending.popleft()

    def covers(self, wide: Shape, narrow: Shape) -> bool | None:
        """Whether `wide` admits all that `narrow` does. None when it could not be decided."""
        return is_anything(wide) or self.prover.covers(write_schema(wide), write_schema(narrow))

    def note(
        self,
        place: Place,
        rule: str,
        predicate: str,
        identity: Any = None,
        help: str | None = None,
        example: Example | None = None,
    ) -> None:
        """Record a change that needs no proof."""
        if not (place.is_equivalent and rule == "safe-change"):
            self.changes.append(_change(place, rule, predicate, identity or predicate, help, example))

    def suspect(
        self,
        place: Place,
        predicate: str,
        identity: Any,
        values: Iterable[Any],
        *,
        rule: str | None = None,
        help: str | None = None,
        about: Place | None = None,
        is_certain: bool = True,
    ) -> None:
        """Record that something sent here seems not to be taken. It is a break if that is certain or can be shown.

        `values` may show it. `about` is the field to report it on, where that is inside the place.
        """
        if place.is_proved:
            return
        rule = rule or ("input-narrowed" if place.is_input else "output-widened")
        change = _change(about or place, rule, predicate, identity, help)
        is_certain &= not place.is_contested
        if not (is_certain and self._examples >= MAX_EXAMPLES) and (example := self.example(place, values)):
            self.changes.append(replace(change, example=example))
            return
        if not is_certain:
            doubt = "Whether that breaks a client could not be decided."
            message = f"{change.message} {doubt}"
            change = Change("undecided", change.path, message, [rule, *change.identity], UNDECIDED_HELP)
        self.changes.append(change)
        self.unshown.append(change)

    def example(self, place: Place, values: Iterable[Any]) -> Example | None:
        """Whole arguments, or a whole result, with one of the values at the place: sent, and not taken."""
        self._examples += 1
        self._validators = self._validators or [validator_for(schema, formats=True) for schema in self._schemas]
        sent, taken = self._validators
        for value in islice(values, _MAX_TRIES):
            for whole in self._wholes(place, value):
                if sent.is_valid(whole) and not taken.is_valid(whole):
                    return Example(whole)
        return None

    def _wholes(self, place: Place, value: Any) -> list[Any]:
        while is_small(value):
            self.prover.check_time()
            # Another break, further out, must not lend this one its example.
            if place.is_contested and self.sampler.fits(value, place.taken):
                break
            if place.way_in is None:
                return [value]
            place, arm, key = place.way_in
            value = None if key is None else next(self.sampler.holders(arm, key, value), None)
            if value is None:
                break
        return []

    def refused(self, values: Iterable[Any], shape: Shape) -> Iterator[Any]:
        """Those of the values that do not fit the shape."""
        return (value for value in values if not self.sampler.fits(value, shape))


def _change(
    place: Place, rule: str, predicate: str, identity: Any, help: str | None, example: Example | None = None
) -> Change:
    return Change(
        rule, place.path, f"{place.subject} {predicate}.", [place.is_input, place.trail, identity], help, example
    )
