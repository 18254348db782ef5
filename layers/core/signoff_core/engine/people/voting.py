"""Casting and counting a visit's votes."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from operator import attrgetter

from signoff_core.engine import material, moves
from signoff_core.engine.events.tasks import (
    ApprovalPending,
    StepSequenced,
    TaskApproved,
    TaskOpened,
    TaskRejected,
    TaskSuspended,
    about,
    about_vote,
)
from signoff_core.engine.events.waits import IncidentClosed, IncidentOpened
from signoff_core.engine.origin import Origin
from signoff_core.engine.people import authority, separation
from signoff_core.engine.people.assigner import TaskAssigner, active_users, dependants, lineage
from signoff_core.engine.people.gate import Gate
from signoff_core.engine.run import Run
from signoff_core.engine.state import HOLDER_INACTIVE, Task, Token
from signoff_core.engine.visits import Candidate, Visit
from signoff_core.model.messages import msg
from signoff_core.process.nodes import Approval, Mode, Verdict

_NOT_AN_APPROVAL = Approval()


def settings_at(run: Run, visit: Visit) -> Approval:
    return run.process.nodes[visit.node].voting or _NOT_AN_APPROVAL


def fix_mode(run: Run, visit: Visit) -> None:
    """Record that a step with no stated mode asks its leaders in turn. A visit that is already open keeps its mode."""
    if run.process.nodes[visit.node].implies_sequence and not visit.sequenced:
        run.emit(StepSequenced(node_id=visit.node, visit=visit.id))


def mode_at(run: Run, visit: Visit) -> Mode:
    if visit.escalated:
        return "any"
    if not visit.sequenced and run.process.nodes[visit.node].implies_sequence:
        return "single"
    return settings_at(run, visit).approval_mode


def needs_everyone(run: Run, visit: Visit) -> bool:
    if mode_at(run, visit) not in ("sequential", "countersign"):
        return False
    settings = settings_at(run, visit)
    return not settings.min_approvals and settings.approve_ratio in (None, 100)


def quorum(run: Run, visit: Visit, voters: int) -> int:
    """Return how many of that many voters must approve."""
    if mode_at(run, visit) in ("single", "any"):
        return 1
    settings = settings_at(run, visit)
    return settings.min_approvals or math.ceil(Fraction(settings.approve_ratio or 100) * voters / 100)


def verdict(run: Run, visit: Visit, pending: int) -> Verdict | None:
    """Return what the votes come to while `pending` people have yet to vote, or None if that is still open."""
    votes = visit.votes
    if visit.escalated:
        # The first of those it went to decides, and that takes the others' tasks away.
        return None if pending else "approved" if votes[-1].approved else "rejected"
    if mode_at(run, visit) in ("single", "any"):
        return None if not votes else "approved" if votes[0].approved else "rejected"
    approvals, needed = sum(vote.approved for vote in votes), quorum(run, visit, len(votes) + pending)
    if settings_at(run, visit).veto and approvals < len(votes):
        return "rejected"
    return "approved" if approvals >= needed else "rejected" if approvals + pending < needed else None


def create_tasks(assigner: TaskAssigner, candidates: Sequence[Candidate]) -> None:
    """Give a fresh visit's people their tasks."""
    if mode_at(assigner.run, assigner.visit) != "sequential":
        assigner.assign(candidates)
        return
    # Room for all or for none: the first alone would decide the step.
    assigner.require_room(len(candidates))
    assigner.taken.update(each.user for each in candidates)
    assigner.assign(candidates[:1])
    assigner.assign(candidates[1:], open=False)


def admit_voter(run: Run, task: Task) -> None:
    """Let the holder vote, and note it for separation of duties. Call this before their edits change the data."""
    require_voter(run, task)
    separation.note_deciders(run, task.node, [task.assignee])


def require_voter(run: Run, task: Task) -> None:
    """Ask the gate again: since getting the task, its holder may have lost a role or decided a parallel step."""
    if objection := Gate(run, run.state.visit(task.visit)).objection(active_users(run, [task.assignee])[0], task.rule):
        raise objection.error()


def cast(run: Run, task: Task, decision: Verdict, comment: str = "") -> None:
    """Cast the vote of a holder whom `admit_voter` let in. An approval counts once the task's signers approve too."""
    if decision == "rejected":
        _reject(run, task, comment)
    elif any(other.parent == task.number for other in run.state.tasks.values()):
        run.emit(ApprovalPending(**about_vote(task, comment, run.origin)))
    else:
        _approve(run, task, comment)


def evaluate(run: Run, token: Token) -> None:
    """Decide the step if its votes allow. Otherwise open exactly the tasks whose people can act now."""
    visit = run.state.visit(token.visit)
    while ready := _no_longer_pending(run, visit):
        _approve(run, ready, follows_signer=True)
    tasks = run.state.tasks_at(visit.id)
    voters = [task for task in tasks if not task.parent]
    is_approval = run.process.nodes[visit.node].voting is not None
    if is_approval and (outcome := verdict(run, visit, len(voters))):
        with moves.failure_as_incident(run, token):
            moves.decide(run, token, outcome, "votes")
        return
    if mode_at(run, visit) == "sequential":
        voters = [min(voters, key=attrgetter("place"))]
    in_turn = {task.number for task in [each for each in voters if each.claimed] or voters}
    waiting = {task.parent for task in tasks if task.kind != "alongside"}
    opened = []
    for task in tasks:
        is_free = task.number not in waiting and not task.approved_pending_signers
        can_act = is_free and lineage(run, task)[-1].number in in_turn
        if can_act != task.open:
            run.emit((TaskOpened if can_act else TaskSuspended)(**about(task)))
            opened += [task] if can_act else []
    watch_holders(run, token, tasks if token.incident else opened)


def held_by_inactive(run: Run, tasks: Iterable[Task]) -> list[Task]:
    tasks = list(tasks)
    users = run.facts.users([task.assignee for task in tasks]) if tasks else {}
    return [task for task in tasks if not (task.assignee in users and users[task.assignee].active)]


def watch_holders(run: Run, token: Token, tasks: Iterable[Task]) -> None:
    """Keep an incident open at the token for as long as one of these tasks has an inactive holder."""
    stranded, node_id = held_by_inactive(run, tasks), run.node_at(token).id
    if stranded and not token.incident:
        message = msg("people.holder_inactive", user=stranded[0].assignee)
        run.emit(IncidentOpened(token=token.id, node_id=node_id, code=HOLDER_INACTIVE, **message.record()))
    elif not stranded and token.incident and token.incident.code == HOLDER_INACTIVE:
        run.emit(IncidentClosed(token=token.id, node_id=node_id, resolution="assigned"))


def _approve(run: Run, task: Task, comment: str = "", *, follows_signer: bool = False) -> None:
    seen = material.digest(run.process.specification.settings, run.instance.data)
    held = authority.to_record(run, task, Gate(run, run.state.visit(task.visit)).conditions(task.rule))
    run.emit(
        TaskApproved(
            **about_vote(task, comment, Origin() if follows_signer else run.origin),
            material=seen,
            follows_signer=follows_signer,
            authority=held,
        )
    )
    _end_escalation(run, task)


def _reject(run: Run, task: Task, comment: str) -> None:
    """An added signer's rejection also rejects each task that waits for theirs."""
    chain = lineage(run, task)
    others = [each for each in dependants(run, chain[-1:]) if each not in chain]
    moves.cancel(run, others, "signer-rejected" if task.parent else "decided")
    for each in chain:
        if each is task:
            run.emit(TaskRejected(**about_vote(task, comment, run.origin)))
        else:
            run.emit(TaskRejected(**about(each, task.assignee, comment), follows_signer=True))
        _end_escalation(run, each)


def _end_escalation(run: Run, task: Task) -> None:
    if task.kind == "vote" and run.state.visit(task.visit).escalated:
        moves.cancel(run, run.state.tasks_at(task.visit), "decided")


def _no_longer_pending(run: Run, visit: Visit) -> Task | None:
    if not (tasks := run.state.tasks_at(visit.id)):
        return None
    waiting = {task.parent for task in tasks}
    return next((task for task in tasks if task.approved_pending_signers and task.number not in waiting), None)
