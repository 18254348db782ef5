"""The engine's rules for tokens, paths, sealing and decisions, with the data and the people left open."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import count
from typing import NamedTuple, TypeAlias

from signoff_core.checks import walks
from signoff_core.checks.soundness import faults
from signoff_core.checks.soundness.net import Hop, Net, Option
from signoff_core.model.problems import Problem

Visit: TypeAlias = tuple[str, int]
"""A node, and the lowest number that no live visit of it has, so that equal states are found equal."""


class Marker(NamedTuple):
    at: str
    edge: str = ""
    """The in-edge on which it waits at a join."""
    path: tuple[Visit, ...] = ()
    """Its unsealed visits, as far as something could go back to them."""
    rejections: tuple[Visit, ...] = ()
    """The rejections among its latest decisions."""
    followed: tuple[Visit, ...] = ()
    """Rejections that other tokens carry, and that one of its own decisions follows."""
    returned: bool = False
    """Whether it has gone back since it last rested."""


class State(NamedTuple):
    resting: tuple[Marker, ...] = ()
    moving: tuple[tuple[Hop, Marker], ...] = ()
    """Automatic steps run to completion: nothing else happens until these have arrived, the first of them first."""

    @property
    def tokens(self) -> list[Marker]:
        return [*self.resting, *(token for _, token in self.moving)]

    @property
    def effort(self) -> int:
        """Roughly what it costs to make a move from this state."""
        return 4 + sum(1 + (len(t.path) + len(t.rejections) + len(t.followed)) // 8 for t in self.tokens)


FINISHED = State()


class Move(NamedTuple):
    state: State
    option: Option | None = None
    """None when the token came to rest."""
    went_back: bool = False
    fault: Problem | None = None
    stalled: bool = False
    """Whether the step became an incident."""


class Machine:
    def __init__(
        self, net: Net, *, incidents: bool = False, migrated: bool = False, remember: Iterable[str] = ()
    ) -> None:
        """With `incidents`, automatic steps that can fail may stall.

        A request that `migrated` from another graph may never have visited the target of a back edge.
        Paths hold only the nodes that an edge could go back to, and those named in `remember`.
        """
        self.net = net
        self._incidents = incidents
        self._migrated = migrated
        self._remembered = _heads(net).union(remember)
        self.first = State(moving=((Hop(net.start, net.start), Marker(net.start)),))

    def arrivals(self, state: State) -> Iterator[Move]:
        """What can happen when the first moving token arrives."""
        (hop, token), others = state.moving[0], State(state.resting, state.moving[1:])
        step = self.net.steps[hop.target]
        token = token._replace(at=hop.target)
        visit = next((visit for visit in reversed(token.path) if visit[0] == hop.target), None)
        if visit:
            others = _cancel(others, visit)
            token = token._replace(path=token.path[: token.path.index(visit)], returned=True)
        elif hop.back and not (self._migrated and hop.edge):
            yield Move(state, fault=(faults.never_passed if self._migrated else faults.sealed_target)(self.net, hop))
            return
        elif step.awaited and not hop.back:
            waiting = {other.edge: other for other in others.resting if other.at == hop.target}
            if hop.edge in waiting:
                yield Move(state, fault=faults.same_edge(self.net, hop))
                return
            waiting[hop.edge] = token = token._replace(edge=hop.edge)
            if any(edge.id not in waiting for edge in step.awaited):
                yield Move(_rest(others, token))
                return
            others, token = _join(others, [waiting[edge.id] for edge in step.awaited])
        yield from self._enter(others, token, went_back=visit is not None)

    def leave(self, state: State, token: Marker, option: Option) -> State:
        """A resting token takes one of its step's options."""
        resting = list(state.resting)
        resting.remove(token)
        return self._take(State(tuple(resting)), token, option)

    def deadlock(self, state: State) -> Problem | None:
        if state.moving or not state.resting or not all(token.edge for token in state.resting):
            return None
        join = min((token.at for token in state.resting), key=lambda at: self.net.rank.get(at, 0))
        return faults.deadlock(self.net, join, {token.edge for token in state.resting})

    def _enter(self, others: State, token: Marker, *, went_back: bool) -> Iterator[Move]:
        step = self.net.steps[token.at]
        if token.at in self._remembered or went_back:
            live = {visit for other in others.tokens for visit in other.path}
            token = token._replace(path=(*token.path, _unused(token.at, live)))
        held = went_back and step.holds
        instant = step.instant if token.returned else step.instant + step.repeated
        for option in () if held else instant:
            yield Move(self._take(others, token, option), option, went_back)
        if step.fails and self._incidents:
            yield Move(_rest(others, token), None, went_back, stalled=True)
        elif held or step.waits:
            crowded = step.waits and any(other.at == token.at for other in others.resting)
            yield Move(_rest(others, token), None, went_back, faults.crowded(self.net, token.at) if crowded else None)

    def _take(self, others: State, token: Marker, option: Option) -> State:
        if option.stops or (token.rejections and self.net.steps[token.at].heeds_rejection):
            return FINISHED
        if option.verdict == "rejected" or (option.verdict and token.rejections):
            token = _decide(others.tokens, token, rejected=option.verdict == "rejected")
        return State(others.resting, (*((hop, token) for hop in option.hops), *others.moving))


def _heads(net: Net) -> set[str]:
    """The nodes at which a token can first meet its own path.

    Such a node lies on a cycle. It has two ways in, or else the visit before it was sealed, which makes that a fork.
    """
    links = {at: [hop.target for hop in hops] for at, hops in net.hops.items()}
    ways_in = Counter([net.start, *(target for targets in links.values() for target in targets)])
    forked = {target for at, targets in links.items() if net.steps[at].parallel for target in targets}
    everything: dict[str, list[str]] = {"": list(links), **links}
    cyclic = (
        at for group in walks.components(everything, "") for at in group if len(group) > 1 or at in everything[at]
    )
    return {at for at in cyclic if ways_in[at] > 1 or at in forked}


def _unused(at: str, taken: Collection[Visit]) -> Visit:
    return next((at, number) for number in count() if (at, number) not in taken)


def _rest(others: State, token: Marker) -> State:
    return State(tuple(sorted((*others.resting, token._replace(returned=False)))), others.moving)


def _cancel(state: State, visit: Visit) -> State:
    return State(
        tuple(token for token in state.resting if visit not in token.path),
        tuple((hop, token) for hop, token in state.moving if visit not in token.path),
    )


def _join(others: State, joined: list[Marker]) -> tuple[State, Marker]:
    shared = set(joined[0].path).intersection(*(token.path for token in joined))
    sealed = {visit for token in joined for visit in token.path} - shared
    followed = {decision for token in joined for decision in token.followed}
    rejections = {decision for token in joined for decision in token.rejections} - followed

    def seal(token: Marker) -> Marker:
        return token._replace(path=tuple(visit for visit in token.path if visit not in sealed))

    state = State(
        tuple(sorted(seal(token) for token in others.resting if token not in joined)),
        tuple((hop, seal(token)) for hop, token in others.moving),
    )
    # Forgetting the rejections that nobody carries any more keeps the number of states finite.
    followed.intersection_update(decision for token in state.tokens for decision in token.rejections)
    path, returned = seal(joined[0]).path, any(token.returned for token in joined)
    return state, Marker(joined[0].at, "", path, tuple(sorted(rejections)), tuple(sorted(followed)), returned)


def _decide(others: list[Marker], token: Marker, *, rejected: bool) -> Marker:
    carried = {decision for other in others for decision in other.rejections}
    known = carried.union(*(other.followed for other in others))
    return token._replace(
        rejections=(_unused(token.at, known),) if rejected else (),
        followed=tuple(sorted(carried.intersection((*token.rejections, *token.followed)))),
    )
