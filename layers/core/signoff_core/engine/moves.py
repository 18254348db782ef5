"""What can be done with a token. None of these runs the node that it leads to: `flow.advance` does."""

from collections.abc import Iterable
from operator import attrgetter

from signoff_core.engine.events import lifecycle
from signoff_core.engine.events.movement import (
    DecidedBy,
    InstanceReturned,
    NodeApproved,
    NodeEntered,
    NodeLeft,
    NodeRejected,
    ReturnCause,
)
from signoff_core.engine.events.tasks import CancelReason, TaskCancelled
from signoff_core.engine.events.waits import IncidentClosed, IncidentOpened
from signoff_core.engine.run import FAILURES, Failure, Run
from signoff_core.engine.state import Task, Token
from signoff_core.engine.visits import Visit
from signoff_core.model.messages import msg
from signoff_core.process.graph import Edge, Node
from signoff_core.process.nodes import Approval, EdgeType, Verdict

Ending = (
    lifecycle.InstanceApproved | lifecycle.InstanceRejected | lifecycle.InstanceCancelled | lifecycle.InstanceFailed
)

_ID = attrgetter("id")


def enter(run: Run, token: Token, node: Node, joined: Iterable[Token] = ()) -> Token:
    """Start a visit, and give the token that rests there."""
    hook = node.voting.on_enter if node.voting else None
    run.emit(NodeEntered(token=token.id, node_id=node.id, joined=tuple(map(_ID, joined)), hook=hook))
    return run.state.token(token.id)


def leave(run: Run, token: Token, edges: Iterable[Edge]) -> None:
    run.emit(NodeLeft(token=token.id, node_id=run.node_at(token).id, edges=tuple(map(_ID, edges))))


def go_on(run: Run, token: Token) -> None:
    edge = run.node_at(token).onward
    if edge is None:
        raise Failure("NO_EDGE", msg("incident.no_edge"))
    leave(run, token, [edge])


def decide(run: Run, token: Token, verdict: Verdict, by: DecidedBy) -> None:
    node = run.node_at(token)
    settings = node.voting or Approval()
    release(run, token, "timeout" if by == "timeout" else "decided")
    if verdict == "approved":
        keeps = bool(token.rejections) and not _overrules(run, token, by)
        run.emit(NodeApproved(token=token.id, node_id=node.id, by=by, hook=settings.on_approved, keeps_rejection=keeps))
        go_on(run, token)
        return
    run.emit(NodeRejected(token=token.id, node_id=node.id, by=by, hook=settings.on_rejected))
    if target := settings.return_target:
        visit = on_path(run, token, target)
        if visit is None:
            raise Failure(
                "NO_RETURN_TARGET", msg("incident.no_return_target", step=run.process.nodes.get(target, target))
            )
        go_back(run, token, visit, "reject")
    elif edge := node.edge_of(EdgeType.REJECTED):
        leave(run, token, [edge])
    else:
        finish(run, lifecycle.InstanceRejected(node_id=node.id))


def _overrules(run: Run, token: Token, by: DecidedBy) -> bool:
    """Return whether an approval replaces an earlier rejection. A skip does not, nor does the starter's own vote."""
    if by != "votes":
        return by not in ("skip", "empty")
    votes = run.state.visit(token.visit).votes
    return any(vote.approved and not vote.skip and vote.user != run.state.header.starter for vote in votes)


def on_path(run: Run, token: Token, node_id: str) -> Visit | None:
    """The visit of a node that the token could go back to."""
    if not run.state.has_visited(node_id):
        return None
    return next((v for v in run.state.path(token.visit) if v.node == node_id and not v.sealed), None)


def go_back(run: Run, token: Token, visit: Visit, cause: ReturnCause, actor: str | None = None) -> Token:
    """Cancel everything that descends from the visit, and give the token that is about to enter it afresh."""
    undone = run.state.descendants(visit.id)
    for other in run.state.tokens:
        if other.visit in undone:
            release(run, other, "returned")
    # A token that is already on its way has just been rejected, by the person who made the change.
    keeps = cause == "material" and token.moving
    run.emit(
        InstanceReturned(
            token=token.id, node_id=visit.node, visit=visit.id, cause=cause, actor=actor, keeps_rejection=keeps
        )
    )
    return run.state.token(token.id)


def finish(run: Run, ending: Ending) -> None:
    for token in run.state.tokens:
        release(run, token, "ended")
    run.emit(ending)


def release(run: Run, token: Token, reason: CancelReason) -> None:
    """Close the token's tasks and incident. Its timer, child and work go when it moves."""
    cancel(run, run.state.tasks_at(token.visit), reason)
    if token.incident:
        run.emit(IncidentClosed(token=token.id, node_id=run.node_at(token).id, resolution="abandoned"))


def cancel(run: Run, tasks: Iterable[Task], reason: CancelReason) -> None:
    for task in tasks:
        run.emit(TaskCancelled(task=task.number, assignee=task.assignee, node_id=task.node, reason=reason))


class failure_as_incident:  # noqa: N801
    """A failure inside stops this token, as `failure_policy` says, and does not refuse the command."""

    def __init__(self, run: Run, token: Token) -> None:
        self._run, self._token_id, self._node_id = run, token.id, run.state.visit(token.visit).node

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, failure: BaseException | None, traceback: object) -> bool:
        if not isinstance(failure, FAILURES):
            return False
        run, cause = self._run, failure.msg.record()
        if run.process.specification.failure_policy == "FAIL":
            finish(run, lifecycle.InstanceFailed(node_id=self._node_id, code=failure.code, **cause))
        else:
            run.emit(IncidentOpened(token=self._token_id, node_id=self._node_id, code=failure.code, **cause))
        return True
