"""`claim` and `release`."""

from signoff_core.engine.actions.command import Act, TaskAction
from signoff_core.engine.events.tasks import TaskClaimed, TaskReleased, about
from signoff_core.engine.people import voting
from signoff_core.engine.run import Run
from signoff_core.engine.state import Task
from signoff_core.model.errors import PermissionDenied, SignoffError, StateConflict


def _claim(run: Run, task: Task, act: Act) -> None:
    run.emit(TaskClaimed(**about(task, act.actor, act.comment)))
    voting.evaluate(run, run.token_of(task))


def _release(run: Run, task: Task, act: Act) -> None:
    run.emit(TaskReleased(**about(task, act.actor, act.comment)))
    voting.evaluate(run, run.token_of(task))


def _unclaimable(run: Run, task: Task) -> SignoffError | None:
    if voting.mode_at(run, run.state.visit(task.visit)) != "single":
        return PermissionDenied("Only a step in single mode can be claimed")
    return StateConflict("You have already claimed this task") if task.claimed else None


def _unclaimed(run: Run, task: Task) -> SignoffError | None:
    return None if task.claimed else StateConflict("You have not claimed this task")


CLAIM = TaskAction(_claim, kinds=("vote",), obstacle=_unclaimable)
RELEASE = TaskAction(_release, kinds=("vote",), always=True, obstacle=_unclaimed)
