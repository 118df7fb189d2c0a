"""Pairs the arms that are sent with those that take them, and compares each pair."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from wirepact.diff.arms import Arm, of_types, union_of
from wirepact.diff.assumption import unsent_keys
from wirepact.diff.changes import digest, listed
from wirepact.diff.comparison import Comparison, Place
from wirepact.diff.nodes import Shape, is_same, read_nodes, write_schema
from wirepact.diff.notes import report_notes
from wirepact.diff.objects import compare_objects
from wirepact.diff.values import compare_sizes


def compare_containers(run: Comparison, place: Place, sent: Sequence[Arm], taken: Sequence[Arm], kind: str) -> None:
    """Compares the arms that may be an array, or those that may be an object."""
    sent = [arm for arm in sent if kind in arm.types]
    taken = [arm for arm in taken if kind in arm.types]
    if not (sent and taken):
        return
    partners = _partners(run, sent, taken)
    is_union = len(place.by_age(sent, taken)[0]) > 1
    for arm in sent:
        # Listed values are compared one by one, with the scalars.
        if arm.values is None:
            run.prover.check_time()
            takers = [other for other in taken if kind == "array" or not arm.excludes_objects(other)]
            _compare_arm(run, place, arm, partners.get(arm), takers, kind, is_union)
    paired = set(partners.values())
    for arm in taken:
        if arm not in paired and arm.values is None:
            predicate = "now accepts {}" if place.is_input else "is never {} now"
            run.note(replace(place, path=arm.path or place.path), "safe-change", predicate.format(_kind(arm, kind)))


def is_covered(run: Comparison, place: Place, taken: Shape, sent: Shape) -> bool | None:
    """Whether all that is sent is taken, where neither shape is taken apart."""
    return is_same(sent, taken) or run.covers(taken, _as_sent(place, sent, taken))


def _as_sent(place: Place, sent: Shape, taken: Shape) -> Shape:
    return (*sent, unsent_keys(sent, taken)) if place.is_input else sent


def _partners(run: Comparison, sent: Sequence[Arm], taken: Sequence[Arm]) -> dict[Arm, Arm]:
    """One to one, the most alike first."""
    if len(sent) == len(taken) == 1:
        return {sent[0]: taken[0]}
    pairs: list[tuple[Any, int, int, int]] = []
    for position, arm in enumerate(sent):
        run.prover.check_time()
        others = [(index, other) for index, other in enumerate(taken) if not _is_other_kind(arm, other)]
        pairs += ((_distance(arm, other), abs(position - index), position, index) for index, other in others)
    partners: dict[Arm, Arm] = {}
    paired = set()
    for *_, position, index in sorted(pairs):
        if sent[position] not in partners and index not in paired:
            partners[sent[position]] = taken[index]
            paired.add(index)
    return partners


def _is_other_kind(arm: Arm, other: Arm) -> bool:
    return any(len(arm.tags[key]) == 1 or len(other.tags[key]) == 1 for key in arm.clashes(other))


def _distance(arm: Arm, other: Arm) -> tuple[float, int, bool]:
    shared = len(arm.declared & other.declared) / (len(arm.declared | other.declared) or 1)
    return -shared, len(arm.required ^ other.required), not is_same(arm.plain, other.plain)


def _compare_arm(
    run: Comparison, place: Place, sent: Arm, partner: Arm | None, takers: list[Arm], kind: str, is_union: bool
) -> None:
    only = (of_types(frozenset({kind})),)
    rivals = [arm for arm in takers if arm is not partner]
    verdict: bool | None = False
    if rivals or sent.tangles:
        is_unchanged = partner is not None and is_same(sent.shape, partner.shape)
        verdict = place.is_proved or is_unchanged or is_covered(run, place, union_of(takers), sent.shape + only)
        place = replace(place, is_contested=True, is_proved=bool(verdict))
    if partner is None and verdict and takers:
        partner = min(takers, key=lambda arm: _distance(sent, arm))
    if partner is None:
        _report_unpaired(run, place, sent, takers, kind, is_certain=verdict is False)
        return
    old, new = place.by_age(sent, partner)
    if is_union:
        place = replace(place, trail=digest([place.trail, tag_values(old) or sorted(old.named)]))
    if is_union and old.path and new.path:
        report_notes(run, replace(place, path=new.path), _own_notes(old), _own_notes(new))
    if not run.is_first(place, kind, sent.core, partner.core):
        return
    if kind == "object":
        compare_objects(run, place, sent, partner, rivals)
    else:
        _compare_arrays(run, place, sent, partner)
    _compare_tangles(run, place, sent, partner, only)


def _own_notes(arm: Arm) -> dict[str, Any]:
    start = next(index for index, part in enumerate(arm.parts) if part.path == arm.path)
    return {keyword: note for part in reversed(arm.parts[start:]) for keyword, note in part.notes.items()}


def _report_unpaired(
    run: Comparison, place: Place, sent: Arm, takers: list[Arm], kind: str, *, is_certain: bool
) -> None:
    predicate = f"no longer accepts {_kind(sent, kind)}" if place.is_input else f"may now be {_kind(sent, kind)}"
    is_tagged = all(_is_other_kind(sent, arm) for arm in takers)
    identity = ["kind", (is_tagged and tag_values(sent)) or [write_schema(sent.shape), write_schema(union_of(takers))]]
    values = _outside(run, place, sent, sent.shape, union_of(takers), kind)
    about = replace(place, path=sent.path) if sent.path and not place.is_input else place
    run.suspect(place, predicate, identity, values, about=about, is_certain=is_certain)


def tag_values(arm: Arm) -> dict[str, str]:
    """The fields that have one value, with its text."""
    return {key: text for key, texts in arm.tags.items() if len(texts) == 1 for text in texts}


def _kind(arm: Arm, kind: str) -> str:
    if tags := tag_values(arm):
        return f"an object whose {listed([f'`{key}` is {text[:80]}' for key, text in tags.items()], 'and')}"
    if kind == "object" and arm.declared:
        return f"an object with {listed([f'`{key}`' for key in sorted(arm.declared)], 'and')}"
    return f"an {kind} of a certain form"


def _compare_arrays(run: Comparison, place: Place, sent: Arm, taken: Arm) -> None:
    compare_sizes(run, place, sent, taken, "array")
    prefix_length = max(sent.prefix_length, taken.prefix_length)
    # An item past either end is never sent, or is refused for the array's length.
    ends = [end for end in (sent.max_items, taken.max_items) if end is not None]
    for index in range(min([prefix_length + 1, *ends])):
        step = f"[{index}]" if index < prefix_length else "[]"
        run.visit(place.within(sent, index, step, sent.item(index), taken.item(index)))


def _compare_tangles(run: Comparison, place: Place, sent: Arm, taken: Arm, only: Shape) -> None:
    added, dropped = _unmatched(taken.tangles, sent.tangles), _unmatched(sent.tangles, taken.tangles)
    if not (added or dropped):
        return
    keywords = listed(sorted({f"`{next(iter(node.rules), 'allOf')}`" for node in added + dropped}), "and")
    # What the plain rules refuse is reported where they are.
    rest = sent.shape + taken.plain + only
    verdict = place.is_proved or not added or is_covered(run, place, added, rest)
    if not verdict:
        identity = ["tangles", write_schema(added), write_schema(dropped)]
        values = _outside(run, place, sent, rest, added, only[0].rules["type"][0])
        run.suspect(place, f"has other rules under {keywords}", identity, values, is_certain=verdict is False)
    # The arms of a `oneOf` have been compared one by one.
    elif any("oneOf" not in node.rules for node in dropped) and not run.covers(
        dropped, taken.shape + sent.plain + only
    ):
        run.note(place, "safe-change", f"has other rules under {keywords}")


def _unmatched(tangles: Shape, others: Shape) -> Shape:
    return tuple(node for node in tangles if not any(is_same([node], [other]) for other in others))


def _outside(run: Comparison, place: Place, arm: Arm, sent: Shape, taken: Shape, kind: str) -> Iterator[Any]:
    """Values that are sent and not taken: the arm's own, then those of the difference that the prover writes."""
    sent = _as_sent(place, sent, taken)

    def guesses() -> Iterator[Any]:
        yield from run.sampler.values([arm], [kind])
        if difference := run.prover.difference(write_schema(taken), write_schema(sent)):
            yield from run.sampler.values(run.arms((read_nodes(difference),)), [kind])

    return (value for value in run.refused(guesses(), taken) if run.sampler.fits(value, sent))
