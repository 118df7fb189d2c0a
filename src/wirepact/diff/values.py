"""Compares what a place says of a value itself: its type, its listed values, and its limits."""

from collections.abc import Sequence
from typing import Any

from wirepact.diff.arms import NUMBERS, SCALARS, TYPES, Arm, is_nothing, of_types, type_of, union_of
from wirepact.diff.changes import listed, shown
from wirepact.diff.comparison import Comparison, Place
from wirepact.diff.nodes import Node, Shape, is_same, text_of, write_schema

_Limit = tuple[str, Any]

_TYPE_WORDS = {
    "string": "a string",
    "integer": "an integer",
    "fraction": "a fraction",
    "boolean": "a boolean",
    "array": "an array",
    "object": "an object",
    "null": "null",
}


def types_of(arms: Sequence[Arm]) -> frozenset[str]:
    """The types that any of the arms has."""
    return frozenset().union(*(arm.types for arm in arms))


def _in_words(types: frozenset[str]) -> str:
    if types == TYPES or not types:
        return "anything" if types else "nothing"
    words = _TYPE_WORDS | ({"integer": "a number", "fraction": ""} if types >= NUMBERS else {})
    return listed([word for name, word in words.items() if name in types and word])


def compare_types(run: Comparison, place: Place, sent: Sequence[Arm], taken: Sequence[Arm]) -> bool:
    """Reports a type that is sent and not taken, or else the reverse. True when there was either."""
    sent_types, taken_types = types_of(sent), types_of(taken)
    if sent_types == taken_types:
        return False
    old, new = place.by_age(sent_types, taken_types)
    predicate = f"was {_in_words(old)}, and is now {_in_words(new)}"
    if (lost := sent_types - taken_types) and not place.is_proved:
        # A type that replaces another is a different break from one that replaces it with a third.
        identity = ["types", sorted(lost), sorted(taken_types - sent_types)]
        run.suspect(place, predicate, identity, run.sampler.values(sent, lost))
    else:
        run.note(place, "safe-change", predicate)
    return True


def compare_scalars(run: Comparison, place: Place, sent: Sequence[Arm], taken: Sequence[Arm]) -> None:
    """Compares listed values and scalars, for the types that both sides have."""
    types = types_of(sent) & types_of(taken)
    sent, taken = ([arm for arm in arms if _is_scalar(arm, types)] for arms in (sent, taken))
    sent_shape, taken_shape = _scalars_of(sent, types), _scalars_of(taken, types)
    if is_same(sent_shape, taken_shape):
        return
    count = len(run.changes)
    if lost := _unlisted(run, sent, types, place.taken):
        values = listed(list(map(shown, lost)))
        predicate = f"no longer accepts {values}" if place.is_input else f"may now be {values}"
        run.suspect(place, predicate, ["values", lost], lost)
    if unbounded := [arm for arm in sent if arm.values is None]:
        _compare(run, place, unbounded, taken, types & SCALARS, _scalars_of(unbounded, types), taken_shape)
    if len(run.changes) > count:
        return
    if gained := _unlisted(run, taken, types, place.sent):
        values = listed(list(map(shown, gained)))
        run.note(place, "safe-change", f"now accepts {values}" if place.is_input else f"is never {values} now")
    elif unbounded := [arm for arm in taken if arm.values is None]:
        _note_slack(run, place, sent, taken, types & SCALARS, sent_shape, _scalars_of(unbounded, types))


def compare_sizes(run: Comparison, place: Place, sent: Arm, taken: Arm, kind: str) -> None:
    """Compares the limits on the size of an array or an object."""
    if sent.limits(kind) == taken.limits(kind):
        return
    types = frozenset({kind})
    sent_shape, taken_shape = ((of_types(types), *_nodes(arm.limits(kind))) for arm in (sent, taken))
    keys = Node({"required": sorted(sent.required)})
    if is_nothing(sent.rest) and not sent.patterns:
        keys.rules["maxProperties"] = len(sent.declared)
    if _compare(run, place, [sent], [taken], types, (*sent_shape, keys), taken_shape):
        _note_slack(run, place, [sent], [taken], types, sent_shape, taken_shape)


def _is_scalar(arm: Arm, types: frozenset[str]) -> bool:
    return bool(arm.types & types & (SCALARS if arm.values is None else TYPES))


def _scalars_of(arms: Sequence[Arm], types: frozenset[str]) -> Shape:
    def scalar(arm: Arm) -> Arm:
        if arm.values is not None:
            return Arm((Node({"enum": list(arm.values.values())}),))
        return Arm(_nodes(arm.limits("string", "number")), (of_types(arm.types & types & SCALARS), *arm.tangles))

    return union_of(map(scalar, arms))


def _nodes(limits: Sequence[_Limit]) -> Shape:
    return tuple(Node({keyword: held}) for keyword, held in limits)


def _unlisted(run: Comparison, arms: Sequence[Arm], types: frozenset[str], shape: Shape) -> list[Any]:
    """The values that the arms list and the shape refuses. Each is tried, so this is a proof too."""
    known = {text for arm in run.arms(shape) for text in arm.values or ()}
    values = {text: value for arm in arms for text, value in (arm.values or {}).items() if text not in known}
    return list(run.refused((values[text] for text in sorted(values) if type_of(values[text]) in types), shape))


def _compare(
    run: Comparison,
    place: Place,
    sent: Sequence[Arm],
    taken: Sequence[Arm],
    types: frozenset[str],
    sent_shape: Shape,
    taken_shape: Shape,
) -> bool:
    """Reports the limits that what is sent may pass. True when there is none."""
    if place.is_proved or (is_covered := run.covers(taken_shape, sent_shape)):
        return True
    own, passed = _only_in(sent, taken, types), _only_in(taken, sent, types)
    passed = [limit for limit in passed if not run.covers(_nodes([limit]), sent_shape)]
    related = [limit for limit in own if limit[0] in dict(passed)]
    old, new = place.by_age(related, passed)
    verb = "accepts less than it did" if place.is_input else "may now be something that was not promised"
    identity: list[Any] = ["limits", passed, related if place.is_input else own]
    if not passed or any(arm.tangles for arm in (*sent, *taken)):
        identity.append([write_schema(sent_shape), write_schema(taken_shape)])
    values = run.refused(run.sampler.values(sent, types, against=taken), taken_shape)
    run.suspect(place, verb + _edits(old, new), identity, values, is_certain=is_covered is False)
    return False


def _note_slack(
    run: Comparison,
    place: Place,
    sent: Sequence[Arm],
    taken: Sequence[Arm],
    types: frozenset[str],
    sent_shape: Shape,
    taken_shape: Shape,
) -> None:
    if not run.covers(sent_shape, taken_shape):
        old, new = place.by_age(_only_in(sent, taken, types), _only_in(taken, sent, types))
        verb = "accepts more than it did" if place.is_input else "promises more than it did"
        run.note(place, "safe-change", verb + _edits(old, new))


def _only_in(arms: Sequence[Arm], others: Sequence[Arm], types: frozenset[str]) -> list[_Limit]:
    families: list[str] = [family for family in ("string", "array", "object") if family in types]
    families += ["number"] if types & NUMBERS else []

    def limits(arms: Sequence[Arm]) -> dict[str, _Limit]:
        found = [limit for arm in arms if arm.values is None for limit in arm.limits(*families)]
        if values := [value for arm in arms for value in (arm.values or {}).values() if value is not None]:
            found.append(("enum", values))
        return {text_of(limit): limit for limit in found}

    theirs = limits(others)
    return [limit for text, limit in sorted(limits(arms).items()) if text not in theirs]


def _edits(old: list[_Limit], new: list[_Limit]) -> str:
    before, after = dict(old), dict(new)
    edits = []
    for keyword in sorted({*before, *after}):
        was, now = (shown(limits[keyword]) if keyword in limits else None for limits in (before, after))
        if was and now:
            edits.append(f"`{keyword}` went from {was} to {now}")
        else:
            edits.append(f"`{keyword}` is now {now}" if now else f"`{keyword}` was {was} and is gone")
    return f": {listed(edits, 'and')}" if edits else ""
