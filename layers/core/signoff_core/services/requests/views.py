"""Requests as the API shows them."""

from datetime import datetime

from signoff_core import conditions
from signoff_core.engine.state import Request
from signoff_core.model.errors import NotFound
from signoff_core.model.exact import Json
from signoff_core.model.messages import msg
from signoff_core.model.times import to_datetime
from signoff_core.services.call import Call
from signoff_core.services.requests import rows, sight, slots, storage
from signoff_core.services.requests.sight import Sight
from signoff_core.store.session import Session
from signoff_core.wire.requests import Incident, Instance, UnfinishedTask


def find(call: Call, instance_id: str) -> tuple[Request, Sight]:
    request = storage.load(call.session, instance_id)
    if request is None:
        raise not_found(call, instance_id)
    return request, sight.require(call, request.state, "request", instance_id)


def not_found(call: Call, instance_id: str) -> NotFound:
    stub = call.session.get(slots.stub_slot(instance_id))
    if stub and knows_of(call, stub):
        return NotFound(msg("request.archived", id=instance_id), archived=True)
    return slots.missing("request", instance_id)


def knows_of(call: Call, stub: slots.Stub) -> bool:
    is_starter = call.caller.user is not None and call.caller.user_id == stub.starter
    return is_starter or sight.reads_everything(call) or sight.manages(call, stub.definition_id)


def instance(session: Session, request: Request, seen: Sight) -> Instance:
    state, header = request.state, request.state.header
    return Instance(
        id=header.id,
        definition_id=header.definition_id,
        definition=header.definition,
        version=header.version,
        status=state.status,
        title=header.title,
        starter=header.starter,
        business_key=header.business_key,
        data=seen.filtered(request.data),
        output=_output(session, request, seen),
        parent_id=header.lineage.parent_id if header.lineage else None,
        children=state.children,
        tasks=[
            UnfinishedTask(
                id=slots.part_id(header.id, task.number),
                node_id=task.node,
                assignee=task.assignee,
                state="open" if task.open else "waiting",
                kind=task.kind,
            )
            for task in state.tasks.values()
        ],
        incidents=[incident(row) for row in rows.incident_rows(state, seen.process)],
        record_id=header.record.id if header.record else None,
        reason=state.reason,
        started_at=to_datetime(state.started_at),
        ended_at=time_or_none(state.ended_at),
    )


def incident(row: slots.IncidentRow) -> Incident:
    return Incident(
        id=row.id,
        instance_id=row.id[: slots.ID_LENGTH],
        definition_id=row.definition_id,
        title=row.title,
        node_id=row.node_id,
        node_title=row.node_title or row.node_id,
        code=row.code,
        **row.msg.record(),
        opened_at=to_datetime(row.at),
    )


def time_or_none(ms: int | None) -> datetime | None:
    return None if ms is None else to_datetime(ms)


def _output(session: Session, request: Request, seen: Sight) -> Json:
    output, state = seen.process.specification.body.output, request.state
    if not output or state.status != "approved":
        return None
    from_input = output.reference.source == "input" and state.data_seq
    source = storage.load_input(session, state.header.id) if from_input else request.data
    return conditions.lookup(seen.filtered(source), output.reference.path)
