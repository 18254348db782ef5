"""Counting a visit's votes."""

import math
from collections.abc import Sequence
from fractions import Fraction
from operator import attrgetter

from signoff_core.engine import data, moves
from signoff_core.engine.events.tasks import TaskApproved, TaskOpened, TaskRejected, TaskSuspended
from signoff_core.engine.people.bench import Bench, dependants, lineage
from signoff_core.engine.run import Run
from signoff_core.engine.state import Seat, Task, Token, Visit
from signoff_core.process.nodes import Approval, Mode, Verdict


def settings_at(run: Run, visit: Visit) -> Approval:
    settings = run.process.nodes[visit.node].data
    return settings if isinstance(settings, Approval) else Approval()


def mode_at(run: Run, visit: Visit) -> Mode:
    return "any" if visit.escalated else settings_at(run, visit).approval_mode


def verdict(run: Run, visit: Visit, pending: int) -> Verdict | None:
    """What the votes come to, with that many seats yet to vote."""
    if visit.escalated:
        # The first of those it went to decides, and that takes the others' tasks away.
        return None if pending else "approved" if visit.votes[-1].approved else "rejected"
    settings, votes = settings_at(run, visit), visit.votes
    if settings.approval_mode in ("single", "any"):
        return None if not votes else "approved" if votes[0].approved else "rejected"
    approvals, seats = sum(vote.approved for vote in votes), len(votes) + pending
    if settings.veto and approvals < len(votes):
        return "rejected"
    quorum = settings.min_approvals or math.ceil(Fraction(settings.approve_ratio or 100) * seats / 100)
    return "approved" if approvals >= quorum else "rejected" if approvals + pending < quorum else None


def convene(bench: Bench, seats: Sequence[Seat]) -> None:
    """Give a fresh visit's people their tasks."""
    if mode_at(bench.run, bench.visit) != "sequential":
        bench.seat(seats)
        return
    # Room for all or for none: the first alone would decide the step.
    bench.require_room(len(seats))
    bench.seated.update(seat.user for seat in seats)
    bench.seat(seats[:1])
    bench.seat(seats[1:], open=False)


def approve(run: Run, task: Task, actor: str, comment: str = "") -> None:
    material = data.material_hash(run)
    run.emit(
        TaskApproved(
            actor=actor, task=task.number, assignee=task.assignee, node_id=task.node, comment=comment, material=material
        )
    )
    _end_escalation(run, task)


def reject(run: Run, task: Task, actor: str, comment: str = "") -> None:
    """An added signer's rejection is the owner's too."""
    chain = lineage(run, task)
    moves.cancel(run, [each for each in dependants(run, chain[-1:]) if each not in chain], "signer-rejected")
    for each in chain:
        run.emit(
            TaskRejected(actor=actor, task=each.number, assignee=each.assignee, node_id=each.node, comment=comment)
        )
        _end_escalation(run, each)


def settle(run: Run, token: Token) -> None:
    """Decide the step if its votes allow; otherwise open exactly the tasks whose people can act now."""
    visit = run.state.visit(token.visit)
    while pledged := _fulfilled_pledge(run, visit):
        approve(run, pledged, pledged.assignee)
    tasks = run.state.tasks_at(visit.id)
    seats = [task for task in tasks if not task.parent]
    is_approval = isinstance(run.process.nodes[visit.node].data, Approval)
    if is_approval and (outcome := verdict(run, visit, len(seats))):
        with moves.guarded(run, token):
            moves.decide(run, token, outcome, "votes")
        return
    if mode_at(run, visit) == "sequential":
        seats = [min(seats, key=attrgetter("place"))]
    active = {task.number for task in [seat for seat in seats if seat.claimed] or seats}
    waiting = {task.parent for task in tasks}
    for task in tasks:
        can_act = task.number not in waiting and lineage(run, task)[-1].number in active
        if can_act != task.open:
            kind = TaskOpened if can_act else TaskSuspended
            run.emit(kind(task=task.number, assignee=task.assignee, node_id=task.node))


def _end_escalation(run: Run, task: Task) -> None:
    if task.kind == "vote" and run.state.visit(task.visit).escalated:
        moves.cancel(run, run.state.tasks_at(task.visit), "decided")


def _fulfilled_pledge(run: Run, visit: Visit) -> Task | None:
    tasks = run.state.tasks_at(visit.id)
    waiting = {task.parent for task in tasks}
    return next((task for task in tasks if task.pledged and task.number not in waiting), None)
