"""Acting on tasks."""

from msgspec.structs import replace

from signoff_core.engine import actions, data
from signoff_core.engine.actions import passing
from signoff_core.engine.actions.closed import ClosedTask
from signoff_core.engine.actions.command import Act
from signoff_core.engine.state import Instance
from signoff_core.model.actions import Action
from signoff_core.model.errors import SignoffError, StateConflict
from signoff_core.model.messages import msg
from signoff_core.services.common.call import Call, Idempotency
from signoff_core.services.common.runner import Operation, stored_whole
from signoff_core.services.definitions.repository import DEFINITIONS
from signoff_core.services.instances import attaching, impartiality, starters, visibility
from signoff_core.services.instances.commands.base import instance_command
from signoff_core.services.instances.ids import split_id
from signoff_core.services.instances.queries import tasks
from signoff_core.services.instances.receipts import ON_TASK, ONCE_ON_A_TASK
from signoff_core.services.instances.repository import TaskRow
from signoff_core.services.instances.transaction import InstanceTransaction
from signoff_core.wire.tasks import ActionRequest, BatchOutcome, BatchRequest, BatchResult, Reassignment, Refusal

_BATCH = Operation("task.batch", "", stored_whole(list[BatchOutcome]))


@instance_command("task.{action}", "{task_id}", stored=ON_TASK)
def act(call: Call, task_id: str, action: Action, body: ActionRequest, seen_data: int | None = None) -> Instance:
    """`seen_data` is the event that had last changed the data when a chat card showed it."""
    _, number = split_id(task_id, "task")
    transaction = InstanceTransaction.load(call.session, task_id, "task")
    run = transaction.run
    if seen_data not in (None, run.state.data_seq):
        raise StateConflict(msg("chat.changed"))
    run.origin = call.caller.origin
    if body.data:
        # For the search rows.
        DEFINITIONS.prefetch(call.session, run.state.header.definition_id)
    task = run.state.tasks.get(number)
    closed = None if task and task.assignee == call.caller.user_id else _closed(tasks.row_of(call, run, number))
    act = _act(action, number, call.caller.person().id, body, closed)
    actions.check(run, act)
    if action == "resubmit" and task and task.kind == "resubmit" and body.data:
        starters.check_data(call, run, run.instance.data, data.patched(run, body.data))
    attaching.attach_patch(call, run, body.data)
    actions.perform(run, act)
    return transaction.save(call.caller.credential_id, call.ticket if action in ONCE_ON_A_TASK else None)


def _require_impartial_manager(call: Call, task_id: str) -> None:
    state = visibility.visible_state(call, task_id, "task")
    visibility.require_manager(call, state)
    impartiality.require(call, state)


@instance_command("task.reassign", "{task_id}", authorise=_require_impartial_manager)
def reassign(call: Call, task_id: str, body: Reassignment) -> Instance:
    _, number = split_id(task_id, "task")
    transaction = InstanceTransaction.load(call.session, task_id)
    run, override = transaction.run, impartiality.override(call.caller, body.reason)
    if closed := _closed(tasks.row_of(call, run, number)):
        raise closed.refusal()
    passing.reassign(
        run, run.state.tasks[number], body.user, call.caller.user_id, body.comment or body.reason, override
    )
    return transaction.save(call.caller.credential_id)


def batch(call: Call, body: BatchRequest) -> BatchResult:
    """Each item is a command with a receipt of its own, so a batch that was cut short can be sent again."""
    call.caller.person()
    if found := _BATCH.earlier(call):
        return BatchResult(*found)
    results = []
    for position, item in enumerate(body.items):
        # A space cannot be part of a caller's key.
        own = call.idempotency and Idempotency(f"{call.idempotency.key} {position}", call.idempotency.fingerprint)
        call.session.reset()
        try:
            act(replace(call, idempotency=own), item.task_id, item.action, item)
            results.append(BatchOutcome(item.task_id, 200, None))
        except SignoffError as error:
            if error.status >= 500:
                raise
            results.append(
                BatchOutcome(item.task_id, error.status, Refusal(error.code, error.message, **error.msg.fields()))
            )
    return BatchResult(*_BATCH.run(call, lambda _: results))


def _act(action: Action, number: int, actor: str, body: ActionRequest, closed: ClosedTask | None) -> Act:
    return Act(
        action=action,
        task=number,
        actor=actor,
        comment=body.comment,
        data=body.data,
        assignees=body.assignees,
        user=body.user or "",
        users=body.users,
        position=body.position or None,
        target=body.target or "",
        closed=closed,
    )


def _closed(row: TaskRow) -> ClosedTask | None:
    return ClosedTask(row.assignee, row.outcome, row.closed_by, row.reason) if row.outcome else None
