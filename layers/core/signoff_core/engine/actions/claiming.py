"""`claim` and `release`."""

from signoff_core.engine.actions.command import Act, TaskAction
from signoff_core.engine.events.tasks import TaskClaimed, TaskReleased, about
from signoff_core.engine.people import voting
from signoff_core.engine.run import Run
from signoff_core.engine.state import Task
from signoff_core.model.errors import PermissionDenied, SignoffError, StateConflict
from signoff_core.model.messages import msg


def _claim(run: Run, task: Task, act: Act) -> None:
    run.emit(TaskClaimed(**about(task, act.actor, act.comment)))
    voting.evaluate(run, run.token_of(task))


def _release(run: Run, task: Task, act: Act) -> None:
    run.emit(TaskReleased(**about(task, act.actor, act.comment)))
    voting.evaluate(run, run.token_of(task))


def _unclaimable(run: Run, task: Task) -> SignoffError | None:
    if voting.mode_at(run, run.state.visit(task.visit)) != "single":
        return PermissionDenied(msg("task.not_claimable"))
    return StateConflict(msg("task.claimed")) if task.claimed else None


def _unclaimed(run: Run, task: Task) -> SignoffError | None:
    return None if task.claimed else StateConflict(msg("task.not_claimed"))


CLAIM = TaskAction(_claim, kinds=("vote",), obstacle=_unclaimable)
RELEASE = TaskAction(_release, kinds=("vote",), always=True, obstacle=_unclaimed)
