"""Branches whose timing cannot matter, so that a search need not try them in every order.

A token has a lane when nobody else can enter the nodes between it and a join, and every other way out of them ends the
token, stops the request or cancels all other tokens. Its moves then commute with everyone else's, except for the one
that fires the join. While two such tokens head for one join, the second can be the one to fire it. So moving only the
first loses no fault.
"""

from functools import cache
from typing import NamedTuple

from signoff_core.checks import walks
from signoff_core.checks.soundness.budget import Budget
from signoff_core.checks.soundness.machine import Marker, State
from signoff_core.checks.soundness.net import Net


class _Lane(NamedTuple):
    nodes: frozenset[str]
    join: str


class Lanes:
    def __init__(self, net: Net, budget: Budget) -> None:
        self._net = net
        self._budget = budget
        self._links = {at: [hop.target for hop in hops] for at, hops in net.hops.items()}
        self._joins = frozenset(at for at, step in net.steps.items() if step.awaited)
        self._ahead = cache(self._walk)

    def leader(self, state: State) -> Marker | None:
        """A resting token that may move while all the others stand still."""
        free = [token for token in state.resting if not token.edge]
        if len(free) < 2:
            return None
        shared = frozenset(at for at, _ in set(free[0].path).intersection(*(token.path for token in state.resting)))
        first_for: dict[str, Marker] = {}
        for token in free:
            lane = self._lane(token, shared)
            if lane and self._is_alone(token, lane, state, shared):
                if lane.join in first_for:
                    return first_for[lane.join]
                first_for[lane.join] = token
        return None

    def _lane(self, token: Marker, shared: frozenset[str]) -> _Lane | None:
        nodes = self._ahead(token.at, shared | self._joins) - shared
        parallel = [at for at in nodes if self._net.steps[at].parallel]
        if token.at in shared or len(parallel) != 1 or parallel[0] not in self._joins:
            return None
        return _Lane(nodes - self._joins - self._net.tails, parallel[0])

    def _is_alone(self, token: Marker, lane: _Lane, state: State, shared: frozenset[str]) -> bool:
        self._budget.spend(1 + len(state.resting) // 4)
        # Arriving at a join that is on one's path is going back, which waits for nobody.
        if any(at == lane.join for each in state.resting for at, _ in each.path):
            return False
        stops = shared | {lane.join}
        return all(
            lane.nodes.isdisjoint(at for at, _ in other.path)
            and (other.at == lane.join or lane.nodes.isdisjoint(self._ahead(other.at, stops)))
            for other in state.resting
            if other is not token
        )

    def _walk(self, start: str, stops: frozenset[str]) -> frozenset[str]:
        """The nodes that a token can come to, going back included, up to and including the stops."""
        found = walks.reach(self._links, self._links[start], stops) | {start}
        self._budget.spend(1 + len(found) // 8)
        return frozenset(found)
