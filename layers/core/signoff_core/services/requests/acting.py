"""Acting on tasks."""

from dataclasses import replace

from signoff_core.engine import actions, data
from signoff_core.engine.actions import passing
from signoff_core.engine.actions.command import Act
from signoff_core.engine.run import Run
from signoff_core.model.actions import Action
from signoff_core.model.errors import PermissionDenied, SignoffError, StateConflict
from signoff_core.model.messages import msg
from signoff_core.services.call import Call, Idempotency
from signoff_core.services.receipts import earlier, once
from signoff_core.services.requests import (
    attaching,
    changes,
    commands,
    impartiality,
    sight,
    slots,
    starters,
    storage,
    tasks,
)
from signoff_core.services.requests.changes import Change
from signoff_core.services.requests.slots import TaskRow
from signoff_core.wire.requests import InstanceResult
from signoff_core.wire.tasks import ActionRequest, BatchOutcome, BatchRequest, BatchResult, Reassignment, Refusal

_WHY_CANCELLED = {
    "decided": msg("task.closed_decided"),
    "timeout": msg("task.closed_timeout"),
    "escalated": msg("task.closed_escalated"),
    "returned": msg("task.closed_returned"),
    "removed": msg("task.closed_removed"),
    "handover": msg("task.closed_handover"),
    "signer-rejected": msg("task.closed_signer_rejected"),
    "replaced": "the request was changed. Open your new task to see the change",
    "ended": msg("task.closed_ended"),
}


def act(call: Call, task_id: str, action: Action, body: ActionRequest) -> InstanceResult:
    instance_id, number = slots.split_id(task_id, "task")

    def make() -> Change:
        change = changes.begin(call.session, instance_id)
        if change is None:
            raise slots.missing("task", task_id)
        row = tasks.row_of(call, change.state, change.run.process, number)
        actor = call.caller.person().id
        if row.assignee != actor:
            raise PermissionDenied(msg("task.not_yours", user=row.assignee))
        if action != "recall":
            _require_unfinished(row)
        if action == "resubmit" and row.kind == "resubmit" and body.data:
            starters.check_data(call, change.run, change.run.request.data, data.patched(change.run, body.data))
        attaching.attach_patch(call, change.run, body.data)
        actions.act(change.run, _command(action, number, actor, body))
        return change

    return commands.commit(call, f"task.{action}", task_id, make)


def reassign(call: Call, task_id: str, body: Reassignment) -> InstanceResult:
    instance_id, number = slots.split_id(task_id, "task")
    state = storage.load_state(call.session, instance_id)
    sight.require(call, state, "task", task_id)
    if state:
        sight.require_manager(call, state)
        impartiality.require(call, state)
    override = impartiality.override(call.caller, body.reason)

    def command(run: Run) -> None:
        _require_unfinished(tasks.row_of(call, run.state, run.process, number))
        passing.reassign(
            run, run.state.tasks[number], body.user, call.caller.user_id, body.comment or body.reason, override
        )

    return commands.apply(call, "task.reassign", task_id, command)


def batch(call: Call, body: BatchRequest) -> BatchResult:
    """Each item is a command with a receipt of its own, so a batch that was cut short can be sent again."""
    call.caller.person()
    if found := earlier(call, "task.batch", "", list[BatchOutcome]):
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
    return BatchResult(*once(call, "task.batch", "", list[BatchOutcome], lambda: results))


def _command(action: Action, number: int, actor: str, body: ActionRequest) -> Act:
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
    )


def _require_unfinished(row: TaskRow) -> None:
    if row.outcome:
        if row.reason:
            message = msg("task.closed_because", outcome=row.outcome, reason=_WHY_CANCELLED[row.reason])
        else:
            message = msg(
                "task.closed_by" if row.closed_by else "task.closed_by_manager", outcome=row.outcome, user=row.closed_by
            )
        raise StateConflict(message, outcome=row.outcome, closed_by=row.closed_by, reason=row.reason)
