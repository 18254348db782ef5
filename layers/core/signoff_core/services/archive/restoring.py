"""Bringing one instance back from the archive. Its state is written last, so it appears only when it is whole."""

from collections.abc import Iterator
from itertools import islice

from msgspec import UNSET
from msgspec.structs import replace

from signoff_core.model.errors import PermissionDenied, StateConflict
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.model.times import DAY, sortable, to_ms
from signoff_core.services.common import audit
from signoff_core.services.common.call import Call
from signoff_core.services.common.runner import command
from signoff_core.services.definitions import counting, lookup
from signoff_core.services.instances import bundles, views, visibility
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances.bundles import Bundle
from signoff_core.services.instances.ids import missing
from signoff_core.services.instances.projections.base import ProjectedRow
from signoff_core.services.instances.repository import (
    ATTACHMENTS,
    DATA,
    HISTORY,
    INPUTS,
    RESTORED_UNTIL,
    RETAINED,
    STATES,
    STUBS,
    Data,
)
from signoff_core.services.instances.visibility import Visibility
from signoff_core.wire.instances import InstanceResult
from signoff_core.wire.jobs import Restoration

# Nine items of the largest size fit in a transaction.
_ITEMS_PER_TRANSACTION = 9


def restore(call: Call, instance_id: str, body: Restoration) -> InstanceResult:
    session = call.session
    _authorise(call, instance_id)
    period = session.runtime.config.retention_days * DAY
    until = session.now + period if body.retain_until is UNSET else to_ms(body.retain_until)
    _, replayed = _restore(call, instance_id, until)
    instance = instances.load(session, instance_id)
    if instance is None:
        raise views.not_found(call, instance_id)
    return InstanceResult(
        views.shown(session, instance, Visibility(instances.process_of(session, instance.state))), replayed
    )


@command("instance.restore", "{instance_id}")
def _restore(call: Call, instance_id: str, until: int) -> None:
    session, stub = call.session, STUBS.get(call.session, instance_id)
    if stub is None:
        raise StateConflict(msg("archive.not_archived"))
    # The counting reads the table and then the archive, so it could miss an instance that comes back in between.
    if definition := lookup.by_id(session, stub.definition_id):
        counting.require_ended(definition)
    bundle = bundles.fetch(session, instance_id)
    # All but the state is written first, in transactions of its own. The flag stops the effect that clears the table.
    if not stub.restoring:
        STUBS.save(session, replace(stub, restoring=True), instance_id)
        session.commit()
    rows = _rows(bundle)
    while page := list(islice(rows, _ITEMS_PER_TRANSACTION)):
        for row in page:
            row.put(session)
        STUBS.guard(session, instance_id)
        session.commit()
    STATES.create(session, bundle.state, instance_id)
    DATA.put(session, Data(bundle.state.data_seq, bundle.data), instance_id)
    RESTORED_UNTIL.put(session, until, instance_id)
    RETAINED.put(session, True, sortable(until), instance_id)
    STUBS.delete(session, instance_id, guarded=True)
    audit.record(call, "instance", "restore", f"instance/{instance_id}")


def _authorise(call: Call, instance_id: str) -> None:
    stub, state = STUBS.get(call.session, instance_id), STATES.get(call.session, instance_id)
    definition_id = state.header.definition_id if state else stub and stub.definition_id
    if definition_id and visibility.manages(call, definition_id):
        return
    if (state and visibility.of(call, state)) or (stub and views.knows_of(call, stub)):
        raise PermissionDenied(msg("auth.needs_manager", permission=Permission.INSTANCES_MANAGE))
    raise missing("request", instance_id)


def _rows(bundle: Bundle) -> Iterator[ProjectedRow]:
    instance_id = bundle.state.header.id
    yield from (ProjectedRow.of(HISTORY, entry, instance_id, entry.seq) for entry in bundle.stored_entries())
    if bundle.state.data_seq:
        yield ProjectedRow.of(INPUTS, Data(0, bundle.input), instance_id)
    yield from (ProjectedRow.of(ATTACHMENTS, each, instance_id, each.id) for each in bundle.attachments)
    yield from bundle.rows
