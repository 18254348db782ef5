"""`approve`, `reject` and `resubmit`: the actions that may edit the data."""

from signoff_core.engine import choices, data, moves
from signoff_core.engine.actions.command import Act, TaskAction, about
from signoff_core.engine.events.tasks import TaskApproved, TaskResubmitted
from signoff_core.engine.people import poll, separation
from signoff_core.engine.people.bench import Bench, active_users
from signoff_core.engine.run import Run
from signoff_core.engine.state import Task
from signoff_core.model import schemas
from signoff_core.model.errors import InvalidArgument, PermissionDenied, SignoffError
from signoff_core.model.exact import JsonObject
from signoff_core.process.rules import Strategy


def _approve(run: Run, task: Task, act: Act) -> None:
    token = run.token_of(task)
    if voided := prepare_approval(run, task, act):
        run.emit(TaskApproved(**about(task, act.actor, act.comment), material=data.material_hash(run)))
        data.start_over(run, token, voided, act.actor)
    else:
        poll.approve(run, task, act.actor, act.comment)
        poll.settle(run, token)


def _reject(run: Run, task: Task, act: Act) -> None:
    token = run.token_of(task)
    voided = _prepare(run, task, act)
    poll.reject(run, task, act.actor, act.comment)
    poll.settle(run, token)
    # A rejection that ends the request stands. Wherever else it leads, the changed values need approving anew.
    if voided and run.state.running:
        data.start_over(run, run.state.token(token.id), voided, act.actor)


def _resubmit(run: Run, task: Task, act: Act) -> None:
    token = run.token_of(task)
    if act.data:
        data.change(run, token, data.patched(run, act.data), act.actor)
    choices.record(run, Strategy.STARTER_CHOICE, act.assignees, act.actor)
    run.emit(TaskResubmitted(**about(task, act.actor, act.comment)))
    moves.go_on(run, token)


def prepare_approval(run: Run, task: Task, act: Act) -> JsonObject:
    """Apply the approver's edits and choices, and give the material values that they replaced."""
    voided = _prepare(run, task, act)
    node, values = run.process.nodes[task.node], run.request.data
    for field, access in run.process.permissions_at(node).items():
        if access == "required" and values.get(field) in (None, "", []):
            raise InvalidArgument(f"This step requires the field {field!r}", field=field)
    if form := run.process.form_of(node):
        schemas.validate(form, {f: values[f] for f in run.process.form_fields(node) if f in values}, "step form")
    choices.record(run, Strategy.APPROVER_CHOICE, act.assignees, act.actor)
    return voided


def require_comment(run: Run, task: Task, act: Act) -> None:
    if poll.settings_at(run, run.state.visit(task.visit)).comment_required and not act.comment.strip():
        raise InvalidArgument("This step requires a comment")


def _prepare(run: Run, task: Task, act: Act) -> JsonObject:
    # Asked again at the decision: the person may have decided a parallel step since they got this task.
    if separation.applies(run):
        Bench(run, run.state.visit(task.visit)).require_separation(active_users(run, [act.actor])[0])
        separation.note_deciders(run, task.node, [act.actor])
    require_comment(run, task, act)
    if not act.data:
        return {}
    permissions = run.process.permissions_at(run.process.nodes[task.node])
    for field in act.data:
        if permissions.get(field) not in ("write", "required"):
            raise PermissionDenied(f"The field {field!r} cannot be written at this step", field=field)
    return data.change(run, run.token_of(task), data.patched(run, act.data), act.actor)


def _forbidden(run: Run, task: Task) -> SignoffError | None:
    if poll.settings_at(run, run.state.visit(task.visit)).reject_policy == "forbid":
        return PermissionDenied("This step does not allow rejecting")
    return None


APPROVE = TaskAction(_approve, takes=("data", "assignees"))
REJECT = TaskAction(_reject, takes=("data",), obstacle=_forbidden)
RESUBMIT = TaskAction(_resubmit, kinds=("resubmit",), takes=("data", "assignees"), always=True)
