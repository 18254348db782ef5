"""The figures of one version, and how an instance adds to them."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import timedelta
from itertools import accumulate
from typing import TypeAlias

from msgspec import Struct, field

from signoff_core.engine.events import AnyEvent
from signoff_core.engine.events.lifecycle import InstanceApproved, InstanceRejected, InstanceStarted
from signoff_core.engine.events.migration import InstanceMigrated
from signoff_core.engine.events.movement import InstanceReturned, NodeApproved, NodeEntered, NodeLeft, NodeRejected
from signoff_core.engine.events.waits import TimerSet
from signoff_core.engine.history import Entry
from signoff_core.engine.state import State
from signoff_core.model.times import SECOND, to_datetime

_MOST_CLUSTERS = 64
WEEKS_KEPT = 53


class Times(Struct, array_like=True):
    count: int = 0
    total_ms: int = 0
    longest_ms: int = 0
    clusters: list[tuple[int, int]] = []
    """How the times are spread: a length with the number of times near it. While there are few, each is exact."""

    def add(self, other: "Times") -> None:
        self.count += other.count
        self.total_ms += other.total_ms
        self.longest_ms = max(self.longest_ms, other.longest_ms)
        self.add_spread(other)

    def add_spread(self, other: "Times") -> None:
        self.clusters += other.clusters
        if len(self.clusters) > 2 * _MOST_CLUSTERS:
            self.clusters = _merged(self.clusters)

    def note(self, began: int, ended: int) -> None:
        # Two functions' clocks may differ a little.
        taken = max(ended - began, 0)
        self.add(Times(1, taken, taken, [(taken, 1)]))

    def percentile(self, share: float) -> int | None:
        """Between two times it interpolates, as a spreadsheet does."""
        if not self.clusters:
            return None
        lengths, counts = zip(*sorted(self.clusters), strict=True)
        ends = list(accumulate(counts))
        rank = share * (ends[-1] - 1)
        low, high = (lengths[bisect_right(ends, whole)] for whole in (math.floor(rank), math.ceil(rank)))
        return int(low + round((high - low) * (rank % 1)))

    @property
    def average(self) -> int | None:
        return self.total_ms // self.count if self.count else None

    @property
    def longest(self) -> int | None:
        return self.longest_ms if self.count else None


def _merged(clusters: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Join neighbours, first those whose joining moves the fewest times by the smallest share."""
    merged = sorted(clusters)

    def loss(at: int) -> float:
        (low, fewer), (high, more) = merged[at : at + 2]
        return (fewer + more) * math.log((high + SECOND) / (low + SECOND))

    losses = list(map(loss, range(len(merged) - 1)))
    while len(merged) > _MOST_CLUSTERS:
        at = losses.index(min(losses))
        (low, fewer), (high, more) = merged[at : at + 2]
        merged[at : at + 2] = [((low * fewer + high * more) // (fewer + more), fewer + more)]
        del losses[at]
        for beside in range(max(at - 1, 0), min(at + 1, len(losses))):
            losses[beside] = loss(beside)
    return merged


class Week(Struct, array_like=True):
    """The instances that ended in one week."""

    outcomes: dict[str, int] = {}
    times: Times = field(default_factory=Times)


class StepTally(Struct, array_like=True):
    visits: int = 0
    approved: int = 0
    rejected: int = 0
    returned: int = 0
    times: Times = field(default_factory=Times)
    with_deadline: int = 0
    on_time: int = 0

    def add(self, other: "StepTally") -> None:
        self.with_deadline += other.with_deadline
        self.on_time += other.on_time
        self.visits += other.visits
        self.approved += other.approved
        self.rejected += other.rejected
        self.returned += other.returned
        self.times.add(other.times)


class Tally(Struct):
    outcomes: dict[str, int] = {}
    times: Times = field(default_factory=Times)
    steps: dict[str, StepTally] = {}
    weeks: dict[str, Week] = {}
    """By the date of each week's Monday, in UTC."""

    def step(self, node_id: str) -> StepTally:
        return self.steps.setdefault(node_id, StepTally())

    def add(self, other: "Tally") -> None:
        for status, count in other.outcomes.items():
            self.outcomes[status] = self.outcomes.get(status, 0) + count
        self.times.add(other.times)
        for node_id, step in other.steps.items():
            self.step(node_id).add(step)
        self._add_weeks(other)

    def add_spread(self, other: "Tally") -> None:
        """Add what the first release did not keep, for instances whose other figures it has added."""
        self.times.add_spread(other.times)
        for node_id, step in other.steps.items():
            self.step(node_id).times.add_spread(step.times)
        self._add_weeks(other)

    def drop_spread(self) -> None:
        self.weeks = {}
        for times in (self.times, *(step.times for step in self.steps.values())):
            times.clusters = []

    def _add_weeks(self, other: "Tally") -> None:
        for monday, week in other.weeks.items():
            own = self.weeks.setdefault(monday, Week())
            own.outcomes = dict(Counter(own.outcomes) + Counter(week.outcomes))
            own.times.add(week.times)
        for monday in sorted(self.weeks)[:-WEEKS_KEPT]:
            del self.weeks[monday]


Tallies: TypeAlias = defaultdict[str, Tally]
"""By version."""


def count(tallies: Tallies, state: State, entries: Iterable[Entry]) -> None:
    """An outcome and a visit each go to the version on which they ended. A running instance adds its ended visits."""
    walk = _Walk(tallies, state.header.version)
    for entry in entries:
        for event in entry.events:
            walk.follow(event, entry.at)
    if state.ended_at is None:
        return
    for node_id, _ in walk.unfinished.values():
        walk.tally.step(node_id).visits += 1
    times, day = Times(), to_datetime(state.ended_at).date()
    if state.status in ("approved", "rejected"):
        times.note(state.started_at, state.ended_at)
    week = {str(day - timedelta(days=day.weekday())): Week({state.status: 1}, times)}
    tallies[state.header.version].add(Tally({state.status: 1}, times, weeks=week))


class _Walk:
    def __init__(self, tallies: Tallies, version: str) -> None:
        self._tallies = tallies
        self.tally = tallies[version]
        self.unfinished: dict[int, tuple[str, int]] = {}
        """By token, its node and when it got there."""
        self._due: dict[int, int] = {}
        """By token, the first deadline of its visit."""

    def follow(self, event: AnyEvent, at: int) -> None:
        node_id = event.node_id or ""
        match event:
            case InstanceStarted():
                self.tally = self._tallies[event.header.version]
            case NodeEntered():
                self.unfinished[event.token] = node_id, at
                self._due.pop(event.token, None)
            case TimerSet(is_due_date=True):
                self._due.setdefault(event.token, event.due)
            case NodeLeft():
                self._finish(event.token, at)
            case NodeApproved():
                self._finish(event.token, at).approved += 1
            case NodeRejected():
                self._finish(event.token, at).rejected += 1
            case InstanceReturned(cause="return"):
                self._finish(event.token, at).returned += 1
            case InstanceReturned():
                self._finish(event.token, None)
            case InstanceApproved() | InstanceRejected():
                for token in [token for token, (where, _) in self.unfinished.items() if where == node_id]:
                    self._finish(token, at)
            case InstanceMigrated():
                self.tally = self._tallies[event.version]
                self.unfinished = {t: (event.renamed(where), since) for t, (where, since) in self.unfinished.items()}

    def _finish(self, token: int, at: int | None) -> StepTally:
        """With no time, the visit was cut short. A decision finishes a visit before its token leaves."""
        if token not in self.unfinished:
            return StepTally()
        node_id, since = self.unfinished.pop(token)
        step = self.tally.step(node_id)
        step.visits += 1
        if at is not None:
            step.times.note(since, at)
            if token in self._due:
                step.with_deadline += 1
                step.on_time += at < self._due[token]
        return step
