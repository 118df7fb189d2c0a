"""Compares a tool's two input schemas, or its two output schemas.

The two are walked side by side, and each step is a small question for the prover: a type, a limit, a rule that
cannot be taken apart. When every step is proved, so is the whole, recursion included. A step that fails is only
a suspicion until it is certain that nothing around it makes up for it, or an example shows it.
"""

from dataclasses import replace
from typing import Any

from wirepact.diff.arms import Arm, is_anything
from wirepact.diff.changes import Change
from wirepact.diff.comparison import UNDECIDED_HELP, Comparison, Place
from wirepact.diff.nodes import Node, Shape, Unreadable, is_same, read_nodes, text_of
from wirepact.diff.notes import compare_notes
from wirepact.diff.unions import compare_containers, is_covered, tag_values
from wirepact.diff.values import compare_scalars, compare_types
from wirepact.schema.bounds import bounds_breach
from wirepact.schema.subset import MAX_SECONDS, OutOfTime
from wirepact.schema.validator import validator_for


def compare_schemas(key: str, old: Any, new: Any) -> list[Change]:
    """The changes from one `inputSchema` or `outputSchema` to another. Either may be any JSON."""
    try:
        return _compare(key, old, new)
    except Unreadable as problem:
        reason = str(problem)
    except OutOfTime:
        reason = f"the work passed the limit of {MAX_SECONDS} seconds"
    except ValueError:
        reason = "the validator cannot work with a part of it"
    except RecursionError:
        reason = "its references lead through too many others"
    message = f"The schema changed, and could not be compared: {reason.rstrip('.')}."
    return [Change("undecided", (key,), message, [key, text_of(old), text_of(new)], UNDECIDED_HELP)]


def _compare(key: str, old: Any, new: Any) -> list[Change]:
    is_input = key == "inputSchema"
    shapes = _read(key, old, "old"), _read(key, new, "new")
    root = Place(is_input, *(shapes if is_input else shapes[::-1]), path=(key,))
    run = Comparison(*root.by_age(old, new))
    run.visit(root)
    for place in run.places():
        _compare_place(run, place)
    changes = run.changes
    # A break in a part that no value can reach is none.
    if run.unshown and is_covered(run, root, root.taken, root.sent):
        unshown = set(map(id, run.unshown))
        changes = [change for change in changes if id(change) not in unshown]
    return _once_each(changes)


def _read(key: str, schema: Any, age: str) -> Shape:
    if not isinstance(schema, dict | bool):
        raise Unreadable(f"the {age} one is no schema")
    if breach := bounds_breach(schema):
        raise Unreadable(f"the {age} one is refused. {breach.message}")
    try:
        validator_for(schema)
        root = read_nodes(schema, (key,))
    except Unreadable as problem:
        raise Unreadable(f"the {age} one {problem}") from None
    except ValueError:
        raise Unreadable(f"the {age} one is not valid; `wirepact check` says why") from None
    # Arguments are an object, whether or not the schema says so.
    return (root, Node({"type": ["object"]}, (key,))) if key == "inputSchema" else (root,)


def _compare_place(run: Comparison, place: Place) -> None:
    compare_notes(run, place)
    sent, taken = run.arms(place.sent), run.arms(place.taken)
    if not place.is_equivalent and not _pair_off(sent, taken):
        place = _settled(run, place)
    is_retyped = compare_types(run, place, sent, taken)
    if is_retyped and not place.is_input and is_anything(place.sent):
        # Nothing is promised any more, which is one cause.
        return
    compare_scalars(run, place, sent, taken)
    compare_containers(run, place, sent, taken, "array")
    compare_containers(run, place, sent, taken, "object")


def _pair_off(sent: list[Arm], taken: list[Arm]) -> bool:
    """Whether each arm can be judged against one other: none is tangled, and no kind was split or merged."""
    if any(arm.tangles for arm in (*sent, *taken)):
        return False
    for kind in ("array", "object"):
        ones, others = ([arm for arm in arms if kind in arm.types] for arms in (sent, taken))
        if ones and others and len(ones) != len(others) and not all(map(tag_values, ones + others)):
            return False
    return True


def _settled(run: Comparison, place: Place) -> Place:
    """The place, with what can be proved of it as a whole."""
    if is_same(place.sent, place.taken):
        return replace(place, is_proved=True, is_equivalent=True)
    is_proved = bool(place.is_proved or is_covered(run, place, place.taken, place.sent))
    is_equivalent = is_proved and bool(run.covers(place.sent, place.taken))
    is_contested = place.is_contested or any(arm.tangles for arm in run.arms(place.sent))
    return replace(place, is_proved=is_proved, is_equivalent=is_equivalent, is_contested=is_contested)


def _once_each(changes: list[Change]) -> list[Change]:
    """Arms that share a definition lead to one change more than once. Its first id stands for all."""
    unique: dict[Any, Change] = {}
    for change in changes:
        unique.setdefault((change.path, change.rule, change.message, text_of(change.identity[-1])), change)
    return list(unique.values())
