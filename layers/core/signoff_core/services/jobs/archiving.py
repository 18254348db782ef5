"""Moving finished requests to the archive. It is safe to run twice, or twice at once."""

from collections.abc import Iterator

from msgspec import UNSET
from msgspec.structs import replace

from signoff_core.model.people import Permission
from signoff_core.model.times import DAY, sortable
from signoff_core.ports.table import Range
from signoff_core.services.archive import moving
from signoff_core.services.call import Call
from signoff_core.services.definitions import lookup
from signoff_core.services.jobs.records import Kind, StoredJob, Stride
from signoff_core.services.requests import slots, storage
from signoff_core.store.session import Session, after
from signoff_core.store.slots import Slot
from signoff_core.wire.jobs import ArchiveJob


def _prepare(call: Call, request: ArchiveJob, job_id: str) -> ArchiveJob:
    days = call.session.runtime.config.retention_days if request.retention_days is UNSET else request.retention_days
    return ArchiveJob(retention_days=days)


def _stride(session: Session, job: StoredJob, request: ArchiveJob) -> Stride:
    cutoff = job.created_at - (request.retention_days or 0) * DAY
    found = next(candidates(session, cutoff, job.cursor), None)
    if found is None:
        return Stride(None)
    cursor, instance_id = f"{found.pk} {found.sk}", found.sk[-slots.ID_LENGTH :]
    if not is_due(session, instance_id, cutoff):
        return Stride(cursor)
    moving.archive(session, instance_id)
    return Stride(cursor, 1, {"archived": 1})


def candidates(session: Session, cutoff: int, cursor: str = "") -> Iterator[Slot[object]]:
    """After the cursor: requests that ended by the cutoff, and those whose `retain_until` has passed."""
    pk, _, position = cursor.partition(" ")
    spans = [replace(slots.RETAINED, below=sortable(session.now + 1))]
    for definition in lookup.every(session):
        ended = (slots.of_definition(definition.id, status) for status in slots.ENDED)
        spans += [Range(span.pk, below=sortable(cutoff + 1)) for span in ended]
    for span in sorted((span for span in spans if span.pk >= pk), key=lambda span: span.pk):
        span = after(span, position) if span.pk == pk else span
        while keys := _first_keys(session, span):
            yield Slot(span.pk, keys[0], object)
            span = after(span, keys[0])


def is_due(session: Session, instance_id: str, cutoff: int) -> bool:
    state = storage.load_state(session, instance_id)
    if state is None or state.ended_at is None:
        return False
    # A parent that is still running may yet need its child's outcome.
    parent = state.header.lineage and storage.load_state(session, state.header.lineage.parent_id)
    if parent and parent.running:
        return False
    until = moving.retained_until(session, state)
    return state.ended_at <= cutoff if until is None else until <= session.now


def _first_keys(session: Session, span: Range) -> list[str]:
    if span.pk == slots.RETAINED.pk:
        return [row.sk for row in session.query(span, object, 1)]
    return [entry.sk for entry in session.query_index(slots.BY_DEFINITION, span, 1)]


KIND = Kind(lambda call, _: call.caller.require(Permission.ADMIN), _prepare, _stride)
