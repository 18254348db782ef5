"""`transfer`, `delegate`, `resolve` and `copy`, and a manager's reassignment."""

from signoff_core.engine.actions.command import VOTERS, Act, TaskAction, about
from signoff_core.engine.events.lifecycle import InstanceCopied
from signoff_core.engine.events.tasks import TaskDelegated, TaskReassigned, TaskResolved, TaskTransferred
from signoff_core.engine.people import poll
from signoff_core.engine.people.bench import Bench, active_users
from signoff_core.engine.run import Run, refusing
from signoff_core.engine.state import Seat, Task


def _transfer(run: Run, task: Task, act: Act) -> None:
    bench = Bench(run, run.state.visit(task.visit))
    (seat,) = bench.require([act.user])
    run.emit(TaskTransferred(**about(task, act.actor, act.comment), user=act.user))
    succeed(bench, task, seat)


def reassign(run: Run, task: Task, user: str, actor: str | None, comment: str = "") -> None:
    with refusing():
        bench = Bench(run, run.state.visit(task.visit))
        (seat,) = bench.require([user])
        run.emit(TaskReassigned(**about(task, actor, comment), user=user))
        succeed(bench, task, seat)


def succeed(bench: Bench, closed: Task, seat: Seat) -> None:
    """Put someone in a closed task's place. A pledge to approve was its holder's alone, and does not pass on."""
    bench.seat(
        [seat],
        replaces=closed.number,
        open=closed.open,
        kind=closed.kind,
        parent=closed.parent,
        place=closed.place,
        added_by=closed.added_by,
        claimed=closed.claimed,
    )


def _delegate(run: Run, task: Task, act: Act) -> None:
    run.emit(TaskDelegated(**about(task, act.actor, act.comment), user=act.user))
    Bench(run, run.state.visit(task.visit)).lend(task, act.user)
    poll.settle(run, run.token_of(task))


def _resolve(run: Run, task: Task, act: Act) -> None:
    run.emit(TaskResolved(**about(task, act.actor, act.comment)))
    poll.settle(run, run.token_of(task))


def _copy(run: Run, task: Task, act: Act) -> None:
    for user in active_users(run, act.users):
        run.emit(InstanceCopied(actor=act.actor, node_id=task.node, user=user.id, comment=act.comment))


TRANSFER = TaskAction(_transfer, needs=("user",))
DELEGATE = TaskAction(_delegate, kinds=(*VOTERS, "loan"), needs=("user",))
RESOLVE = TaskAction(_resolve, kinds=("loan",), always=True)
COPY = TaskAction(_copy, kinds=(*VOTERS, "loan"), needs=("users",), while_waiting=True)
