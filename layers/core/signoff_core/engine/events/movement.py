"""Events that move tokens."""

from collections.abc import Iterable
from typing import ClassVar, Literal, TypeAlias

from signoff_core.engine.events.base import Event
from signoff_core.engine.state import Fill, Instance, State, Token
from signoff_core.engine.visits import Visit
from signoff_core.process.nodes import Verdict

DecidedBy: TypeAlias = Literal["votes", "automatic", "skip", "empty", "timeout", "child"]
ReturnCause: TypeAlias = Literal["return", "reject", "edge", "recall", "material"]


class TokenEvent(Event, frozen=True, kw_only=True):
    token: int


class NodeEntered(TokenEvent, frozen=True, kw_only=True, tag="node.entered"):
    joined: tuple[int, ...] = ()
    """The other tokens that a join consumes."""
    hook: str | None = None

    def apply(self, instance: Instance, at: int) -> None:
        state = instance.state
        token = state.token(self.token)
        if self.joined:
            _join(state, token, [state.token(other) for other in self.joined])
        state.last_visit += 1
        state.unattended += 1
        visit = Visit(state.last_visit, self.node_id or "", token.visit, returned=bool(token.entering))
        state.unpacked_visits.append(visit)
        _put(state, token, [_carrying(token, token.id, state.last_visit)])


class NodeLeft(TokenEvent, frozen=True, kw_only=True, tag="node.left"):
    edges: tuple[str, ...]
    """Several at a fork; none where a branch ends."""

    def apply(self, instance: Instance, at: int) -> None:
        state = instance.state
        token = state.token(self.token)
        if state.restarted_by:
            state.restarted_by = tuple(node for node in state.restarted_by if node != self.node_id)
        if state.fills:
            state.note_passed(state.visit(token.visit))
        leaving: list[Token] = []
        for edge in self.edges:
            if leaving:
                state.last_token += 1
            leaving.append(_carrying(token, state.last_token if leaving else token.id, token.visit))
            leaving[-1].edge = edge
        _put(state, token, leaving)


class JoinReached(TokenEvent, frozen=True, kw_only=True, tag="join.reached"):
    def apply(self, instance: Instance, at: int) -> None:
        instance.state.token(self.token).parked = True


class Decision(TokenEvent, frozen=True, kw_only=True):
    verdict: ClassVar[Verdict]
    by: DecidedBy
    hook: str | None = None
    keeps_rejection: bool = False
    """The step passed, but nobody overruled the rejection that led to it."""

    def apply(self, instance: Instance, at: int) -> None:
        state = instance.state
        token = state.token(self.token)
        state.visit(token.visit).verdict = self.verdict
        if self.keeps_rejection:
            return
        if token.superseded or token.rejections:
            token.superseded = _still_carried(state, token, (*token.superseded, *token.rejections))
        token.rejections = (token.visit,) if self.verdict == "rejected" else ()


class NodeApproved(Decision, frozen=True, kw_only=True, tag="node.approved"):
    verdict = "approved"


class NodeRejected(Decision, frozen=True, kw_only=True, tag="node.rejected"):
    verdict = "rejected"


class InstanceReturned(TokenEvent, frozen=True, kw_only=True, tag="instance.returned"):
    """The path is cut at a visit of `node_id`, and all that descends from it is undone."""

    announced = True
    visit: int
    cause: ReturnCause
    keeps_rejection: bool = False
    """Starting over clears earlier decisions, but not the rejection that came with the change."""

    def apply(self, instance: Instance, at: int) -> None:
        state = instance.state
        token, undone = state.token(self.token), state.descendants(self.visit)
        going_back = _carrying(token, token.id, state.visit(self.visit).parent)
        going_back.entering = self.node_id
        if self.cause == "material" and not self.keeps_rejection:
            going_back.rejections = ()
        _put(state, token, [going_back])
        state.tokens = [other for other in state.tokens if other.visit not in undone]
        passed = {visit.node for visit in state.visits if visit.id in undone}
        state.visits[:] = [visit for visit in state.visits if visit.id not in undone]
        state.last_return = state.last_visit
        # A recall keeps the step's other votes, and so what they saw.
        if self.cause != "recall":
            _undo_fills(state, passed)


def _undo_fills(state: State, nodes: set[str]) -> None:
    """What these steps filled counts as empty again, unless an approval in another branch still rests on it."""
    latest_approval = max((seq for visit in state.visits for seq in visit.approved_at.values()), default=0)
    for field, fill in state.fills.items():
        if fill.node in nodes and latest_approval < fill.seq:
            state.fills[field] = Fill(fill.node, 0)


def _carrying(token: Token, token_id: int, visit: int) -> Token:
    """A token with the same decisions, waiting for nothing."""
    return Token(token_id, visit, rejections=token.rejections, superseded=token.superseded)


def _put(state: State, token: Token, successors: list[Token]) -> None:
    # In its place, so that branches run in edge order.
    position = state.tokens.index(token)
    state.tokens[position : position + 1] = successors


def _join(state: State, token: Token, others: list[Token]) -> None:
    paths = [{visit.id for visit in state.path(each.visit)} for each in (token, *others)]
    shared = set.intersection(*paths)
    for visit_id in set.union(*paths) - shared:
        visit = state.visit(visit_id)
        visit.sealed, visit.unvoted = True, ()
    superseded = {rejection for each in (token, *others) for rejection in each.superseded}
    rejections = {rejection for each in (token, *others) for rejection in each.rejections}
    token.visit = max(shared)
    token.rejections = tuple(sorted(rejections - superseded))
    state.tokens = [each for each in state.tokens if each not in others]
    token.superseded = _still_carried(state, token, superseded)


def _still_carried(state: State, token: Token, rejections: Iterable[int]) -> tuple[int, ...]:
    elsewhere = {rejection for other in state.tokens if other is not token for rejection in other.rejections}
    return tuple(sorted(elsewhere.intersection(rejections)))
