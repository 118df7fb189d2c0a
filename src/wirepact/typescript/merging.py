"""Which definitions are the same type: the same name and body, using the same types in turn, cycles included."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from wirepact.typescript.nodes import Definition


def same_types(definitions: Sequence[Definition]) -> list[list[Definition]]:
    """The definitions in groups of equal ones. Groups, and the members of each, keep the order given.

    Hopcroft's partition refinement, so that a difference at the end of a long chain does not take a pass per link.
    """
    alike: dict[Hashable, set[Definition]] = defaultdict(set)
    users: dict[Definition, list[tuple[Definition, int]]] = defaultdict(list)
    for definition in definitions:
        alike[definition.name, definition.is_exported, definition.doc, definition.body].add(definition)
        for place, used in enumerate(definition.uses):
            users[used].append((definition, place))

    groups = list(alike.values())
    group_of = {definition: number for number, group in enumerate(groups) for definition in group}
    # The list grows meanwhile: the smaller half of each split goes to its end, and splits others in its turn.
    for splitter in groups:
        places: dict[Definition, set[int]] = defaultdict(set)
        for used in splitter:
            for user, place in users.get(used, ()):
                places[user].add(place)
        parts: dict[tuple[int, frozenset[int]], set[Definition]] = defaultdict(set)
        for user, held_at in places.items():
            parts[group_of[user], frozenset(held_at)].add(user)
        for part in parts.values():
            number = group_of[next(iter(part))]
            if len(part) < len(groups[number]):
                groups[number] -= part
                smaller, groups[number] = sorted((part, groups[number]), key=len)
                group_of.update(dict.fromkeys(smaller, len(groups)))
                groups.append(smaller)

    ordered = defaultdict(list)
    for definition in definitions:
        ordered[group_of[definition]].append(definition)
    return list(ordered.values())
