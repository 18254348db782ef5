"""`transfer`, `delegate`, `resolve` and `copy`, and a manager's reassignment."""

from signoff_core.engine.actions.command import VOTERS, Act, TaskAction
from signoff_core.engine.events.lifecycle import InstanceCopied
from signoff_core.engine.events.tasks import TaskDelegated, TaskReassigned, TaskResolved, TaskTransferred, about
from signoff_core.engine.people import voting
from signoff_core.engine.people.assigner import Override, TaskAssigner, active_users
from signoff_core.engine.people.gate import passed_on
from signoff_core.engine.run import Run, failure_as_error
from signoff_core.engine.state import Task
from signoff_core.engine.visits import Candidate


def _transfer(run: Run, task: Task, act: Act) -> None:
    assigner = TaskAssigner(run, run.state.visit(task.visit))
    (candidate,) = assigner.require([act.user], rule=passed_on(task.rule))
    run.emit(TaskTransferred(**about(task, act.actor, act.comment), user=act.user))
    _pass_on(assigner, task, candidate)


def reassign(
    run: Run, task: Task, user: str, actor: str | None, comment: str = "", override: Override | None = None
) -> None:
    with failure_as_error():
        assigner = TaskAssigner(run, run.state.visit(task.visit))
        (candidate,) = assigner.require([user], override, passed_on(task.rule))
        run.emit(TaskReassigned(**about(task, actor, comment), user=user))
        _pass_on(assigner, task, candidate)


def _pass_on(assigner: TaskAssigner, closed: Task, candidate: Candidate) -> None:
    assigner.succeed(closed, candidate)
    voting.evaluate(assigner.run, assigner.run.token_of(closed))


def _delegate(run: Run, task: Task, act: Act) -> None:
    run.emit(TaskDelegated(**about(task, act.actor, act.comment), user=act.user))
    TaskAssigner(run, run.state.visit(task.visit)).lend(task, act.user)
    voting.evaluate(run, run.token_of(task))


def _resolve(run: Run, task: Task, act: Act) -> None:
    run.emit(TaskResolved(**about(task, act.actor, act.comment)))
    voting.evaluate(run, run.token_of(task))


def _copy(run: Run, task: Task, act: Act) -> None:
    for user in active_users(run, act.users):
        run.emit(InstanceCopied(actor=act.actor, node_id=task.node, user=user.id, comment=act.comment))


TRANSFER = TaskAction(_transfer, needs=("user",))
DELEGATE = TaskAction(_delegate, kinds=(*VOTERS, "loan"), needs=("user",))
RESOLVE = TaskAction(_resolve, kinds=("loan",), always=True)
COPY = TaskAction(_copy, kinds=(*VOTERS, "loan"), needs=("users",), while_waiting=True)
