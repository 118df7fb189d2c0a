"""How large a graph grows when each edge is replaced by a copy of what it leads to, without making the copies."""

from collections.abc import Iterator, Sequence

Graph = Sequence[Sequence[int]]
"""For each node, the nodes that it leads to."""


def expansions(graph: Graph) -> Iterator[tuple[list[int], int, bool]]:
    """Each group of nodes that reach one another, its expanded size, and whether it is a cycle.

    A cycle is copied once for each way into it. A group comes after all those that it leads to.
    """
    sizes = [0] * len(graph)
    for group in _groups(graph):
        # Only the group's own members have no size yet.
        reached = [sizes[target] for node in group for target in graph[node]]
        size = len(group) + sum(reached)
        for node in group:
            sizes[node] = size
        yield group, size, 0 in reached


def _groups(graph: Graph) -> Iterator[list[int]]:
    """Strongly connected components, by the path-based algorithm, with no recursion."""
    unseen, done = -1, len(graph)
    position = [unseen] * len(graph)
    open_nodes: list[int] = []
    group_starts: list[int] = []
    trail: list[tuple[int | None, Iterator[int]]] = [(None, iter(range(len(graph))))]
    while trail:
        node, targets = trail[-1]
        for target in targets:
            if position[target] == unseen:
                position[target] = len(open_nodes)
                group_starts.append(len(open_nodes))
                open_nodes.append(target)
                trail.append((target, iter(graph[target])))
                break
            while position[target] != done and group_starts[-1] > position[target]:
                group_starts.pop()
        else:
            trail.pop()
            if node is not None and group_starts[-1] == position[node]:
                start = group_starts.pop()
                group = open_nodes[start:]
                del open_nodes[start:]
                for member in group:
                    position[member] = done
                yield group
