"""Finding and showing tasks."""

from msgspec.structs import asdict

from signoff_core.engine import actions, choices
from signoff_core.engine.actions import returning, signers
from signoff_core.engine.events.tasks import TaskClosed, TaskCreated
from signoff_core.engine.people import voting
from signoff_core.engine.run import Run
from signoff_core.engine.state import State
from signoff_core.model.times import to_datetime
from signoff_core.ports.table import Index, Range
from signoff_core.process.graph import Process
from signoff_core.process.rules import Strategy
from signoff_core.services.call import Call
from signoff_core.services.requests import rows, sight, slots, storage, views
from signoff_core.services.requests.facts import StoredFacts
from signoff_core.services.requests.slots import TaskRow
from signoff_core.store import paging
from signoff_core.store.session import Session
from signoff_core.store.slots import Slot
from signoff_core.wire.common import Page
from signoff_core.wire.tasks import Task, TaskDetail, TaskQuery


def page(call: Call, query: TaskQuery) -> Page[Task]:
    session, user = call.session, call.caller.person().id
    if query.state == "open":
        found, cursor = paging.page(session, slots.inbox(user), TaskRow, query.limit, query.cursor)
    elif query.state == "done":
        found, cursor = _indexed_page(session, slots.DONE, slots.done_by(user), query)
    else:
        found, cursor = _indexed_page(session, slots.WAITING, slots.waiting_tasks(user), query)
        # A task that opens again leaves its waiting row behind, which saves that command a write.
        in_inbox = [slots.task_slot(slots.inbox(user), *slots.split_id(row.id, "task")) for row in found]
        reopened = {row.id for row in session.get_many(in_inbox) if row}
        found = [row for row in found if not row.outcome and row.id not in reopened]
    return Page([_view(row) for row in found], cursor)


def _indexed_page(session: Session, index: Index, span: Range, query: TaskQuery) -> tuple[list[TaskRow], str | None]:
    entries = session.query_index(index, paging.resume(span, query.cursor), query.limit + 1)
    found = session.get_many([Slot(*entry.key, TaskRow) for entry in entries[: query.limit]])
    cursor = paging.write_cursor(entries[query.limit - 1].sk) if len(entries) > query.limit else None
    return [row for row in found if row], cursor


def row_of(call: Call, state: State, process: Process, number: int) -> TaskRow:
    """A task in any state, if the caller may see its request."""
    instance_id, user = state.header.id, call.caller.user_id
    task_id = slots.part_id(instance_id, number)
    if task := state.tasks.get(number):
        row: TaskRow | None = rows.task_row(state, process, task)
    else:
        own = call.session.get(slots.task_slot(slots.other_tasks(user), instance_id, number)) if user else None
        row = own if own and own.outcome else _from_history(call, state, process, number)
    if row is None or (row.assignee != user and sight.of(call, state) is None):
        raise slots.missing("task", task_id)
    return row


def detail(call: Call, task_id: str) -> TaskDetail:
    instance_id, number = slots.split_id(task_id, "task")
    request = storage.load(call.session, instance_id)
    if request is None:
        raise slots.missing("task", task_id)
    state, process = request.state, storage.process_of(call.session, request.state)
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
    run = Run(process, request, call.session.now, StoredFacts(call.session, state.header.definition_id, instance_id))
    is_own, task = row.assignee == call.caller.user_id, state.tasks.get(number)
    if task is None:
        shown.actions = ["recall"] if is_own and actions.can_recall(run, number) else []
        return shown
    node = process.nodes[task.node]
    chosen_by = Strategy.STARTER_CHOICE if task.kind == "resubmit" else Strategy.APPROVER_CHOICE
    shown.actions = actions.offered(run, task) if is_own else []
    shown.return_targets = list(returning.targets(run, task))
    seen, form = sight.require(call, state, "task", task_id), process.form_of(node)
    shown.field_permissions = seen.filtered(process.permissions_at(node))
    shown.form = seen.schema(form) if form and seen.nodes is not None else form
    shown.comment_required = voting.settings_at(run, state.visit(task.visit)).comment_required
    shown.choice_nodes = [other.id for other in process.nodes.values() if choices.takes(other, chosen_by)]
    shown.removable_signers = [signer.assignee for signer in signers.removable(run, task)]
    return shown


def _from_history(call: Call, state: State, process: Process, number: int) -> TaskRow | None:
    if number > state.last_task:
        return None
    row = None
    for entry in storage.entries(call.session, state.header.id):
        for event in entry.events:
            if isinstance(event, TaskCreated) and event.task == number:
                row = rows.task_row(state, process, event.as_task(entry.at))
            elif isinstance(event, TaskClosed) and event.task == number and row:
                return rows.closed(row, event, entry.at)
    return None


def _view(row: TaskRow) -> Task:
    return Task(
        id=row.id,
        instance_id=row.id[: slots.ID_LENGTH],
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
