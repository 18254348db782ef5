"""Every forward run of a graph, in one order of moves.

Going back to an unsealed visit only restores a state that a slower run reaches too, so a token that goes back is
dropped. Paths then do not matter, and neither does timing until two tokens meet: it is enough always to move the
earliest token. A state is a set of places, held as the bits of an integer in topological order.
"""

from collections import defaultdict
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from signoff_core.checks.soundness.budget import Budget
from signoff_core.checks.soundness.net import Hop, Net, Option

Plan: TypeAlias = dict[str, Option]
Marker: TypeAlias = Callable[[str, Option], int]
Filter: TypeAlias = Callable[[str, int], bool]


class Marking(NamedTuple):
    tokens: int
    marks: int = 0
    """What the caller's marker made of the moves so far."""
    stuck: str | None = None
    """In a run with no marks, the first join that held a token and could no longer fire."""


@dataclass(slots=True)
class Swept:
    came: dict[Marking, tuple[Marking, str, Option] | None]
    reached: dict[str, Marking] = field(default_factory=dict)
    """For each node, a state in which it is about to run."""
    meetings: dict[str, Plan] = field(default_factory=dict)
    """For each node that two tokens reach, the choices that lead to it."""

    def plan(self, marking: Marking) -> Plan:
        choices: Plan = {}
        while move := self.came[marking]:
            marking, at, option = move
            choices[at] = option
        return choices


class Sweeper:
    def __init__(self, net: Net, budget: Budget) -> None:
        self._net = net
        self._budget = budget
        self._owners: list[str] = []
        self._places: dict[str, int] = defaultdict(int)
        self._entrances: dict[str, int] = {}
        fed_at: dict[int, int] = defaultdict(int)
        taken = {hop.edge for at in net.rank for hop in net.hops[at]}
        for at in net.rank:
            for edge in net.steps[at].awaited or (None,):
                place = 1 << len(self._owners)
                self._owners.append(at)
                self._places[at] |= place
                if edge:
                    self._entrances[edge.id] = place
                    fed_at[net.rank[edge.source] if edge.id in taken else -1] |= place
        self._at_joins = sum(self._entrances.values())
        # For each rank, the in-edges of joins that no token at that rank or later can reach.
        self._past = [fed_at[-1]]
        for rank in range(len(net.components)):
            self._past.append(self._past[-1] | fed_at[rank])

    def sweep(self, root: str, within: Container[str], marker: Marker, hopeless: Filter | None = None) -> Swept:
        """Follow the runs that begin with the root, dropping the tokens that leave `within`.

        A run is left when it is `hopeless`, given its earliest node and its marks.
        """
        first = Marking(self._places[root])
        swept, pending = Swept({first: None}), [first]
        while pending:
            marking = pending.pop()
            if not marking.tokens:
                continue
            at = self._earliest(marking.tokens)
            if hopeless and hopeless(at, marking.marks):
                continue
            swept.reached.setdefault(at, marking)
            for option in reversed(self._net.steps[at].options):
                self._budget.spend(1)
                hops = [hop for hop in option.hops if not hop.back and hop.target in within]
                tokens, met = self._place(marking.tokens & ~self._places[at], hops)
                if met is None:
                    after = self._tidy(tokens, marking.marks | marker(at, option), marking.stuck)
                    if after not in swept.came:
                        swept.came[after] = (marking, at, option)
                        pending.append(after)
                elif met not in swept.meetings:
                    swept.meetings[met] = {**swept.plan(marking), at: option}
        return swept

    def _earliest(self, tokens: int) -> str:
        return self._owners[(tokens & -tokens).bit_length() - 1]

    def _place(self, tokens: int, hops: list[Hop]) -> tuple[int, str | None]:
        for hop in hops:
            place = self._entrances.get(hop.edge) or self._places[hop.target]
            if tokens & place and hop.target not in self._net.tails:
                return tokens, hop.target
            tokens |= place
        return tokens, None

    def _tidy(self, tokens: int, marks: int, stuck: str | None) -> Marking:
        """Discard the tokens of joins that can no longer fire, or 30 branches would make 2^30 states."""
        waiting = tokens & self._at_joins
        while waiting:
            join = self._earliest(waiting)
            waiting &= ~self._places[join]
            if self._places[join] & ~tokens & self._past[self._net.rank[self._earliest(tokens)]]:
                tokens &= ~self._places[join]
                stuck = stuck or join
        return Marking(tokens, marks, None if marks else stuck)
