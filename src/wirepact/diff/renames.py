"""Guesses which new tool or field is an old one under another name."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

_MAX_PAIRS = 10_000
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*|\d+|[^\W_]")

KEEP_OLD_NAME = "Keep the old name too, until clients have moved."


@dataclass(frozen=True, slots=True)
class Candidate:
    """Something that went or came."""

    name: str
    description: Any
    body: Any


def likely_renames(
    gone: Sequence[Candidate], came: Sequence[Candidate], is_same: Callable[[Any, Any], bool]
) -> dict[str, str]:
    """New names by old, for the pairs that are alike in two ways. Being the only pair counts as one."""
    if len(gone) * len(came) > _MAX_PAIRS:
        return {}
    is_only_pair = len(gone) == len(came) == 1
    scored = []
    for old in gone:
        for new in came:
            is_described_alike = bool(old.description) and old.description == new.description
            score = _likeness(old.name, new.name) + 1.5 * is_described_alike + is_same(old.body, new.body)
            if score + is_only_pair >= 2:
                scored.append((-score, old.name, new.name))
    renames: dict[str, str] = {}
    for _, old_name, new_name in sorted(scored):
        if old_name not in renames and new_name not in renames.values():
            renames[old_name] = new_name
    return renames


def _likeness(old: str, new: str) -> float:
    """2 for another spelling of the same words, 1 or more when one name is within the other, else below 1."""
    ones, others = ([word.casefold() for word in _WORD.findall(name[:200])] for name in (old, new))
    if not ones or not others:
        return 0
    if "".join(ones) == "".join(others) or sorted(ones) == sorted(others):
        return 2
    shared = len({*ones} & {*others}) / len({*ones, *others})
    shorter, longer = sorted(("".join(ones), "".join(others)), key=len)
    is_within = longer.startswith(shorter) or {*ones} <= {*others} or {*others} <= {*ones}
    return is_within + shared / 2


def rename_hint(new_name: str | None) -> str:
    """The end of the sentence that reports a removal."""
    return f"; it was probably renamed to `{new_name}`" if new_name else ""
