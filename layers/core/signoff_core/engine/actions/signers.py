"""`add-signers` and `remove-signers`."""

from signoff_core.engine import data, moves
from signoff_core.engine.actions import deciding
from signoff_core.engine.actions.command import Act, TaskAction
from signoff_core.engine.events.tasks import SignersAdded, SignersRemoved, about, about_vote
from signoff_core.engine.material import NO_IMPACT
from signoff_core.engine.people import voting
from signoff_core.engine.people.assigner import TaskAssigner, dependants
from signoff_core.engine.run import Run
from signoff_core.engine.state import Task
from signoff_core.model.errors import InvalidArgument, PermissionDenied, SignoffError, StateConflict
from signoff_core.model.messages import msg


def _add(run: Run, task: Task, act: Act) -> None:
    token, position = run.token_of(task), act.position or "alongside"
    if position != "after" and (act.data or act.assignees):
        raise InvalidArgument(msg("task.signers_with_data"))
    impact = deciding.prepare_approval(run, task, act) if position == "after" else NO_IMPACT
    assigner = TaskAssigner(run, run.state.visit(task.visit))
    signers = assigner.require(act.users)
    run.emit(SignersAdded(**about_vote(task, act.comment, run.origin), users=tuple(act.users), position=position))
    if impact.voided:
        data.start_over(run, token, impact.voided, act.actor)
        return
    # In every position a signer signs for the adder's one vote, and has none of their own.
    assigner.assign(signers, kind=position, parent=task.number, added_by=act.actor)
    voting.evaluate(run, token)
    data.renew_tasks(run, impact)


def _remove(run: Run, task: Task, act: Act) -> None:
    signers = {signer.assignee: signer for signer in removable(run, task)}
    added_by = {other.assignee: other.added_by for other in run.state.tasks_at(task.visit)}
    for user in act.users:
        if user not in signers and added_by.get(user):
            raise PermissionDenied(msg("task.signer_of_another", user=user, adder=added_by[user]))
        if user not in signers:
            raise InvalidArgument(msg("task.not_signer", user=user))
    removed = [signers[user] for user in dict.fromkeys(act.users)]
    run.emit(SignersRemoved(**about(task, act.actor, act.comment), users=tuple(act.users)))
    moves.cancel(run, {each.number: each for each in (*dependants(run, removed), *removed)}.values(), "removed")
    voting.evaluate(run, run.token_of(task))


def removable(run: Run, task: Task) -> list[Task]:
    return [
        other
        for other in run.state.tasks_at(task.visit)
        if other.kind != "loan"
        and other is not task
        and (other.parent == task.number or other.added_by == task.assignee)
    ]


def _none_added(run: Run, task: Task) -> SignoffError | None:
    if removable(run, task):
        return None
    of_others = any(other.added_by for other in run.state.tasks_at(task.visit))
    return (PermissionDenied if of_others else StateConflict)(msg("task.no_signers"))


ADD = TaskAction(_add, needs=("users", "position"), takes=("data", "assignees"))
REMOVE = TaskAction(_remove, needs=("users",), while_waiting=True, always=True, obstacle=_none_added)
