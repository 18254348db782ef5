"""Every run from a state, in every order. Breadth first, so that the run that is shown is a short one."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from graphlib import CycleError, TopologicalSorter

from msgspec.structs import replace

from signoff_core.checks import walks
from signoff_core.checks.soundness import faults
from signoff_core.checks.soundness.budget import Budget, Exhausted
from signoff_core.checks.soundness.lanes import Lanes
from signoff_core.checks.soundness.machine import FINISHED, Machine, Move, State, Visit
from signoff_core.checks.soundness.net import Hop, Option
from signoff_core.model.problems import Problem


class Search:
    def __init__(
        self,
        machine: Machine,
        first: State,
        path: list[str],
        returns: Collection[Visit] = (),
        lanes: Lanes | None = None,
    ) -> None:
        """`path` led to the first state. `returns` are visits from before it that the `return` action can reopen.

        A return to a later visit restores a state that the search finds anyway. With `lanes` it misses no fault, but
        may overlook a way to finish.
        """
        self._machine = machine
        self._path = path
        self._returns = returns
        self._lanes = lanes
        self._states = [first]
        self._numbers = {first: 0}
        self._parents = [0]
        self._sources: dict[int, list[int]] = defaultdict(list)
        self._automatic_sources: dict[int, list[int]] = defaultdict(list)

    def run(self, budget: Budget) -> Problem | None:
        """The first fault, with its path. Raises `Exhausted` when the budget ends before the answer is known."""
        number = 0
        try:
            for number in self._unexplored():
                if fault := self._expand(number, budget):
                    return fault
        except Exhausted:
            if fault := self._endless_loop() or self._trap(explored=number):
                return fault
            raise
        return self._endless_loop() or self._trap(explored=len(self._states))

    def _unexplored(self) -> Iterator[int]:
        return (number for number, _ in enumerate(self._states))

    def _expand(self, number: int, budget: Budget) -> Problem | None:
        state = self._states[number]
        if fault := self._machine.deadlock(state):
            return replace(fault, path=self._path_to(number))
        effort = state.effort
        for move, planned in self._moves(state):
            budget.spend(effort)
            if move.fault:
                return replace(move.fault, path=[*self._path_to(number), *self._arrival(number)])
            after = self._numbers.setdefault(move.state, len(self._states))
            if after == len(self._states):
                self._states.append(move.state)
                self._parents.append(number)
            if planned:
                self._sources[after].append(number)
            if state.moving:
                self._automatic_sources[after].append(number)
        return None

    def _moves(self, state: State) -> Iterator[tuple[Move, bool]]:
        """Each move, and whether the graph provides it: a request must be able to finish with no return or incident."""
        if state.moving:
            yield from ((move, not move.stalled) for move in self._machine.arrivals(state))
            return
        net = self._machine.net
        leader = self._lanes and self._lanes.leader(state)
        for token in [leader] if leader else (token for token in state.resting if not token.edge):
            for option in net.steps[token.at].options:
                yield Move(self._machine.leave(state, token, option)), True
            for visit in token.path if net.process.nodes[token.at].is_human_approval else ():
                if visit in self._returns and visit[0] != token.at:
                    back = Option((Hop(token.at, visit[0], back=True),))
                    yield Move(self._machine.leave(state, token, back)), False

    def _endless_loop(self) -> Problem | None:
        try:
            TopologicalSorter(self._automatic_sources).prepare()
        except CycleError as error:
            cycle: list[int] = error.args[1][:-1]
            first = cycle.index(min(cycle))
            round_trip = [at for n in (*cycle[first:], *cycle[: first + 1]) for at in self._arrival(n)]
            fault = faults.endless_loop(self._machine.net, round_trip[-1])
            return replace(fault, path=[*self._path_to(cycle[first]), *round_trip])
        return None

    def _trap(self, explored: int) -> Problem | None:
        """A state that is not yet explored is taken to be one that can finish."""
        finished = [self._numbers[FINISHED]] if FINISHED in self._numbers else []
        finishing = walks.reach(self._sources, [*finished, *range(explored, len(self._states))])
        for number, state in enumerate(self._states):
            if number not in finishing and not state.moving:
                at = next(token.at for token in state.resting if not token.edge)
                return replace(faults.cannot_finish(self._machine.net, at), path=self._path_to(number))
        return None

    def _arrival(self, number: int) -> list[str]:
        return [hop.target for hop, _ in self._states[number].moving[:1]]

    def _path_to(self, number: int) -> list[str]:
        backwards: list[str] = []
        while number:
            number = self._parents[number]
            backwards += self._arrival(number)
        return [*self._path, *reversed(backwards)]
