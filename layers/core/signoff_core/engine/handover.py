"""What becomes of the tasks of someone who leaves or is away."""

from typing import Literal, NamedTuple

from signoff_core.engine import flow, moves
from signoff_core.engine.actions import passing
from signoff_core.engine.events.tasks import TaskReassigned, about
from signoff_core.engine.people import staffing, voting
from signoff_core.engine.people.assigner import TaskAssigner, dependants
from signoff_core.engine.people.gate import BY_HAND, passed_on
from signoff_core.engine.run import Run, failure_as_error
from signoff_core.engine.state import Task
from signoff_core.engine.visits import Candidate
from signoff_core.model.errors import SignoffError
from signoff_core.model.messages import Message, msg
from signoff_core.process.rules import FORMS, Rule

_COMMENT = "Handover"
_AWAY = "Out of office"


class HandedOver(NamedTuple):
    task: int
    node_id: str
    outcome: Literal["worked-out", "successor", "given-back", "unresolved"]
    users: tuple[str, ...] = ()
    reason: Message | None = None


def hand_over(run: Run, leaver: str, successor: str | None, actor: str | None) -> list[HandedOver]:
    """Work out again each task that came from a position, and give the others to the successor.

    A task that an inactive leaver is left holding becomes an incident.
    """
    results = []
    for number in [task.number for task in run.state.tasks.values() if task.assignee == leaver]:
        task = run.state.tasks.get(number)
        if task is None:
            continue
        try:
            with failure_as_error():
                results.append(_hand_over(run, task, successor, actor))
        except SignoffError as error:
            results.append(HandedOver(number, task.node, "unresolved", reason=error.msg))
    for task in [task for task in run.state.tasks.values() if task.assignee == leaver]:
        voting.watch_holders(run, run.token_of(task), run.state.tasks_at(task.visit))
    flow.advance(run)
    return results


def _hand_over(run: Run, task: Task, successor: str | None, actor: str | None) -> HandedOver:
    if task.kind == "loan":
        _drop(run, task)
        return HandedOver(task.number, task.node, "given-back")
    if (users := _work_out(run, task, actor)) is not None:
        return HandedOver(task.number, task.node, "worked-out", users)
    if successor is None:
        return HandedOver(task.number, task.node, "unresolved", reason=msg("job.no_successor"))
    passing.reassign(run, task, successor, actor, _COMMENT)
    return HandedOver(task.number, task.node, "successor", (successor,))


def _work_out(run: Run, task: Task, actor: str | None) -> tuple[str, ...] | None:
    """The people who now hold the position, or None if the task needs a successor."""
    rule = Rule(task.rule) if task.rule not in (BY_HAND, staffing.MANAGERS) else None
    if rule is None or not FORMS[rule.strategy].by_position:
        return None
    visit = run.state.visit(task.visit)
    assigner = TaskAssigner(run, visit)
    holders = [each for each in staffing.candidates(run, task.node, [rule]) if each.user != task.assignee]
    newcomers = assigner.admitted(holders)
    # A colleague who is only a signer has no vote to carry the step on with.
    yet_to_vote = {other.assignee for other in run.state.tasks_at(task.visit) if not other.parent} - {task.assignee}
    voters = yet_to_vote | {vote.user for vote in visit.votes}
    if voting.needs_everyone(run, visit) and _leaves_a_gap(assigner, rule, task, voters, newcomers):
        return None
    if newcomers:
        assigner.require_room(len(newcomers) - 1)
        run.emit(TaskReassigned(**about(task, actor, _COMMENT), user=newcomers[0].user))
        assigner.taken.update(each.user for each in newcomers)
        assigner.succeed(task, newcomers[0])
        assigner.assign(newcomers[1:], beside=task, open=task.open and voting.mode_at(run, visit) != "sequential")
        voting.evaluate(run, run.token_of(task))
        return tuple(each.user for each in newcomers)
    colleagues, pending = tuple(each.user for each in holders if each.user in voters), len(yet_to_vote)
    # Leaving must not put the quorum out of reach, nor leave an escalated step with nobody.
    if colleagues and (pending or not visit.escalated) and voting.verdict(run, visit, pending) != "rejected":
        _drop(run, task)
        return colleagues
    return None


def _leaves_a_gap(assigner: TaskAssigner, rule: Rule, task: Task, voters: set[str], newcomers: list[Candidate]) -> bool:
    """Return whether a level of leaders would be left with nobody to sign for it."""
    lost = staffing.lost_positions(assigner.gate, rule, voters | {each.user for each in newcomers})
    # With no newcomer the task would be dropped, and a deputy's task stands for a level that does not list them.
    return any(task.assignee in position for position in lost) if newcomers else bool(lost)


def _drop(run: Run, task: Task) -> None:
    token = run.token_of(task)
    moves.cancel(run, [*dependants(run, [task]), task], "handover")
    voting.evaluate(run, token)


def move_to_deputy(run: Run, user_id: str) -> None:
    """Give the deputy each of an absent person's tasks that they would get if it were made now."""
    user = run.user(user_id)
    for number in [task.number for task in run.state.tasks.values() if task.assignee == user_id]:
        task = run.state.tasks.get(number)
        if user is None or task is None or task.kind in ("loan", "resubmit") or task.approved_pending_signers:
            continue
        deputy = TaskAssigner(run, run.state.visit(task.visit)).stand_in(user, passed_on(task.rule))
        if deputy != user_id:
            passing.reassign(run, task, deputy, None, _AWAY)
    flow.advance(run)
