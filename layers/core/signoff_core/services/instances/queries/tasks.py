"""Finding and showing one task."""

from msgspec.structs import asdict, replace

from signoff_core.engine import actions, choices
from signoff_core.engine.actions import returning, signers
from signoff_core.engine.events.tasks import TaskClosed, TaskCreated
from signoff_core.engine.people import voting
from signoff_core.engine.run import Run
from signoff_core.engine.state import State
from signoff_core.model.times import to_datetime
from signoff_core.process import summaries
from signoff_core.process.numbering import short_code
from signoff_core.process.rules import Strategy
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import catalog
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances import views, visibility
from signoff_core.services.instances.ids import missing, part_id, split_id
from signoff_core.services.instances.projections.inbox import closed, task_row
from signoff_core.services.instances.queries import totals
from signoff_core.services.instances.repository import OTHER_TASKS, STATES, TaskRow
from signoff_core.services.instances.transaction import load_run
from signoff_core.store.ids import ID_LENGTH
from signoff_core.store.session import Session
from signoff_core.wire.tasks import Task, TaskDetail


def row_of(call: Call, run: Run, number: int) -> TaskRow:
    """Return a task in any state, if the caller may see its instance. The row has no summary."""
    state, process = run.state, run.process
    instance_id, user = state.header.id, call.caller.user_id
    task_id = part_id(instance_id, number)
    if task := state.tasks.get(number):
        row: TaskRow | None = task_row(state, process, task, {})
    else:
        row = closed_row(call.session, user, instance_id, number)
    if row is None or (row.assignee != user and visibility.of(call, state) is None):
        raise missing("task", task_id)
    return row


def closed_row(session: Session, user: str | None, instance_id: str, number: int) -> TaskRow | None:
    """Read the task from the user's own row, or from history if it is not theirs or the row has yet to come."""
    own = OTHER_TASKS.get(session, user, instance_id, number) if user else None
    if own and own.outcome:
        return own
    state = STATES.get(session, instance_id)
    return _from_history(session, state, number) if state else None


def detail(call: Call, task_id: str) -> TaskDetail:
    instance_id, number = split_id(task_id, "task")
    run = load_run(call.session, instance_id)
    if run is None:
        raise missing("task", task_id)
    state, process = run.state, run.process
    row, seen = row_of(call, run, number), visibility.require(call, state, "task", task_id)
    shown = TaskDetail(
        **asdict(
            view(call.session, replace(row, summary=seen.summary(run.instance.data), version=state.header.version))
        ),
        actions=[],
        return_targets=[],
        field_permissions={},
        form=None,
        comment_required=False,
        choice_nodes=[],
        removable_signers=[],
    )
    is_own, task = row.assignee == call.caller.user_id, state.tasks.get(number)
    if task is None:
        shown.actions = ["recall"] if is_own and actions.can_recall(run, number) else []
        return shown
    node = process.nodes[task.node]
    chosen_by = Strategy.STARTER_CHOICE if task.kind == "resubmit" else Strategy.APPROVER_CHOICE
    shown.actions = actions.offered(run, task) if is_own else []
    shown.return_targets = list(returning.targets(run, task))
    form = process.form_of(node)
    shown.field_permissions = seen.filtered(process.permissions_at(node))
    shown.form = seen.schema(form) if form and seen.nodes is not None else form
    shown.totals = totals.standings(call, run.instance, seen)
    settings = voting.settings_at(run, state.visit(task.visit))
    shown.comment_required, shown.reauthenticate = settings.comment_required, settings.reauthenticate
    shown.choice_nodes = [other.id for other in process.nodes.values() if choices.takes(other, chosen_by)]
    shown.removable_signers = [signer.assignee for signer in signers.removable(run, task)]
    return shown


def _from_history(session: Session, state: State, number: int) -> TaskRow | None:
    if number > state.last_task or number in state.tasks:
        return None
    row, process = None, instances.process_of(session, state)
    for entry in instances.entries(session, state.header.id):
        for event in entry.events:
            if isinstance(event, TaskCreated) and event.task == number:
                row = task_row(state, process, event.as_task(entry.at), {})
            elif isinstance(event, TaskClosed) and event.task == number and row:
                return closed(row, event, entry.at)
    return None


def view(session: Session, row: TaskRow) -> Task:
    process = catalog.load(session, row.definition_id, row.version).process if row.summary else None
    return Task(
        id=row.id,
        instance_id=row.id[:ID_LENGTH],
        node_id=row.node_id,
        node_title=row.node_title,
        assignee=row.assignee,
        state="done" if row.outcome else "open" if row.open else "waiting",
        kind=row.kind,
        title=row.title,
        definition_id=row.definition_id,
        definition=row.definition,
        starter=row.starter,
        created_at=to_datetime(row.created_at),
        outcome=row.outcome,
        closed_at=views.time_or_none(row.closed_at),
        closed_by=row.closed_by,
        number=row.assigned_number or short_code(row.id[:ID_LENGTH]),
        due_at=views.time_or_none(row.due_at),
        summary=row.summary,
        summary_schemas=summaries.schemas_of(process, row.summary) if process else {},
    )
