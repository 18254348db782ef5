"""Where the links of a sketch lead."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from signoff_core.convert.sketch import PARALLEL, START, Link, Sketch, Step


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
    pending = list(first)
    found = set(pending)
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


class Trace(NamedTuple):
    sources: list[Step]
    between: set[str]
    """The steps that were passed on the way back to the sources."""
    bare: bool
    """Whether some route comes from the start, or from a boundary timer, without passing a source."""


class Routes:
    """An index of the sketch as it is now. Make a new one after rewiring."""

    def __init__(self, sketch: Sketch) -> None:
        self.steps = dict(sketch.steps)
        self.starts = [step.id for step in sketch.shaped(START)]
        self.forward = forward_links(sketch)
        self.leaving: dict[str, list[Link]] = defaultdict(list)
        self.entering: dict[str, list[Link]] = defaultdict(list)
        for link in sketch.links:
            self.leaving[link.source].append(link)
            self.entering[link.target].append(link)

    def goes_back(self, link: Link) -> bool:
        return link not in self.forward[link.source]

    def arms(self, step_id: str) -> list[Link]:
        """The links that a parallel join waits for; none for any other step."""
        if self.steps[step_id].shape != PARALLEL:
            return []
        arms = [link for link in self.entering[step_id] if not self.goes_back(link)]
        return arms if len(arms) > 1 else []

    def walk(self, first: Iterable[str], follows: Callable[[Link], bool]) -> list[Step]:
        """The first steps, and those that can be reached from them by the links that it follows."""
        found = dict.fromkeys(first)
        pending = list(found)
        while pending:
            for link in self.leaving[pending.pop()]:
                if link.target not in found and follows(link):
                    found[link.target] = None
                    pending.append(link.target)
        return [self.steps[step_id] for step_id in found]

    def until(self, first: str, stops: Callable[[Step], bool]) -> list[Step]:
        """The steps from the first one up to and including those at which it stops."""
        return self.walk([first], lambda link: not stops(self.steps[link.source]))

    def trace(self, step_id: str, is_source: Callable[[Step], bool]) -> Trace:
        """The sources that can be the last one before the step. A join has whatever any of its arms brings."""
        sources: dict[str, Step] = {}
        between: set[str] = set()
        supplied: set[str] | None = None
        pending, bare = [step_id], False
        while pending:
            links = self.entering[current := pending.pop()]
            bare |= not links
            if arms := self.arms(current):
                supplied = supplied or reachable([s.id for s in self.steps.values() if is_source(s)], self.forward)
                links = [link for link in arms if link.source in supplied] or links
            for step in (self.steps[link.source] for link in links):
                if is_source(step):
                    sources[step.id] = step
                elif step.id not in between:
                    between.add(step.id)
                    pending.append(step.id)
        return Trace(list(sources.values()), between, bare)

    def before(self, step_id: str) -> list[Step]:
        """The steps that lead to this one without going back, nearest first."""
        found = [step_id]
        for current in found:
            earlier = (link.source for link in self.entering[current] if not self.goes_back(link))
            found += [source for source in dict.fromkeys(earlier) if source not in found]
        return [self.steps[each] for each in found[1:]]
