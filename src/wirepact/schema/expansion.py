"""How large a graph grows when each edge is replaced by a copy of what it leads to, without making the copies."""

from collections.abc import Iterator, Sequence

Graph = Sequence[Sequence[int]]
"""For each node, the nodes that it leads to."""


def expanded_sizes(graph: Graph) -> Iterator[tuple[list[int], int]]:
    """Each of the graph's `groups`, and its expanded size. A cycle is copied once for each way into it."""
    sizes = [0] * len(graph)
    for group in groups(graph):
        # The group's own members have no size yet, so edges within it add nothing.
        size = len(group) + sum(sizes[target] for node in group for target in graph[node])
        for node in group:
            sizes[node] = size
        yield group, size


def groups(graph: Graph) -> Iterator[list[int]]:
    """Each set of nodes that reach one another, after all the sets that it leads to.

    These are the strongly connected components, by the path-based algorithm, with no recursion.
    """
    unseen, done = -1, len(graph)
    # Most nodes lead nowhere, and need no search.
    position = [unseen if targets else done for targets in graph]
    yield from ([node] for node, targets in enumerate(graph) if not targets)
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
