"""Moving finished requests to the archive. It is safe to run twice, or twice at once."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product
from typing import Any

from msgspec import UNSET

from signoff_core.engine.state import State
from signoff_core.model.times import DAY, sortable
from signoff_core.services.archive import archiving
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import lookup
from signoff_core.services.instances.repository import BY_DEFINITION, ENDED, RESTORED_UNTIL, RETAINED, STATES
from signoff_core.services.jobs.kind import BatchResult, Kind, finding, passing_over, require_administrator
from signoff_core.services.jobs.repository import StoredJob
from signoff_core.store.codec import Damaged
from signoff_core.store.ids import ID_LENGTH
from signoff_core.store.session import Session
from signoff_core.store.spans import Span
from signoff_core.wire.jobs import ArchiveJob

_MOVING = "moving:"
_COUNTED_PER_BATCH = 50


def _prepare(call: Call, request: ArchiveJob, job_id: str) -> ArchiveJob:
    days = call.session.runtime.config.retention_days if request.retention_days is UNSET else request.retention_days
    return ArchiveJob(retention_days=days, dry_run=request.dry_run)


def _run_batch(session: Session, job: StoredJob, request: ArchiveJob) -> BatchResult:
    cutoff = job.created_at - (request.retention_days or 0) * DAY
    if job.cursor.startswith(_MOVING):
        return _move(session, cutoff, job.cursor.removeprefix(_MOVING))
    return _count(session, cutoff, job.cursor, dry_run=request.dry_run)


def _count(session: Session, cutoff: int, cursor: str, *, dry_run: bool) -> BatchResult:
    found = list(islice(candidates(session, cutoff, cursor, _COUNTED_PER_BATCH), _COUNTED_PER_BATCH))
    for each in found:
        STATES.prefetch(session, each[-ID_LENGTH:])
        RESTORED_UNTIL.prefetch(session, each[-ID_LENGTH:])
    due = []
    for each in found:
        with suppress(Damaged):
            state = _due(session, each[-ID_LENGTH:], cutoff)
            # One that has its own date is in two lists.
            if state and each.startswith("retained ") == (archiving.retained_until(session, state) is not None):
                due.append(finding(state.header, "due"))
    if dry_run:
        return BatchResult(found[-1] if found else None, len(due), {"due": len(due)}, due, len(due))
    return BatchResult(found[-1] if found else _MOVING, found=len(due))


def _move(session: Session, cutoff: int, cursor: str) -> BatchResult:
    found = next(candidates(session, cutoff, cursor), None)
    if found is None:
        return BatchResult(None)
    cursor, instance_id = _MOVING + found, found[-ID_LENGTH:]
    try:
        if (state := _due(session, instance_id, cutoff)) is None:
            return BatchResult(cursor)
        archiving.archive(session, instance_id)
    except Damaged as damaged:
        return passing_over(instance_id, cursor, damaged)
    return BatchResult(cursor, 1, {"archived": 1}, [finding(state.header, "archived")])


def candidates(session: Session, cutoff: int, cursor: str = "", page: int = 1) -> Iterator[str]:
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
        for found in spans[name].after(position if name == first else "").all_positions(session, page):
            yield f"{name} {found}"


def _due(session: Session, instance_id: str, cutoff: int) -> State | None:
    state = STATES.get(session, instance_id)
    if state is None or state.ended_at is None:
        return None
    # A parent that is still running may yet need its child's outcome.
    parent = state.header.lineage and STATES.get(session, state.header.lineage.parent_id)
    if parent and parent.running:
        return None
    until = archiving.retained_until(session, state)
    return state if (state.ended_at <= cutoff if until is None else until <= session.now) else None


KIND = Kind(require_administrator, _prepare, _run_batch)
