"""Finding and showing tasks."""

from msgspec.structs import asdict

from signoff_core.engine import actions, choices
from signoff_core.engine.actions import returning, signers
from signoff_core.engine.events.tasks import TaskClosed, TaskCreated
from signoff_core.engine.people import voting
from signoff_core.engine.state import State
from signoff_core.model.times import to_datetime
from signoff_core.process.graph import Process
from signoff_core.process.rules import Strategy
from signoff_core.services.common.call import Call
from signoff_core.services.common.pagination import as_stored, page_of_span
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances import views, visibility
from signoff_core.services.instances.ids import ID_LENGTH, missing, part_id, split_id
from signoff_core.services.instances.projections.inbox import closed, task_row
from signoff_core.services.instances.queries import totals
from signoff_core.services.instances.repository import DONE_TASKS, INBOX, OTHER_TASKS, WAITING_TASKS, TaskRow
from signoff_core.services.instances.transaction import load_run
from signoff_core.wire.common import Page
from signoff_core.wire.tasks import Task, TaskDetail, TaskQuery


def page(call: Call, query: TaskQuery) -> Page[Task]:
    session, user = call.session, call.caller.person().id
    if query.state != "waiting":
        return page_of_span(session, (INBOX if query.state == "open" else DONE_TASKS).span(user), query, _view)
    found = page_of_span(session, WAITING_TASKS.span(user), query, as_stored)
    # A task that opens again leaves its waiting row behind, which saves that command a write.
    for row in found.items:
        INBOX.prefetch(session, user, *split_id(row.id, "task"))
    waiting = [
        row for row in found.items if not row.outcome and not INBOX.get(session, user, *split_id(row.id, "task"))
    ]
    return Page([_view(row) for row in waiting], found.next_cursor)


def row_of(call: Call, state: State, process: Process, number: int) -> TaskRow:
    """Return a task in any state, if the caller may see its instance."""
    instance_id, user = state.header.id, call.caller.user_id
    task_id = part_id(instance_id, number)
    if task := state.tasks.get(number):
        row: TaskRow | None = task_row(state, process, task)
    else:
        own = OTHER_TASKS.get(call.session, user, instance_id, number) if user else None
        row = own if own and own.outcome else _from_history(call, state, process, number)
    if row is None or (row.assignee != user and visibility.of(call, state) is None):
        raise missing("task", task_id)
    return row


def detail(call: Call, task_id: str) -> TaskDetail:
    instance_id, number = split_id(task_id, "task")
    run = load_run(call.session, instance_id)
    if run is None:
        raise missing("task", task_id)
    state, process = run.state, run.process
    row = row_of(call, state, process, number)
    shown = TaskDetail(
        **asdict(_view(row)),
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
    seen, form = visibility.require(call, state, "task", task_id), process.form_of(node)
    shown.field_permissions = seen.filtered(process.permissions_at(node))
    shown.form = seen.schema(form) if form and seen.nodes is not None else form
    shown.totals = totals.standings(call, run.instance, seen)
    shown.comment_required = voting.settings_at(run, state.visit(task.visit)).comment_required
    shown.choice_nodes = [other.id for other in process.nodes.values() if choices.takes(other, chosen_by)]
    shown.removable_signers = [signer.assignee for signer in signers.removable(run, task)]
    return shown


def _from_history(call: Call, state: State, process: Process, number: int) -> TaskRow | None:
    if number > state.last_task:
        return None
    row = None
    for entry in instances.entries(call.session, state.header.id):
        for event in entry.events:
            if isinstance(event, TaskCreated) and event.task == number:
                row = task_row(state, process, event.as_task(entry.at))
            elif isinstance(event, TaskClosed) and event.task == number and row:
                return closed(row, event, entry.at)
    return None


def _view(row: TaskRow) -> Task:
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
    )
