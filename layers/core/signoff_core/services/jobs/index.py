"""Making earlier instances searchable: the first release's, or a definition's by a new summary field."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import Any, get_args

from msgspec.structs import replace

from signoff_core.engine.state import Header, Status
from signoff_core.model.words import folded
from signoff_core.services.archive import archiving
from signoff_core.services.common.runner import repeatable
from signoff_core.services.definitions import changes, lookup
from signoff_core.services.definitions.effects import IndexExisting
from signoff_core.services.insight import rollup
from signoff_core.services.instances import bundles
from signoff_core.services.instances.projections import search
from signoff_core.services.instances.repository import (
    ARCHIVED_BY_AGE,
    ARCHIVED_BY_DEFINITION,
    BY_AGE,
    BY_DEFINITION,
    NUMBERS,
    STUBS,
)
from signoff_core.services.jobs.kind import BatchResult, Kind, damaged_finding, require_administrator
from signoff_core.services.jobs.launching import launch
from signoff_core.services.jobs.repository import JOBS, UPGRADE_JOB, IndexJob, StoredJob
from signoff_core.store.codec import Damaged
from signoff_core.store.ids import ID_LENGTH, ordered_id
from signoff_core.store.session import Session
from signoff_core.store.spans import Span
from signoff_core.wire.jobs import Finding

_STUBS = "stubs:"
_PER_BATCH = 20
_POSITIONS_PER_BATCH = 1000


@repeatable
def start_upgrade(session: Session) -> None:
    if UPGRADE_JOB.get(session) is None:
        job = StoredJob(ordered_id(session.now), "index", IndexJob(), session.now, session.now, cursor=_STUBS)
        UPGRADE_JOB.save(session, job.id)
        launch(session, job)


@repeatable
def start_for_fields(session: Session, effect: IndexExisting) -> None:
    definition = lookup.by_id(session, effect.definition_id)
    if definition is None or JOBS.get(session, effect.job_id):
        return
    request = IndexJob(definition.id, effect.fields)
    spans: list[Span[Any]] = [BY_DEFINITION.span(definition.id, status) for status in get_args(Status)]
    if any(span.positions(session, 1) for span in (*spans, ARCHIVED_BY_DEFINITION.span(definition.id))):
        launch(session, StoredJob(effect.job_id, "index", request, session.now, session.now))
    else:
        _mark_indexed(session, request)


def _run_batch(session: Session, job: StoredJob, request: IndexJob) -> BatchResult:
    """Rows are committed as they are found, apart from the job's own transaction. Writing one twice does no harm."""
    own = Session(session.runtime, session.namespace)
    if job.cursor.startswith(_STUBS):
        instance_ids, cursor = STUBS.walk(own, job.cursor.removeprefix(_STUBS), _PER_BATCH)
        damaged = [found for each in instance_ids if (found := _attempt(each, partial(_outline, own, each)))]
        return BatchResult(
            "" if cursor is None else _STUBS + cursor, 0, Counter(each.outcome for each in damaged), damaged
        )
    positions, last = _next_positions(own, job.cursor, request)
    if not last:
        _mark_indexed(session, request)
        return BatchResult(None)
    spreads = rollup.EarlySpreads(session) if request.definition is None else None
    ids = [position[:ID_LENGTH] for position in positions]
    damaged = [found for each in ids if (found := _attempt(each, partial(_index, own, each, spreads)))]
    if spreads:
        spreads.write()
    return BatchResult(last, len(ids), {"indexed": len(ids) - len(damaged), "damaged": len(damaged)}, damaged)


def _next_positions(session: Session, after: str, request: IndexJob) -> tuple[list[str], str]:
    """Return the next instances, live or archived, and the id up to which they have been looked for."""
    size = _POSITIONS_PER_BATCH if request.definition else _PER_BATCH
    spans: tuple[Span[Any], ...] = (BY_AGE.span(), ARCHIVED_BY_AGE.span())
    found = (span.ascending().after(after and f"{after}~").positions(session, size) for span in spans)
    read = sorted(chain(*found))[:size]
    wanted = [each for each in read if request.definition is None or each[ID_LENGTH:] in ("", request.definition)]
    last = wanted[_PER_BATCH - 1] if len(wanted) > _PER_BATCH else read[-1] if read else ""
    return wanted[:_PER_BATCH], last[:ID_LENGTH]


def _attempt(instance_id: str, work: Callable[[], None]) -> Finding | None:
    try:
        work()
    except (Damaged, bundles.DamagedArchive) as damaged:
        return damaged_finding(instance_id, damaged)
    return None


@repeatable
def _outline(session: Session, instance_id: str) -> None:
    """Put an instance that the first release archived into the lists of archived ones."""
    stub = STUBS.get(session, instance_id)
    if stub and stub.outline is None:
        bundle = bundles.fetch(session, instance_id)
        archiving.index_participants(session, bundle.state.header, bundle.stored_entries())
        STUBS.save(session, replace(archiving.stub_of(session, bundle), restoring=stub.restoring), instance_id)


def _index(session: Session, instance_id: str, spreads: rollup.EarlySpreads | None) -> None:
    session.reset()
    if bundle := bundles.anywhere(session, instance_id):
        search.index(session, bundle.state, bundle.data)
        _claim_number(session, bundle.state.header)
        if spreads:
            spreads.add(bundle.state, bundle.stored_entries())


@repeatable
def _claim_number(session: Session, header: Header) -> None:
    if NUMBERS.get(session, folded(header.number)) is None:
        NUMBERS.create(session, header.id, folded(header.number))


def _mark_indexed(session: Session, request: IndexJob) -> None:
    definition = lookup.by_id(session, request.definition) if request.definition else None
    if definition and not definition.deleted:
        indexed = tuple(dict.fromkeys((*definition.indexed_fields, *request.fields)))
        changes.write_quietly(session, replace(definition, indexed_fields=indexed))


KIND: Kind[IndexJob] = Kind(require_administrator, lambda call, request, job_id: request, _run_batch)
