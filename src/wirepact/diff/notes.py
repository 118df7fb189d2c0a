"""Compares annotations: they refuse no value, but they tell a client what one means."""

from collections.abc import Iterable
from typing import Any

from wirepact.diff.changes import shown
from wirepact.diff.comparison import Comparison, Place
from wirepact.diff.nodes import Node, Shape, in_place, text_of

_ABSENT = object()


def notes_of(shape: Shape) -> dict[str, Any]:
    """The annotations of a shape. Those of a field hide those of its type."""
    return _merged(in_place(shape))


def _merged(nodes: Iterable[Node]) -> dict[str, Any]:
    return {keyword: note for node in reversed(list(nodes)) for keyword, note in node.notes.items()}


def compare_notes(run: Comparison, place: Place) -> None:
    """Compares the annotations of a place, wherever a nullable type puts them."""

    def notes(shape: Shape) -> dict[str, Any]:
        arms = [arm for arm in run.arms(shape) if arm.types != {"null"}]
        return _merged(arms[0].parts) | notes_of(shape) if len(arms) == 1 else notes_of(shape)

    if not place.is_new:
        report_notes(run, place, *map(notes, place.by_age(place.sent, place.taken)))


def report_notes(run: Comparison, place: Place, old: dict[str, Any], new: dict[str, Any]) -> None:
    """Reports each annotation that differs."""
    for keyword in sorted({*old, *new}):
        was, now = old.get(keyword, _ABSENT), new.get(keyword, _ABSENT)
        texts = [None if note is _ABSENT else text_of(note) for note in (was, now)]
        if texts[0] != texts[1] and not (keyword == "default" and place.is_regraded and None in texts):
            rule, predicate = _described(keyword, was, now)
            run.note(place, rule, predicate, [keyword, *texts])


def _described(keyword: str, was: Any, now: Any) -> tuple[str, str]:
    if keyword == "description":
        return "description-changed", "has lost its description" if now is _ABSENT else "has a new description"
    if keyword == "deprecated":
        return "description-changed", "is now deprecated" if now is True else "is not deprecated"
    if was is _ABSENT:
        return "description-changed", f"now states its `{keyword}`, {shown(now)}"
    if now is _ABSENT and (was is None or keyword != "default"):
        return "description-changed", f"no longer states its `{keyword}`, {shown(was)}"
    rule = "default-changed" if keyword == "default" else "encoding-changed"
    return rule, f"had the `{keyword}` {shown(was)}, and now has {'none' if now is _ABSENT else shown(now)}"
