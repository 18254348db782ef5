"""Bringing one request back from the archive. Its state is written last, so it appears only when it is whole."""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec import UNSET
from msgspec.structs import replace

from signoff_core.model.errors import PermissionDenied, StateConflict
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.model.times import DAY, to_ms
from signoff_core.services import audit
from signoff_core.services.archive import records
from signoff_core.services.archive.records import Dossier
from signoff_core.services.call import Call
from signoff_core.services.receipts import once
from signoff_core.services.requests import attaching, sight, slots, storage, views
from signoff_core.services.requests.sight import Sight
from signoff_core.services.requests.slots import Data
from signoff_core.store.session import Session
from signoff_core.store.slots import Slot
from signoff_core.wire.jobs import Restoration
from signoff_core.wire.requests import InstanceResult

# Nine items of the largest size fit in a transaction.
_ITEMS_PER_TRANSACTION = 9


def restore(call: Call, instance_id: str, body: Restoration) -> InstanceResult:
    session, stub_slot = call.session, slots.stub_slot(instance_id)
    _authorise(call, instance_id)
    period = session.runtime.config.retention_days * DAY
    until = session.now + period if body.retain_until is UNSET else to_ms(body.retain_until)

    def work() -> None:
        stub = session.get(stub_slot)
        if stub is None:
            raise StateConflict(msg("archive.not_archived"))
        dossier = records.fetch(session, instance_id)
        if not stub.restoring:
            # It stops the errand that clears the table.
            session.save(stub_slot, replace(stub, restoring=True))
            session.commit()
        for put in _items(session, dossier):
            put()
            if session.queued == _ITEMS_PER_TRANSACTION:
                session.guard(stub_slot)
                session.commit()
        session.guard(stub_slot)
        session.commit()
        session.create(slots.state_slot(instance_id), dossier.state, indexes=slots.state_indexes(dossier.state))
        session.put(slots.data_slot(instance_id), Data(dossier.state.data_seq, dossier.data))
        session.put(slots.restored_slot(instance_id), until)
        session.put(slots.retained_slot(instance_id, until), True)
        session.delete(stub_slot, guarded=True)
        audit.record(call, "instance", "restore", f"instance/{instance_id}")

    _, replayed = once(call, "instance.restore", instance_id, type(None), work)
    request = storage.load(session, instance_id)
    if request is None:
        raise views.not_found(call, instance_id)
    return InstanceResult(views.instance(session, request, Sight(storage.process_of(session, request.state))), replayed)


def _authorise(call: Call, instance_id: str) -> None:
    stub, state = call.session.get(slots.stub_slot(instance_id)), storage.load_state(call.session, instance_id)
    definition_id = state.header.definition_id if state else stub and stub.definition_id
    if definition_id and sight.manages(call, definition_id):
        return
    if (state and sight.of(call, state)) or (stub and views.knows_of(call, stub)):
        raise PermissionDenied(msg("auth.needs_manager", permission=Permission.INSTANCES_MANAGE))
    raise slots.missing("request", instance_id)


def _items(session: Session, dossier: Dossier) -> Iterator[Callable[[], None]]:
    instance_id = dossier.state.header.id
    for entry in dossier.entries:
        yield partial(session.put, slots.entry_slot(instance_id, entry.seq), entry)
    if dossier.state.data_seq:
        yield partial(session.put, slots.input_slot(instance_id), Data(0, dossier.input))
    for attachment in dossier.attachments:
        yield partial(session.put, attaching.attachment_slot(instance_id, attachment.id), attachment)
    for row in dossier.rows:
        yield partial(session.put, Slot(*row.key, object), row.record, indexes=row.indexes)
