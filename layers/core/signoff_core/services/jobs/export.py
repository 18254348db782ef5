"""Exporting what a search finds. Each batch writes one part, and the last joins the parts into the file."""

from collections import Counter

from msgspec.structs import replace

from signoff_core.model.errors import InvalidArgument, PermissionDenied
from signoff_core.model.messages import msg
from signoff_core.services.auth import bearer
from signoff_core.services.common.call import Call, Caller
from signoff_core.services.common.pagination import ENOUGH
from signoff_core.services.exports import evidence, files, tables
from signoff_core.services.instances.search import matching, planning
from signoff_core.services.instances.search.criteria import Criteria
from signoff_core.services.instances.views import Opened
from signoff_core.services.jobs.kind import BatchResult, Kind, damaged_finding, finding
from signoff_core.services.jobs.repository import StoredJob
from signoff_core.store.codec import Damaged
from signoff_core.store.session import Session
from signoff_core.wire.jobs import ExportJob, Finding, Remark

_REQUESTS_PER_PART = 200
_PART_BYTES = 8 * 1024 * 1024
_FINDINGS_PER_BATCH = 50
_JOINING = "joining"


def _prepare(call: Call, request: ExportJob, job_id: str) -> ExportJob:
    if request.format == "zip" and request.of != "evidence":
        raise InvalidArgument(msg("export.zip_is_for_evidence"), field="format")
    stated = replace(request.filter, archived=request.filter.archived is not False, view=request.filter.view or "all")
    criteria = Criteria.of(call, stated)
    planning.plan(call, criteria, None)
    if criteria.definition:
        stated = replace(stated, definition=criteria.definition.id)
    files.begin(call.session, job_id)
    return replace(request, format="zip" if request.of == "evidence" else request.format or "csv", filter=stated)


def _run_batch(session: Session, job: StoredJob, request: ExportJob) -> BatchResult:
    export = files.require(session, job.id)
    if job.cursor == _JOINING:
        files.join(session, job.id, request, export)
        return BatchResult(None)
    # Searching resets its session, which must not lose what the job's own transaction has read.
    call = _as_its_maker(Session(session.runtime, session.namespace), job)
    part = evidence.Part(call) if request.of == "evidence" else tables.Part(call, request.of, export)
    cursor, exported, findings = _JOINING, 0, list[Finding]()
    criteria = Criteria.of(call, request.filter)
    for position, opened in matching.matches(call, criteria, job.cursor, _REQUESTS_PER_PART, exhaustive=True):
        if opened is not ENOUGH:
            refused = _add(part, opened)
            findings += [refused] if refused else []
            exported += not refused
        is_full = exported == _REQUESTS_PER_PART or part.size > _PART_BYTES or len(findings) == _FINDINGS_PER_BATCH
        if opened is ENOUGH or is_full:
            cursor = position
            break
    if exported:
        files.add_part(session, job.id, export, part.content())
    counts = Counter(each.outcome for each in findings) + Counter(exported=exported)
    return BatchResult(cursor, exported + len(findings), counts, findings)


def _add(part: evidence.Part | tables.Part, opened: Opened) -> Finding | None:
    """Return a line for the job's report if the instance has to be left out."""
    header = opened.instance.state.header
    try:
        part.add(opened)
    except Damaged as damaged:
        return damaged_finding(header.id, damaged)
    except PermissionDenied as refusal:
        return finding(header, "left-out", [Remark("HIDDEN_FIELD").saying(refusal.msg)])
    return None


def _as_its_maker(session: Session, job: StoredJob) -> Call:
    """An export stops, or shows less, once the person or the credential that started it has lost access."""
    permissions = frozenset(job.permissions)
    if job.credential_id:
        permissions &= bearer.current_caller(session, job.credential_id).permissions
    user = bearer.active_user(session, job.user_id) if job.user_id else None
    permissions = permissions.intersection(user.permissions) if user else permissions
    return Call(session, Caller(job.credential_id, user, permissions, token_owner=job.token_owner), job.id)


KIND: Kind[ExportJob] = Kind(lambda call, request: None, _prepare, _run_batch)
