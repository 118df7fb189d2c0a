"""Compares two arms that are objects, field by field."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

from wirepact.diff.arms import Arm, is_anything, is_nothing
from wirepact.diff.assumption import was_unsent
from wirepact.diff.changes import shown
from wirepact.diff.comparison import Comparison, Place
from wirepact.diff.nodes import Shape, is_same
from wirepact.diff.notes import notes_of
from wirepact.diff.renames import KEEP_OLD_NAME, Candidate, likely_renames, rename_hint
from wirepact.diff.values import compare_sizes
from wirepact.text import format_path

_UNDECLARED_HELP = (
    'Accept this if no client sends such keys. Otherwise leave the object open; in pydantic, with `extra="allow"`.'
)


def compare_objects(run: Comparison, place: Place, sent: Arm, taken: Arm, rivals: Sequence[Arm]) -> None:
    """`rivals` are the other arms that may take what is sent."""
    _Objects(run, place, sent, taken, rivals).compare()


@dataclass
class _Objects:
    run: Comparison
    place: Place
    sent: Arm
    taken: Arm
    rivals: Sequence[Arm]

    def __post_init__(self) -> None:
        self.old, self.new = self.place.by_age(self.sent, self.taken)
        self.unmet = self.taken.required - self.sent.required
        self.added = self.new.declared - self.old.declared
        self.removed = self.old.declared - self.new.declared
        if self.place.is_input and self.place.is_proved:
            self.removed = self.removed.difference(*(rival.declared for rival in self.rivals))

    def compare(self) -> None:
        new_names = set(self._renames.values())
        for key in sorted({*self.sent.named, *self.taken.named, *self.sent.required, *self.taken.required}):
            if key in self.removed:
                (self._parameter_removed if self.place.is_input else self._output_field_removed)(key)
            elif key in self.added:
                (self._parameter_added if self.place.is_input else self._output_field_added)(key, key in new_names)
            else:
                self._kept(key)
        self._compare_unnamed()
        compare_sizes(self.run, self.place, self.sent, self.taken, "object")

    def _field(self, key: str) -> Place:
        step = format_path(("_", key)).removeprefix("_")
        path = self.new.named.get(key) if key not in self.removed else None
        shapes = self.sent.field(key), self.taken.field(key)
        return self.place.within(self.sent, key, step, *shapes, path=path or self.old.named.get(key))

    def _kept(self, key: str) -> None:
        field = self._field(key)
        if key in self.unmet:
            self._missing(key, "is now required" if self.place.is_input else "may now be absent")
        elif key in self.sent.required and key not in self.taken.required:
            self.run.note(field, "safe-change", "is now optional" if self.place.is_input else "is now always present")
        is_regraded = (key in self.sent.required) != (key in self.taken.required)
        self.run.visit(replace(field, is_regraded=is_regraded))

    def _missing(self, key: str, predicate: str) -> None:
        rule = "parameter-required" if self.place.is_input else "output-widened"
        help = "Make it optional, with a default." if self.place.is_input else "Always send it."
        self.run.suspect(
            self.place, predicate, "absent", self._without(key), rule=rule, help=help, about=self._field(key)
        )

    def _without(self, key: str) -> Iterator[Any]:
        return (value for value in self.run.sampler.values([self.sent], ["object"]) if key not in value)

    def _with(self, key: str, shape: Shape | None = None) -> Iterator[Any]:
        """Objects that are sent with a value under the key, and one that the shape refuses if it is given."""
        values = self.run.sampler.values(self.run.arms(self.sent.field(key)), against=self.run.arms(shape or ()))
        for value in values if shape is None else self.run.refused(values, shape):
            yield from islice(self.run.sampler.holders(self.sent, key, value), 2)

    def _parameter_added(self, key: str, is_new_name: bool) -> None:
        field = self._field(key)
        if key in self.unmet and not is_new_name:
            self._missing(key, "is a new required parameter")
        elif not is_new_name:
            self.run.note(field, "field-added", "is a new optional parameter")
        if not was_unsent(self.old, key) and not is_nothing(field.sent):
            self.run.visit(replace(field, is_new=True))

    def _parameter_removed(self, key: str) -> None:
        field, new_name = self._field(key), self._renames.get(key)
        is_refused = is_nothing(field.taken)
        predicate = f"is no longer declared, so it {'is refused' if is_refused else 'would be silently ignored'}"
        values: Iterable[Any] = self._with(key) if is_refused else ()
        if new_name in self.unmet:
            predicate += f", and `{new_name}` is required"
            values = (value for value in self._with(key) if new_name not in value)
        # Whether or not a validator refuses it, what the caller asked for is not done.
        identity = [new_name if new_name in self.unmet else None]
        example = self.run.example(self.place, values)
        self.run.note(field, "parameter-removed", predicate + rename_hint(new_name), identity, self._help(key), example)

    def _output_field_added(self, key: str, is_new_name: bool) -> None:
        field = self._field(key)
        if key in self.unmet:
            self._missing(key, "may now be absent")
        if is_nothing(field.taken) and not self.place.is_proved:
            if any(old in self.unmet for old, new in self._renames.items() if new == key):
                return  # The removal is the break, and names this field.
            help = (
                "Clients that check results against the old schema refuse it. To add fields freely from now on, "
                "drop `additionalProperties: false`; with zod, use `z.looseObject`."
            )
            predicate = "is new, and the old schema allowed no such key"
            self.run.suspect(self.place, predicate, "closed", self._with(key), help=help, about=field)
            return
        if not is_new_name:
            self.run.note(field, "field-added", "is a new field")
        if not is_anything(field.taken):
            self.run.visit(replace(field, is_new=True))

    def _output_field_removed(self, key: str) -> None:
        field, hint = self._field(key), rename_hint(self._renames.get(key))
        if key in self.unmet and not self.place.is_proved:
            predicate, values = "is no longer sent", self._without(key)
        elif self.place.is_proved or is_nothing(field.sent) or self.run.covers(field.taken, field.sent):
            self.run.note(field, "safe-change", f"is no longer declared{hint}")
            return
        else:
            predicate, values = "is no longer declared, so it may be anything", self._with(key, field.taken)
        rule, help = "output-field-removed", self._help(key)
        self.run.suspect(self.place, predicate + hint, "removed", values, rule=rule, help=help, about=field)

    def _help(self, key: str) -> str | None:
        return KEEP_OLD_NAME if key in self._renames else None

    @cached_property
    def _renames(self) -> dict[str, str]:
        def candidates(arm: Arm, keys: frozenset[str]) -> list[Candidate]:
            return [Candidate(key, notes_of(arm.field(key)).get("description"), arm.field(key)) for key in sorted(keys)]

        if not (self.removed and self.added):
            return {}
        return likely_renames(candidates(self.old, self.removed), candidates(self.new, self.added), is_same)

    def _compare_unnamed(self) -> None:
        """Each key that is not named matches some patterns on each side, or none."""
        sent, taken = self.sent, self.taken
        self._compare_keys(None, sent.rest, taken.rest)
        for pattern in sorted(sent.patterns):
            self._compare_keys(pattern, _matching(sent, pattern), _matching(taken, pattern, or_rest=True))
        for pattern in sorted(taken.patterns - sent.patterns):
            for shape in (sent.rest, *(_matching(sent, other) for other in sorted(sent.patterns))):
                self._compare_keys(pattern, shape, _matching(taken, pattern))

    def _compare_keys(self, pattern: str | None, sent: Shape, taken: Shape) -> None:
        if not (sent or taken) or (is_nothing(sent) and is_nothing(taken)):
            return
        key = next(self.run.sampler.unnamed_keys(self.sent, self.taken, pattern=pattern), None)
        # Which keys two different patterns share is not plain to see.
        is_contested = self.sent.patterns != self.taken.patterns or len(self.sent.patterns) > 1
        place = replace(self.place, is_contested=self.place.is_contested or is_contested)
        keys = "undeclared keys" if pattern is None else f"keys that match {shown(pattern)}"
        if is_nothing(taken):
            predicate = f"no longer accepts {keys}" if place.is_input else f"may now have {keys}"
            help = _UNDECLARED_HELP if place.is_input and pattern is None else None
            self.run.suspect(place, predicate, ["keys", pattern], () if key is None else self._with(key), help=help)
        elif is_nothing(sent):
            self.run.note(place, "safe-change", f"now accepts {keys}" if place.is_input else f"no longer has {keys}")
        else:
            self.run.visit(place.within(self.sent, key, ".*" if pattern is None else f"./{pattern}/", sent, taken))


def _matching(arm: Arm, pattern: str, *, or_rest: bool = False) -> Shape:
    """The schemas for a pattern's keys. With `or_rest`, also those that may apply where a part lacks the pattern."""
    held = (
        rules.get("patternProperties", {}).get(pattern, rules.get("additionalProperties") if or_rest else None)
        for rules in (part.rules for part in arm.parts)
    )
    return tuple(filter(None, held))
