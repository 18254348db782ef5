"""The search for an approved run that meets a policy's condition and lacks one of its approvals.

It follows the run that stands at the end, which never goes back. All that an undone stretch leaves behind is changed
data, so a node that can be gone back to is treated as able to change whatever the nodes after it can.
"""

from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple, TypeAlias

from signoff_core.checks.policies.precedence import Precedence
from signoff_core.checks.policies.ways import Way, fields_written, ways_through
from signoff_core.conditions import Expr, fields
from signoff_core.conditions.solver import Claim, Solver, State, overlaps, variables_of
from signoff_core.conditions.tree import Path
from signoff_core.process.graph import Process
from signoff_core.process.nodes import End

_NONE: frozenset[Path] = frozenset()
_STEPS_OF_A_MOVE = 4


class Edits(Enum):
    NONE = auto()
    ON_THE_WAY = auto()
    """By the steps of the run itself."""
    ALL = auto()
    """Also by steps that were undone. Only this covers every run."""


class Token(NamedTuple):
    """The rejections that a token carries, and those that one of its decisions has followed."""

    rejections: frozenset[str] = frozenset()
    followed: frozenset[str] = frozenset()


Tokens: TypeAlias = dict[str, Token]
_Trail: TypeAlias = "tuple[Way, _Trail] | None"


class Map:
    """What the searches of all the policies share."""

    def __init__(self, process: Process) -> None:
        self.process = process
        self.precedence = Precedence(process)
        self.ways = {node_id: ways_through(process, process.nodes[node_id]) for node_id in self.precedence.rank}
        tested = {node_id: {c.expr for way in ways for c in way.claims} for node_id, ways in self.ways.items()}
        self.fields_of = {e: fields(e) for e in set().union(*tested.values(), (p.when.tree for p in process.policies))}
        self.read = _NONE.union(*self.fields_of.values())
        self.read_from = self.precedence.gather({n: frozenset(variables_of(exprs)) for n, exprs in tested.items()})
        # A change of a material field starts the request over, so no route that was chosen before it stands.
        material = [tuple(field.split(".")) for field in process.specification.settings.material_fields]
        loose = [path for path in self.read if not any(path[: len(bound)] == bound for bound in material)]
        written = {node_id: fields_written(process, process.nodes[node_id]) for node_id in self.ways}
        self.changes = {n: frozenset(p for p in loose if overlaps([p], paths)) for n, paths in written.items() if paths}
        self.changes_from = self.precedence.gather(self.changes)

    @cached_property
    def changes_beside(self) -> dict[str, frozenset[Path]]:
        """For each node with a condition, what a parallel branch can change before or after it is evaluated."""
        return {
            node_id: _NONE.union(*(p for n, p in self.changes.items() if p and self.precedence.may_overlap(node_id, n)))
            for node_id, ways in self.ways.items()
            if any(way.claims for way in ways)
        }

    def changes_by(self, way: Way) -> frozenset[Path]:
        acts = way.how in ("onward", "person") or (way.how == "rejection" and self.is_human(way.node_id))
        return self.changes.get(way.node_id, _NONE) if acts else _NONE

    def is_human(self, node_id: str) -> bool:
        return self.process.nodes[node_id].is_human_approval

    def ways_without(self, required: str) -> dict[str, list[Way]]:
        """The ways from which an approved end can be reached with no person's approval at the required node."""
        open_ways: dict[str, list[Way]] = {node_id: [] for node_id in self.ways}
        growing = True
        while growing:
            growing = False
            for node_id in reversed(self.ways):
                unwanted = ("person",) if node_id == required else ("timeout", "empty", "self", "repeat")
                ways = [w for w in self.ways[node_id] if w.how not in unwanted and all(map(open_ways.get, w.targets))]
                growing |= len(ways) > len(open_ways[node_id])
                open_ways[node_id] = ways
        return open_ways


class Search:
    def __init__(self, known: Map, ways: dict[str, list[Way]], when: Expr, solver: Solver, edits: Edits) -> None:
        self._map, self._ways, self._when, self._solver, self._edits = known, ways, when, solver, edits
        self._always_read = frozenset(variables_of([when]))

    def routes(self, ignored: frozenset[Path] = _NONE) -> Iterator[list[Way]]:
        """Runs that nothing rules out, taking no notice of the ignored fields. Raises `Exhausted`."""
        start = self._map.process.start.id
        changing = _NONE if self._edits is Edits.NONE else self._map.changes_from[start]
        opening = self._solver.cases([Claim(self._when, True, changing)], {})
        stack: list[Iterator[tuple[Tokens, State, _Trail]]] = [(({start: Token()}, case, None) for case in opening)]
        seen = set()
        while stack:
            if (position := next(stack[-1], None)) is None:
                stack.pop()
                continue
            tokens, state, trail = position
            if not tokens:
                if next(self._solver.cases([Claim(self._when, True)], state), None) is not None:
                    yield _unwound(trail)
            elif (key := (frozenset(tokens.items()), frozenset(state.items()))) not in seen:
                seen.add(key)
                stack.append(self._moves(tokens, state, trail, ignored))

    def _moves(
        self, tokens: Tokens, state: State, trail: _Trail, ignored: frozenset[Path]
    ) -> Iterator[tuple[Tokens, State, _Trail]]:
        node_id = self._next(tokens)
        for way in self._ways[node_id]:
            self._solver.spend(_STEPS_OF_A_MOVE + len(tokens) // 4)
            if (moved := self._moved(tokens, way)) is None:
                continue
            before, claims, after = self._effects(way, ignored)
            for case in self._solver.cases(claims, _without(state, before)):
                yield moved, self._still_read(_without(case, after), moved), (way, trail)

    def _next(self, tokens: Tokens) -> str:
        """A token that no other can catch up with, so that a join moves only once all its tokens are in."""
        precedence = self._map.precedence
        ranked = sorted(tokens, key=precedence.rank.__getitem__)
        return next((n for n in ranked if not any(n in precedence.reach[o] for o in ranked if o != n)), ranked[0])

    def _effects(self, way: Way, ignored: frozenset[Path]) -> tuple[frozenset[Path], list[Claim], frozenset[Path]]:
        """What can change before the way's claims are tested, those claims, and what can change after."""
        known, node_id = self._map, way.node_id
        if self._edits is Edits.NONE:
            return _NONE, list(way.claims), _NONE
        if self._edits is Edits.ALL and known.is_human(node_id) and way.how != "skip":
            # It may have been returned to, and then it asks a person whatever its skipWhen says.
            return known.changes_from[node_id], [], _NONE
        unsure = ignored | known.changes_beside.get(node_id, _NONE)
        claims = [
            Claim(claim.expr, claim.result, unsure & read)
            for claim in way.claims
            if not (read := known.fields_of[claim.expr]) <= unsure or not read
        ]
        return known.changes_from[node_id] if self._looped(node_id) else _NONE, claims, known.changes_by(way)

    def _looped(self, node_id: str) -> bool:
        return self._edits is Edits.ALL and node_id in self._map.precedence.loop_targets

    def _moved(self, tokens: Tokens, way: Way) -> Tokens | None:
        """The tokens after the move, or None if it ends the request as rejected."""
        moved = dict(tokens)
        rejections, followed = moved.pop(way.node_id)
        if self._map.process.nodes[way.node_id].data == End() and rejections:
            return None
        if way.verdict or self._looped(way.node_id):
            rejections, followed = frozenset([""] if way.verdict == "rejected" else []), followed | rejections - {""}
        if len(way.targets) > 1:
            # A rejection needs a name only once several tokens carry it.
            rejections = frozenset(name or way.node_id for name in rejections)
        for target in way.targets:
            waiting = moved.get(target, Token())
            both = followed | waiting.followed
            moved[target] = Token((rejections | waiting.rejections) - both, both)
        carried = frozenset().union(*(token.rejections for token in moved.values()))
        return {node_id: Token(token.rejections, token.followed & carried) for node_id, token in moved.items()}

    def _still_read(self, state: State, tokens: Tokens) -> State:
        """Forgetting the rest lets routes that differ only in what is behind them be searched once."""
        ahead = [self._always_read, *(self._map.read_from[node_id] for node_id in tokens)]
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
