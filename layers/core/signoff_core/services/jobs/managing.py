"""Starting, watching, resuming and cancelling jobs."""

from typing import Literal, cast

from signoff_core.model import exact
from signoff_core.model.errors import NotFound, PermissionDenied, StateConflict
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.model.times import to_datetime
from signoff_core.services.common import audit
from signoff_core.services.common.call import Call
from signoff_core.services.common.pagination import as_stored, page_of_span
from signoff_core.services.common.runner import command
from signoff_core.services.exports import files
from signoff_core.services.jobs.kinds import KINDS
from signoff_core.services.jobs.launching import launch
from signoff_core.services.jobs.repository import FINDINGS, JOBS, StoredJob, keep
from signoff_core.store.ids import ordered_id
from signoff_core.wire.common import Page, PageQuery
from signoff_core.wire.jobs import ExportDownload, ExportJob, Finding, Job, JobKind, JobRequest, JobResult, ReportQuery

_READING = frozenset((Permission.INSTANCES_READ, Permission.INSTANCES_MANAGE))


def start(call: Call, request: JobRequest) -> JobResult:
    name = cast(JobKind, request.__struct_config__.tag)
    KINDS[name].authorise(call, request)
    return JobResult(*_start(call, name, request))


@command("job.start")
def _start(call: Call, name: JobKind, request: JobRequest) -> Job:
    session, caller, job_id = call.session, call.caller, ordered_id(call.session.now)
    kept = KINDS[name].prepare(call, request, job_id)
    job = StoredJob(job_id, name, kept, session.now, session.now, caller.user_id, caller.credential_id)
    job.token_owner, job.permissions = caller.token_owner, tuple(sorted(caller.permissions))
    launch(session, job)
    detail = {name: value for name, value in exact.to_json(kept).items() if value != {}}
    if stated := detail.get("filter"):
        # What someone searched for can tell what their requests hold, which a reader of the log may not see.
        stated |= {name: "…" for name in ("q", "where", "business_key") if stated.get(name)}
    audit.record(call, "job", "start", f"job/{job_id}", **detail)
    return _view(job)


def change(call: Call, job_id: str, action: Literal["resume", "cancel"]) -> JobResult:
    """A job resumes from where it stopped. A runner that is still at work gives way to the new one."""
    job = _find(call, job_id)
    KINDS[job.kind].authorise(call, job.request)
    return JobResult(*_change(call, job_id, action))


@command("job.{action}", "{job_id}")
def _change(call: Call, job_id: str, action: Literal["resume", "cancel"]) -> Job:
    job = _find(call, job_id)
    if job.state == "done":
        raise StateConflict(msg("job.done"))
    if action == "resume":
        job.state, job.error, job.failure, job.run = "running", None, None, job.run + 1
        launch(call.session, job)
    else:
        job.state = "cancelled"
        keep(call.session, job)
    audit.record(call, "job", action, f"job/{job_id}")
    return _view(job)


def get(call: Call, job_id: str) -> Job:
    return _view(_find(call, job_id))


def page(call: Call, query: PageQuery) -> Page[Job]:
    return page_of_span(call.session, JOBS.span(), query, _view, lambda job: _may_see(call, job))


def report(call: Call, job_id: str, query: ReportQuery) -> Page[Finding]:
    job = _find(call, job_id)
    KINDS[job.kind].authorise(call, job.request)
    if job.kind == "export" and not _is_own(call, job):
        raise PermissionDenied(msg("export.not_yours"))
    span = FINDINGS.span(job_id)
    return page_of_span(
        call.session, span, query, as_stored, lambda each: not query.outcome or each.outcome == query.outcome
    )


def download(call: Call, job_id: str) -> ExportDownload:
    """The file holds what its maker may see, so not even an administrator gets another's."""
    job = _find(call, job_id)
    if not isinstance(job.request, ExportJob):
        raise StateConflict(msg("export.not_an_export"))
    if not _is_own(call, job) or not call.caller.permissions.issuperset(_READING.intersection(job.permissions)):
        raise PermissionDenied(msg("export.not_yours"))
    if job.state != "done":
        raise StateConflict(msg("export.not_finished"), state=job.state)
    return files.link(call.session, job.id, job.request, job.created_at)


def _find(call: Call, job_id: str) -> StoredJob:
    job = JOBS.get(call.session, job_id)
    if job is None or not _may_see(call, job):
        raise NotFound(msg("common.gone", kind="job", id=job_id))
    return job


def _may_see(call: Call, job: StoredJob) -> bool:
    return _is_own(call, job) or (call.caller.holds(Permission.ADMIN) and call.session.definitions is None)


def _is_own(call: Call, job: StoredJob) -> bool:
    caller = call.caller
    is_any_token = caller.user is not None and call.session.definitions is None
    return job.user_id == caller.user_id and (is_any_token or job.credential_id == caller.credential_id)


def _view(job: StoredJob) -> Job:
    parameters = exact.to_json(job.request)
    del parameters["kind"]
    return Job(
        id=job.id,
        kind=job.kind,
        state=job.state,
        parameters=parameters,
        processed=job.processed,
        counts=job.counts,
        error=job.error,
        message_id=job.failure.id if job.failure else None,
        message_params=job.failure.params if job.failure else None,
        total=job.total,
        created_by=job.user_id,
        created_at=to_datetime(job.created_at),
        updated_at=to_datetime(job.updated_at),
    )
