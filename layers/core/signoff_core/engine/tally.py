"""The figures of one version, and how a finished instance adds to them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypeAlias

from msgspec import Struct, field

from signoff_core.engine.events import AnyEvent
from signoff_core.engine.events.lifecycle import InstanceApproved, InstanceRejected, InstanceStarted
from signoff_core.engine.events.migration import InstanceMigrated
from signoff_core.engine.events.movement import InstanceReturned, NodeApproved, NodeEntered, NodeLeft, NodeRejected
from signoff_core.engine.history import Entry
from signoff_core.engine.state import State


class Times(Struct, array_like=True):
    count: int = 0
    total_ms: int = 0
    longest_ms: int = 0

    def add(self, other: "Times") -> None:
        self.count += other.count
        self.total_ms += other.total_ms
        self.longest_ms = max(self.longest_ms, other.longest_ms)

    def note(self, began: int, ended: int) -> None:
        # Two functions' clocks may differ a little.
        taken = max(ended - began, 0)
        self.add(Times(1, taken, taken))

    @property
    def average(self) -> int | None:
        return self.total_ms // self.count if self.count else None

    @property
    def longest(self) -> int | None:
        return self.longest_ms if self.count else None


class StepTally(Struct, array_like=True):
    visits: int = 0
    approved: int = 0
    rejected: int = 0
    returned: int = 0
    times: Times = field(default_factory=Times)

    def add(self, other: "StepTally") -> None:
        self.visits += other.visits
        self.approved += other.approved
        self.rejected += other.rejected
        self.returned += other.returned
        self.times.add(other.times)


class Tally(Struct):
    outcomes: dict[str, int] = {}
    times: Times = field(default_factory=Times)
    steps: dict[str, StepTally] = {}

    def step(self, node_id: str) -> StepTally:
        return self.steps.setdefault(node_id, StepTally())

    def add(self, other: "Tally") -> None:
        for status, count in other.outcomes.items():
            self.outcomes[status] = self.outcomes.get(status, 0) + count
        self.times.add(other.times)
        for node_id, step in other.steps.items():
            self.step(node_id).add(step)


Tallies: TypeAlias = defaultdict[str, Tally]
"""By version."""


def count(tallies: Tallies, state: State, entries: Iterable[Entry]) -> None:
    """An outcome goes to the version on which the instance ended, and a visit to the one on which it ended."""
    walk = _Walk(tallies, state.header.version)
    for entry in entries:
        for event in entry.events:
            walk.follow(event, entry.at)
    for node_id, _ in walk.unfinished.values():
        walk.tally.step(node_id).visits += 1
    tally = tallies[state.header.version]
    tally.add(Tally({state.status: 1}))
    if state.ended_at is not None and state.status in ("approved", "rejected"):
        tally.times.note(state.started_at, state.ended_at)


class _Walk:
    def __init__(self, tallies: Tallies, version: str) -> None:
        self._tallies = tallies
        self.tally = tallies[version]
        self.unfinished: dict[int, tuple[str, int]] = {}
        """By token, its node and when it got there."""

    def follow(self, event: AnyEvent, at: int) -> None:
        node_id = event.node_id or ""
        match event:
            case InstanceStarted():
                self.tally = self._tallies[event.header.version]
            case NodeEntered():
                self.unfinished[event.token] = node_id, at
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
        return step
