"""Instances as the API shows them."""

from datetime import datetime

from signoff_core import conditions
from signoff_core.engine.state import Instance
from signoff_core.model.errors import NotFound
from signoff_core.model.exact import Json
from signoff_core.model.messages import msg
from signoff_core.model.times import to_datetime
from signoff_core.services.common.call import Call
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances import visibility
from signoff_core.services.instances.ids import ID_LENGTH, missing, part_id
from signoff_core.services.instances.projections.incidents import incident_rows
from signoff_core.services.instances.repository import STUBS, IncidentRow, Stub
from signoff_core.services.instances.visibility import Visibility
from signoff_core.store.session import Session
from signoff_core.wire import instances as wire
from signoff_core.wire.instances import Incident, UnfinishedTask


def find(call: Call, instance_id: str) -> tuple[Instance, Visibility]:
    instance = instances.load(call.session, instance_id)
    if instance is None:
        raise not_found(call, instance_id)
    return instance, visibility.require(call, instance.state, "request", instance_id)


def not_found(call: Call, instance_id: str) -> NotFound:
    stub = STUBS.get(call.session, instance_id)
    if stub and knows_of(call, stub):
        return NotFound(msg("request.archived", id=instance_id), archived=True)
    return missing("request", instance_id)


def knows_of(call: Call, stub: Stub) -> bool:
    is_starter = visibility.is_starter(call, stub.starter)
    return is_starter or visibility.reads_everything(call) or visibility.manages(call, stub.definition_id)


def shown(session: Session, instance: Instance, seen: Visibility) -> wire.Instance:
    state, header = instance.state, instance.state.header
    return wire.Instance(
        id=header.id,
        definition_id=header.definition_id,
        definition=header.definition,
        version=header.version,
        status=state.status,
        title=header.title,
        starter=header.starter,
        business_key=header.business_key,
        data=seen.filtered(instance.data),
        output=_output(session, instance, seen),
        parent_id=header.lineage.parent_id if header.lineage else None,
        children=state.children,
        tasks=[
            UnfinishedTask(
                id=part_id(header.id, task.number),
                node_id=task.node,
                assignee=task.assignee,
                state="open" if task.open else "waiting",
                kind=task.kind,
            )
            for task in state.tasks.values()
        ],
        incidents=[incident(row) for row in incident_rows(state, seen.process)],
        record_id=header.record.id if header.record else None,
        reason=state.reason,
        started_at=to_datetime(state.started_at),
        ended_at=time_or_none(state.ended_at),
    )


def incident(row: IncidentRow) -> Incident:
    return Incident(
        id=row.id,
        instance_id=row.id[:ID_LENGTH],
        definition_id=row.definition_id,
        title=row.title,
        node_id=row.node_id,
        node_title=row.node_title,
        code=row.code,
        **row.cause.record(),
        opened_at=to_datetime(row.at),
    )


def time_or_none(ms: int | None) -> datetime | None:
    return None if ms is None else to_datetime(ms)


def _output(session: Session, instance: Instance, seen: Visibility) -> Json:
    output, state = seen.process.specification.body.output, instance.state
    if not output or state.status != "approved":
        return None
    from_input = output.reference.source == "input" and state.data_seq
    source = instances.load_input(session, state.header.id) if from_input else instance.data
    return conditions.lookup(seen.filtered(source), output.reference.path)
