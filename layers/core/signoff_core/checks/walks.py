"""Walks over a graph that is given as each node's successors. None recurses: a graph may have thousands of nodes."""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def reach(links: Mapping[T, Sequence[T]], roots: Iterable[T], stops: Container[T] = ()) -> set[T]:
    """The stops that it comes to are included, but not passed."""
    found = set(roots)
    pending = list(found)
    while pending:
        source = pending.pop()
        for target in () if source in stops else links.get(source, ()):
            if target not in found:
                found.add(target)
                pending.append(target)
    return found


def reverse(links: Mapping[T, Sequence[T]]) -> dict[T, list[T]]:
    sources = defaultdict(list)
    for source, targets in links.items():
        for target in targets:
            sources[target].append(source)
    return sources


def reverse_postorder(links: Mapping[T, Sequence[T]], root: T) -> list[T]:
    """A topological order, cycles aside, that lists one branch to its end before it begins the next."""
    order, seen = [], {root}
    stack = [(root, reversed(links[root]))]
    while stack:
        for target in stack[-1][1]:
            if target not in seen:
                seen.add(target)
                stack.append((target, reversed(links[target])))
                break
        else:
            order.append(stack.pop()[0])
    return order[::-1]


def components(links: Mapping[T, Sequence[T]], root: T) -> list[list[T]]:
    """The strongly connected components that the root reaches, in topological order (Kosaraju)."""
    order = reverse_postorder(links, root)
    sources, unplaced = reverse(links), set(order)
    found = []
    for head in order:
        if head in unplaced:
            unplaced.remove(head)
            members = [head]
            for member in members:
                fresh = [source for source in dict.fromkeys(sources[member]) if source in unplaced]
                unplaced.difference_update(fresh)
                members += fresh
            found.append(members)
    return found
