"""Task actions. A new one is a `TaskAction` in a file here, and a line in the table."""

from signoff_core.engine import flow
from signoff_core.engine.actions import claiming, deciding, passing, recalling, returning, signers
from signoff_core.engine.actions.command import ARGUMENTS, Act, TaskAction
from signoff_core.engine.people import voting
from signoff_core.engine.run import Run, failure_as_error
from signoff_core.engine.state import Task
from signoff_core.model.actions import Action
from signoff_core.model.errors import InvalidArgument, PermissionDenied, SignoffError, StateConflict
from signoff_core.model.messages import msg

ON_UNFINISHED_TASKS: dict[Action, TaskAction] = {
    "approve": deciding.APPROVE,
    "reject": deciding.REJECT,
    "claim": claiming.CLAIM,
    "release": claiming.RELEASE,
    "transfer": passing.TRANSFER,
    "delegate": passing.DELEGATE,
    "resolve": passing.RESOLVE,
    "add-signers": signers.ADD,
    "remove-signers": signers.REMOVE,
    "return": returning.RETURN,
    "resubmit": deciding.RESUBMIT,
    "copy": passing.COPY,
}

_WRONG_KIND = {
    "loan": msg("task.only_lent"),
    "resubmit": msg("task.only_resubmit"),
}


def act(run: Run, command: Act) -> None:
    check(run, command)
    perform(run, command)


def check(run: Run, command: Act) -> None:
    """Refuse a command on someone else's task, or on one that has closed. `perform` relies on this."""
    task = run.state.tasks.get(command.task) or command.closed
    if task and task.assignee != command.actor:
        raise PermissionDenied(msg("task.not_yours", user=task.assignee))
    if command.action != "recall" and command.task not in run.state.tasks:
        raise command.closed.refusal() if command.closed else StateConflict(msg("task.closed"))


def perform(run: Run, command: Act) -> None:
    with failure_as_error():
        if command.action == "recall":
            _check_arguments(command, (), ())
            run.require_running()
            recalling.recall(run, command)
        else:
            _act_on_unfinished(run, command)
    flow.advance(run)


def offered(run: Run, task: Task) -> list[Action]:
    barred = () if deciding.may_decide(run, task) else ("approve", "reject")
    return [action for action in ON_UNFINISHED_TASKS if action not in barred and _refusal(run, task, action) is None]


def can_recall(run: Run, task: int) -> bool:
    try:
        recalling.recallable(run, task)
    except SignoffError:
        return False
    return True


def _act_on_unfinished(run: Run, command: Act) -> None:
    task = run.state.tasks[command.task]
    if refusal := _refusal(run, task, command.action):
        raise refusal
    definition = ON_UNFINISHED_TASKS[command.action]
    _check_arguments(command, definition.needs, definition.takes)
    definition.perform(run, task, command)


def _refusal(run: Run, task: Task, action: Action) -> SignoffError | None:
    definition = ON_UNFINISHED_TASKS[action]
    if task.kind not in definition.kinds:
        return PermissionDenied(_WRONG_KIND.get(task.kind, msg("task.not_applicable", action=action)))
    allowed = voting.settings_at(run, run.state.visit(task.visit)).actions
    if allowed is not None and action not in allowed and not definition.always:
        return PermissionDenied(msg("task.not_allowed", action=action))
    if not task.open and not definition.while_waiting:
        others = sorted({other.assignee for other in run.state.tasks_at(task.visit) if other.open})
        return StateConflict(msg("task.waiting", users=others[:5]))
    return definition.obstacle(run, task)


def _check_arguments(command: Act, needs: tuple[str, ...], takes: tuple[str, ...]) -> None:
    for name in ARGUMENTS:
        given = bool(getattr(command, name))
        if name in needs and not given:
            raise InvalidArgument(msg("task.needs", action=command.action, name=name), field=name)
        if given and name not in needs + takes:
            raise InvalidArgument(msg("task.takes_no", action=command.action, name=name))
