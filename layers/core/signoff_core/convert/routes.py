"""Where the links of a sketch lead."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from signoff_core.convert.sketch import START, Link, Sketch


def forward_links(sketch: Sketch) -> dict[str, list[Link]]:
    """Each step's links without those that close a loop. The steps come in an order that the links follow."""
    leaving: dict[str, list[Link]] = defaultdict(list)
    for link in sketch.links:
        leaving[link.source].append(link)
    finished: dict[str, list[Link]] = {}
    for root in (*sketch.shaped(START), *sketch.steps.values()):
        if root.id not in finished:
            _descend(root.id, leaving, finished)
    return dict(reversed(finished.items()))


def reachable(first: Iterable[str], forward: Mapping[str, list[Link]]) -> set[str]:
    found, pending = set(first), list(first)
    while pending:
        for link in forward[pending.pop()]:
            if link.target not in found:
                found.add(link.target)
                pending.append(link.target)
    return found


def _descend(root: str, leaving: Mapping[str, list[Link]], finished: dict[str, list[Link]]) -> None:
    # Links are tried last first, so that the finished order, once reversed, has branches as they were written.
    path = {root: list(leaving[root])}
    while path:
        step_id, untried = next(reversed(path.items()))
        if not untried:
            finished[step_id] = [link for link in leaving[step_id] if link.target not in path]
            del path[step_id]
        elif (target := untried.pop().target) not in path and target not in finished:
            path[target] = list(leaving[target])
