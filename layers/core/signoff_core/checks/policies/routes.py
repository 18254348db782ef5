"""The search for an approved run that meets a policy's condition and lacks one of its approvals.

It follows the run that stands at the end, which never goes back. All that an undone stretch leaves behind is changed
data, so a node that can be gone back to is treated as able to change whatever the nodes after it can.
"""

from collections.abc import Hashable, Iterator, Sequence
from enum import Enum, auto
from itertools import chain
from typing import NamedTuple, TypeAlias

from signoff_core.checks.policies.survey import Survey
from signoff_core.checks.policies.ways import Way
from signoff_core.conditions import Expr
from signoff_core.conditions.solver import Claim, Solver, State, overlaps, variables_of
from signoff_core.conditions.tree import Path
from signoff_core.process.nodes import End

_NONE: frozenset[Path] = frozenset()
_STEPS_OF_A_MOVE = 4


class Edits(Enum):
    NONE = auto()
    ON_THE_WAY = auto()
    """By the steps of the run itself."""
    ALL = auto()
    """Also by steps that were undone. Only this covers every run."""


class Walker(NamedTuple):
    """The rejections that a token carries, and those that one of its decisions has followed."""

    rejections: frozenset[str] = frozenset()
    followed: frozenset[str] = frozenset()


Walkers: TypeAlias = dict[str, Walker]
_Trail: TypeAlias = "tuple[Way, _Trail] | None"
_Position: TypeAlias = tuple[Walkers, State, _Trail]


class Search:
    def __init__(self, survey: Survey, ways: dict[str, list[Way]], when: Expr, solver: Solver, edits: Edits) -> None:
        self._survey, self._ways, self._when, self._solver, self._edits = survey, ways, when, solver, edits
        self._always_read = frozenset(variables_of([when]))

    def routes(
        self, ignored: frozenset[Path] = _NONE, *, origin: Walkers | None = None, known: Sequence[Claim] = ()
    ) -> Iterator[list[Way]]:
        """Runs that nothing rules out, taking no notice of the ignored fields. Raises `Exhausted`.

        For a request under way, they begin at its `origin`, with what is `known` of its data.
        """
        start = self._survey.process.start.id
        changing = _NONE if self._edits is Edits.NONE else self._survey.changes_from[start]
        opening = self._solver.cases([*known, Claim(self._when, True, changing)], {})
        origin = origin or {start: Walker()}
        stack: list[tuple[Hashable, Iterator[_Position]]] = [(None, ((origin, c, None) for c in opening))]
        seen: set[Hashable] = set()
        fruitful = 0
        while stack:
            if (position := next(stack[-1][1], None)) is None:
                left, _ = stack.pop()
                if len(stack) < fruitful:
                    # Only dead ends are remembered: the caller may want another route through here.
                    fruitful = len(stack)
                    seen.discard(left)
                continue
            tokens, state, trail = position
            if not tokens:
                if next(self._solver.cases([Claim(self._when, True)], state), None) is not None:
                    fruitful = len(stack)
                    yield _unwound(trail)
            elif (key := (frozenset(tokens.items()), frozenset(state.items()))) not in seen:
                seen.add(key)
                stack.append((key, self._moves(tokens, state, trail, ignored)))

    def _moves(self, tokens: Walkers, state: State, trail: _Trail, ignored: frozenset[Path]) -> Iterator[_Position]:
        for way in self._ways[self._next(tokens)]:
            self._solver.spend(_STEPS_OF_A_MOVE + len(tokens) // 4)
            if (moved := self._moved(tokens, way)) is not None:
                for case in self._states_after(way, state, ignored):
                    yield moved, self._still_read(case, moved), (way, trail)

    def _states_after(self, way: Way, state: State, ignored: frozenset[Path]) -> Iterator[State]:
        survey, node_id = self._survey, way.node_id
        if self._edits is Edits.NONE:
            yield from self._solver.cases(way.claims, state)
            return
        asks = survey.is_human(node_id) and way.how != "skip"
        if self._edits is Edits.ALL and asks:
            # It may have been returned to, and then it asks a person whatever its skipWhen says.
            yield _without(state, survey.changes_from[node_id])
            return
        if self._looped(node_id):
            state = _without(state, survey.changes_from[node_id])
        claims = [
            Claim(claim.expr, claim.result, ignored & read)
            for claim in way.claims
            if not (read := survey.fields_of[claim.expr]) <= ignored or not read
        ]
        # The claims see what a parallel branch has written by then, which says nothing of before or after.
        beside = survey.changes_beside.get(node_id, _NONE)
        for case in self._solver.cases(claims, _without(state, beside)):
            yield _without(state | _without(case, beside), survey.changes_by(way))

    def _next(self, tokens: Walkers) -> str:
        """A token that no other can catch up with, so that a join moves only once all its tokens are in."""
        precedence = self._survey.precedence
        ranked = sorted(tokens, key=precedence.rank.__getitem__)
        last = (n for n in ranked if not any(precedence.leads_to(other, n) for other in ranked if other != n))
        # In a loop with several entrances every token may be able to catch up with every other.
        unjoined = (n for n in ranked if not self._survey.process.nodes[n].data.forks)
        return next(chain(last, unjoined, ranked))

    def _looped(self, node_id: str) -> bool:
        return self._edits is Edits.ALL and node_id in self._survey.precedence.loop_targets

    def _moved(self, tokens: Walkers, way: Way) -> Walkers | None:
        """The tokens after the move, or None if it ends the request as rejected."""
        moved = dict(tokens)
        rejections, followed = moved.pop(way.node_id)
        if self._survey.process.nodes[way.node_id].data == End() and rejections:
            return None
        if way.verdict or self._looped(way.node_id):
            rejections, followed = frozenset([""] if way.verdict == "rejected" else []), followed | rejections - {""}
        if len(way.targets) > 1:
            # A rejection needs a name only once several tokens carry it.
            rejections = frozenset(name or way.node_id for name in rejections)
        for target in way.targets:
            waiting = moved.get(target, Walker())
            both = followed | waiting.followed
            moved[target] = Walker((rejections | waiting.rejections) - both, both)
        carried = frozenset().union(*(token.rejections for token in moved.values()))
        return {node_id: Walker(token.rejections, token.followed & carried) for node_id, token in moved.items()}

    def _still_read(self, state: State, tokens: Walkers) -> State:
        """Forgetting the rest lets routes that differ only in what is behind them be searched once."""
        ahead = [self._always_read, *(self._survey.read_from[node_id] for node_id in tokens)]
        return {
            term: domain
            for term, domain in state.items()
            if term.variables and any(term.variables[0] in read for read in ahead)
        }


def _without(state: State, changed: frozenset[Path]) -> State:
    return {term: domain for term, domain in state.items() if not overlaps(term.paths, changed)} if changed else state


def _unwound(trail: _Trail) -> list[Way]:
    route = []
    while trail:
        way, trail = trail
        route.append(way)
    return route[::-1]
