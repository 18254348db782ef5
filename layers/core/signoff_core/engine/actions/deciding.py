"""`approve`, `reject` and `resubmit`: the actions that may edit the data."""

from msgspec.structs import replace

from signoff_core.engine import choices, data, moves
from signoff_core.engine.actions.command import Act, TaskAction
from signoff_core.engine.events.tasks import TaskResubmitted, about
from signoff_core.engine.material import NO_IMPACT, Impact
from signoff_core.engine.people import voting
from signoff_core.engine.people.assigner import active_users
from signoff_core.engine.people.gate import Gate
from signoff_core.engine.run import Run, failure_as_error
from signoff_core.engine.state import Task, Token
from signoff_core.model import labels, schemas
from signoff_core.model.errors import InvalidArgument, PermissionDenied, SignoffError
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.process.graph import Node
from signoff_core.process.rules import Strategy

_WRITABLE = ("write", "required")


def _approve(run: Run, task: Task, act: Act) -> None:
    token = run.token_of(task)
    impact = prepare_approval(run, task, act)
    voting.cast(run, task, "approved", act.comment)
    if impact.voided:
        data.start_over(run, token, impact.voided, act.actor)
    else:
        voting.evaluate(run, token)
        data.renew_tasks(run, impact)


def _reject(run: Run, task: Task, act: Act) -> None:
    token, before = run.token_of(task), run.instance.data
    impact = _prepare(run, task, act)
    if act.data:
        _check_form(run, run.process.nodes[task.node], before, required=[])
    voting.cast(run, task, "rejected", act.comment)
    voting.evaluate(run, token)
    if impact.voided and run.state.running and not _leaves_no_approval(run, token := run.state.token(token.id)):
        data.start_over(run, token, impact.voided, act.actor, task.node)
    else:
        data.renew_tasks(run, impact)


def _leaves_no_approval(run: Run, token: Token) -> bool:
    """Whether a rejection is on its way to end the instance or to reach the starter, so that it can stand."""
    process = run.process
    node = process.nodes.get(process.edges[token.edge].target if token.edge else token.entering or "")
    while node and node.data.informs and node.onward:
        node = process.nodes[node.onward.target]
    return node is not None and (node.data.begins or (node.data.ends and node.data.verdict != "approved"))


def _resubmit(run: Run, task: Task, act: Act) -> None:
    token = run.token_of(task)
    if act.data:
        data.change(run, token, data.patched(run, act.data), act.actor)
    choices.record(run, Strategy.STARTER_CHOICE, act.assignees, act.actor)
    run.emit(TaskResubmitted(**about(task, act.actor, act.comment)))
    voting.watch_holders(run, token, ())
    moves.go_on(run, token)


def prepare_approval(run: Run, task: Task, act: Act) -> Impact:
    """Check that the holder may approve, and apply their edits and choices."""
    node, before = run.process.nodes[task.node], run.instance.data
    impact = _prepare(run, task, _with_defaults(run, node, act))
    values = run.instance.data
    for field, access in run.process.permissions_at(node).items():
        if access == "required" and values.get(field) in (None, "", []):
            raise InvalidArgument(msg("task.field_required", field=labels.titled(run.schema(), [field])), field=field)
    _check_form(run, node, before)
    choices.record(run, Strategy.APPROVER_CHOICE, act.assignees, act.actor)
    return impact


def require_comment(run: Run, task: Task, act: Act) -> None:
    if voting.settings_at(run, run.state.visit(task.visit)).comment_required and not act.comment.strip():
        raise InvalidArgument(msg("task.comment_required"), field="comment")


def may_decide(run: Run, task: Task) -> bool:
    try:
        with failure_as_error():
            voting.require_voter(run, task)
    except SignoffError:
        return False
    return True


def _with_defaults(run: Run, node: Node, act: Act) -> Act:
    form = run.process.form_of(node)
    if form is None:
        return act
    permissions, defaults = run.process.permissions_at(node), schemas.with_defaults(form, {})
    missing = {f: v for f, v in defaults.items() if f not in run.instance.data and permissions.get(f) in _WRITABLE}
    return replace(act, data=missing | act.data)


def _check_form(run: Run, node: Node, before: JsonObject, **relaxed: list[str]) -> None:
    if form := run.process.form_of(node):
        values = {
            field: run.instance.data[field] for field in run.process.form_fields(node) if field in run.instance.data
        }
        schemas.validate(schemas.resolve(form, form) | relaxed, values, "step form", before)


def _prepare(run: Run, task: Task, act: Act) -> Impact:
    voting.admit_voter(run, task)
    if voting.settings_at(run, run.state.visit(task.visit)).reauthenticate:
        run.origin.require_recent_sign_in(run.now)
    require_comment(run, task, act)
    if not act.data:
        return NO_IMPACT
    permissions = run.process.permissions_at(run.process.nodes[task.node])
    for field in act.data:
        if permissions.get(field) not in _WRITABLE:
            raise PermissionDenied(msg("task.field_read_only", field=field), field=field)
    impact = data.change(run, run.token_of(task), data.patched(run, act.data), act.actor)
    # The edit may have named its author in a field that excludes them.
    gate = Gate(run, run.state.visit(task.visit))
    if objection := gate.separation_objection(active_users(run, [task.assignee])[0]):
        raise objection.error()
    return impact


def _forbidden(run: Run, task: Task) -> SignoffError | None:
    if voting.settings_at(run, run.state.visit(task.visit)).reject_policy == "forbid":
        return PermissionDenied(msg("task.no_rejecting"))
    return None


APPROVE = TaskAction(_approve, takes=("data", "assignees"))
REJECT = TaskAction(_reject, takes=("data",), obstacle=_forbidden)
RESUBMIT = TaskAction(_resubmit, kinds=("resubmit",), takes=("data", "assignees"), always=True)
