"""A depth-first search through the ways in which claims can hold, within a budget of steps."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TypeAlias
from zoneinfo import ZoneInfo

from signoff_core.conditions import reads, tree
from signoff_core.conditions.domains import Domain, one_of
from signoff_core.conditions.shapes import DataShape
from signoff_core.conditions.solver import linear
from signoff_core.conditions.solver.goals import (
    AllOf,
    AnyOf,
    Claim,
    Confine,
    Goal,
    State,
    Variable,
    overlaps,
    value_of,
    variables_of,
)
from signoff_core.conditions.solver.translation import Translator
from signoff_core.conditions.solver.witnesses import Setting, Witness, witness_of
from signoff_core.conditions.tree import Path
from signoff_core.model.exact import Json

_Task: TypeAlias = tuple[Goal, frozenset[Path]]
_Choices: TypeAlias = "tuple[AnyOf, frozenset[Path], _Choices] | None"
"""A linked list, so that the branches of the search share what they have left to do."""

_CASES_TRIED = 12


class Exhausted(Exception):
    """The budget ran out before the question was answered."""


class Solver:
    def __init__(self, shape: DataShape, zone: ZoneInfo | None) -> None:
        self._setting = Setting(shape, zone, self.spend)
        self._translator = Translator(shape, zone)
        self._meets: dict[tuple[Domain, Domain], Domain] = {}
        self._spent = self._limit = 0

    def allow(self, steps: int, *, in_all: int) -> None:
        """Set the next question's budget. Steps, not seconds, so that every machine gives the same answer."""
        self._limit = min(self._spent + steps, in_all)

    def spend(self, steps: int = 1) -> None:
        self._spent += steps
        if self._spent > self._limit:
            raise Exhausted

    def impossible(self, claims: Iterable[Claim]) -> bool:
        """Whether it is proved that no input meets all the claims."""
        try:
            return next(self.cases(claims, {}), None) is None
        except Exhausted:
            return False

    def find(self, claims: Sequence[Claim], kept: Mapping[Variable, Json] | None = None) -> Witness | None:
        """A valid input, with the `kept` values, on which each claim with no unsure field was seen to hold."""
        claims = [*claims, *self._workings(claims)]
        state = {value_of(v): self._translator.widest(value_of(v)) for v in variables_of(c.expr for c in claims)}
        state |= {value_of(variable): one_of([value]) for variable, value in (kept or {}).items()}
        try:
            for case in islice(self.cases(claims, state), _CASES_TRIED):
                if witness := witness_of(case, claims, kept or {}, self._setting):
                    return witness
        except Exhausted:
            return None
        return None

    def cases(self, claims: Iterable[Claim], state: State) -> Iterator[State]:
        """Narrowings of the state that between them hold every input that meets the claims. Raises `Exhausted`."""
        first: list[_Task] = [(self._translator.goal(claim.expr, claim.result), claim.unsure) for claim in claims]
        branches: list[tuple[State, list[_Task], _Choices]] = [(state, first, None)]
        while branches:
            before, tasks, choices = branches.pop()
            narrowed = dict(before)
            self.spend(1 + len(before) // 16)
            while tasks:
                self.spend()
                goal, unsure = tasks.pop()
                if isinstance(goal, AllOf):
                    tasks += [(part, unsure) for part in goal.parts]
                elif isinstance(goal, AnyOf):
                    choices = goal, unsure, choices
                elif not (unsure and overlaps(goal.term.paths, unsure)) and not self._narrow(narrowed, goal):
                    break
            else:
                if choices is not None:
                    choice, unsure, rest = choices
                    branches += [(narrowed, [(option, unsure)], rest) for option in reversed(choice.parts)]
                elif all((domain & linear.reach_of(t, narrowed)).types for t, domain in narrowed.items() if t.weights):
                    yield narrowed

    def _workings(self, claims: Sequence[Claim]) -> Iterator[Claim]:
        """A sample is a real input only if each computed field in it has the value that the server would give it."""
        computed, read = self._setting.shape.computed, set(variables_of(claim.expr for claim in claims))
        for name, expr in reversed(list(computed.items())):
            if (field := tree.Field((name,))) in read and Claim(reads.is_blank(field.path), True) not in claims:
                read.update(variables_of([expr]))
                yield Claim(tree.Compare("==", field, expr), True)

    def _narrow(self, state: State, goal: Confine) -> bool:
        pair = state.get(goal.term) or self._translator.widest(goal.term), goal.domain
        if (met := self._meets.get(pair)) is None:
            met = self._meets[pair] = pair[0] & pair[1]
            self.spend(2 + (len(met.only or ()) + len(met.never)) // 16)
        state[goal.term] = met
        return bool(met.types)
