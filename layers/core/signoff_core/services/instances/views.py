"""Instances as the API shows them."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from signoff_core import conditions
from signoff_core.engine.history import Entry
from signoff_core.engine.state import Instance
from signoff_core.model.errors import NotFound
from signoff_core.model.exact import Json
from signoff_core.model.messages import msg
from signoff_core.model.times import to_datetime
from signoff_core.process import summaries
from signoff_core.process.numbering import short_code
from signoff_core.services.common.call import Call
from signoff_core.services.instances import bundles, visibility
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances.bundles import Bundle
from signoff_core.services.instances.ids import missing, part_id
from signoff_core.services.instances.projections.incidents import incident_rows
from signoff_core.services.instances.repository import STUBS, IncidentRow, Stub
from signoff_core.services.instances.visibility import Visibility
from signoff_core.store.ids import ID_LENGTH
from signoff_core.store.session import Session
from signoff_core.wire import instances as wire
from signoff_core.wire.instances import Incident, UnfinishedTask


class Opened(NamedTuple):
    """An instance that the caller may read. `bundle` is set if it is in the archive."""

    instance: Instance
    seen: Visibility
    bundle: Bundle | None = None

    def entries(self, session: Session, after_seq: int = 0) -> Iterator[Entry]:
        if self.bundle:
            return (entry for entry in self.bundle.entries if entry.seq > after_seq)
        return instances.entries(session, self.instance.state.header.id, after_seq)

    def input(self, session: Session) -> Json:
        return self.bundle.input if self.bundle else instances.load_input(session, self.instance.state.header.id)


def open_to_read(call: Call, instance_id: str, *, archived: bool) -> Opened:
    """With `archived`, an instance in the archive opens too, for those who may know of it."""
    if archived and instances.load(call.session, instance_id) is None:
        stub = STUBS.get(call.session, instance_id)
        if stub and knows_of(call, stub):
            return from_archive(call.session, instance_id)
    return Opened(*find(call, instance_id))


def from_archive(session: Session, instance_id: str) -> Opened:
    bundle = bundles.fetch(session, instance_id)
    return Opened(Instance(bundle.state, bundle.data), Visibility(instances.process_of(session, bundle.state)), bundle)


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
    if not call.session.reaches(stub.definition_id):
        return False
    is_starter = (
        visibility.has_started(call, stub.outline.header) if stub.outline else visibility.is_starter(call, stub.starter)
    )
    return is_starter or visibility.reads_everything(call) or visibility.manages(call, stub.definition_id)


def shown(session: Session, instance: Instance, seen: Visibility, bundle: Bundle | None = None) -> wire.Instance:
    state, header, summary = instance.state, instance.state.header, seen.summary(instance.data)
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
        output=_output(session, Opened(instance, seen, bundle)) if state.status == "approved" else None,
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
        number=header.number,
        summary=summary,
        summary_schemas=summaries.schemas_of(seen.process, summary),
        archived=bundle is not None,
        reviews_change=header.reviews_change,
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
        number=row.assigned_number or short_code(row.id[:ID_LENGTH]),
    )


def time_or_none(ms: int | None) -> datetime | None:
    return None if ms is None else to_datetime(ms)


def _output(session: Session, opened: Opened) -> Json:
    instance, seen, _ = opened
    output, state = seen.process.specification.body.output, instance.state
    if not output:
        return None
    from_input = output.reference.source == "input" and state.data_seq
    source = opened.input(session) if from_input else instance.data
    return conditions.lookup(seen.filtered(source), output.reference.path)
