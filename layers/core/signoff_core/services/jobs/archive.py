"""Moving finished requests to the archive. It is safe to run twice, or twice at once."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from msgspec import UNSET

from signoff_core.model.people import Permission
from signoff_core.model.times import DAY, sortable
from signoff_core.services.archive import archiving
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import lookup
from signoff_core.services.instances.ids import ID_LENGTH
from signoff_core.services.instances.repository import BY_DEFINITION, ENDED, RETAINED, STATES
from signoff_core.services.jobs.kind import BatchResult, Kind, passing_over
from signoff_core.services.jobs.repository import StoredJob
from signoff_core.store.codec import Damaged
from signoff_core.store.session import Session
from signoff_core.store.spans import Span
from signoff_core.wire.jobs import ArchiveJob


def _prepare(call: Call, request: ArchiveJob, job_id: str) -> ArchiveJob:
    days = call.session.runtime.config.retention_days if request.retention_days is UNSET else request.retention_days
    return ArchiveJob(retention_days=days)


def _run_batch(session: Session, job: StoredJob, request: ArchiveJob) -> BatchResult:
    cutoff = job.created_at - (request.retention_days or 0) * DAY
    found = next(candidates(session, cutoff, job.cursor), None)
    if found is None:
        return BatchResult(None)
    cursor, instance_id = found, found[-ID_LENGTH:]
    try:
        if not is_due(session, instance_id, cutoff):
            return BatchResult(cursor)
        archiving.archive(session, instance_id)
    except Damaged as damaged:
        return passing_over(instance_id, cursor, damaged)
    return BatchResult(cursor, 1, {"archived": 1})


def candidates(session: Session, cutoff: int, cursor: str = "") -> Iterator[str]:
    """Yield a cursor for each instance that ended by the cutoff or whose `retain_until` has passed.

    A cursor ends with the instance's id.
    """
    spans: dict[str, Span[Any]] = {"retained": RETAINED.span().below(sortable(session.now + 1))}
    for definition, status in product(lookup.every(session), ENDED):
        spans[f"{status}|{definition.id}"] = (
            BY_DEFINITION.span(definition.id, status).ascending().below(sortable(cutoff + 1))
        )
    first, _, position = cursor.partition(" ")
    for name in sorted(name for name in spans if name >= first):
        for found in spans[name].after(position if name == first else "").all_positions(session, page=1):
            yield f"{name} {found}"


def is_due(session: Session, instance_id: str, cutoff: int) -> bool:
    state = STATES.get(session, instance_id)
    if state is None or state.ended_at is None:
        return False
    # A parent that is still running may yet need its child's outcome.
    parent = state.header.lineage and STATES.get(session, state.header.lineage.parent_id)
    if parent and parent.running:
        return False
    until = archiving.retained_until(session, state)
    return state.ended_at <= cutoff if until is None else until <= session.now


KIND = Kind(lambda call, _: call.caller.require(Permission.ADMIN), _prepare, _run_batch)
