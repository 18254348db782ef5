"""Starting, watching, resuming and cancelling jobs."""

from collections.abc import Callable
from typing import cast

from signoff_core.model import exact
from signoff_core.model.errors import NotFound, StateConflict
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.model.times import to_datetime
from signoff_core.services import audit, sifting
from signoff_core.services.call import Call
from signoff_core.services.jobs.kinds import KINDS
from signoff_core.services.jobs.launching import launch
from signoff_core.services.jobs.records import JOBS, StoredJob, job_slot, keep, report_of
from signoff_core.services.receipts import once
from signoff_core.store.slots import ordered_id
from signoff_core.wire.common import Page, PageQuery
from signoff_core.wire.jobs import Finding, Job, JobKind, JobRequest, JobResult, ReportQuery


def start(call: Call, request: JobRequest) -> JobResult:
    session, caller, name = call.session, call.caller, cast(JobKind, request.__struct_config__.tag)
    KINDS[name].authorise(call, request)
    job_id = ordered_id(session.now)

    def work() -> Job:
        kept = KINDS[name].prepare(call, request, job_id)
        job = StoredJob(job_id, name, kept, session.now, session.now, caller.user_id, caller.credential_id)
        job.token_owner = caller.token_owner
        launch(session, job)
        audit.record(call, "job", "start", f"job/{job_id}", kind=name)
        return _view(job)

    return JobResult(*once(call, "job.start", "", Job, work))


def resume(call: Call, job_id: str) -> JobResult:
    """From where it stopped. A runner that is still at work gives way to the new one."""

    def change(job: StoredJob) -> None:
        job.state, job.error, job.failure, job.run = "running", None, None, job.run + 1
        launch(call.session, job)

    return _change(call, "resume", job_id, change)


def cancel(call: Call, job_id: str) -> JobResult:
    def change(job: StoredJob) -> None:
        job.state = "cancelled"
        keep(call.session, job)

    return _change(call, "cancel", job_id, change)


def get(call: Call, job_id: str) -> Job:
    return _view(_find(call, job_id))


def page(call: Call, query: PageQuery) -> Page[Job]:
    found, cursor = sifting.sift(call.session, JOBS, StoredJob, query, lambda job: _may_see(call, job))
    return Page([_view(job) for job in found], cursor)


def report(call: Call, job_id: str, query: ReportQuery) -> Page[Finding]:
    job = _find(call, job_id)
    KINDS[job.kind].authorise(call, job.request)

    def wanted(finding: Finding) -> bool:
        return not query.outcome or finding.outcome == query.outcome

    return Page(*sifting.sift(call.session, report_of(job_id), Finding, query, wanted))


def _change(call: Call, action: str, job_id: str, change: Callable[[StoredJob], None]) -> JobResult:
    job = _find(call, job_id)
    KINDS[job.kind].authorise(call, job.request)

    def work() -> Job:
        job = _find(call, job_id)
        if job.state == "done":
            raise StateConflict(msg("job.done"))
        change(job)
        audit.record(call, "job", action, f"job/{job_id}")
        return _view(job)

    return JobResult(*once(call, f"job.{action}", job_id, Job, work))


def _find(call: Call, job_id: str) -> StoredJob:
    job = call.session.get(job_slot(job_id))
    if job is None or not _may_see(call, job):
        raise NotFound(msg("common.gone", kind="job", id=job_id))
    return job


def _may_see(call: Call, job: StoredJob) -> bool:
    caller = call.caller
    is_own = job.user_id == caller.user_id and (caller.user is not None or job.credential_id == caller.credential_id)
    return is_own or caller.holds(Permission.ADMIN)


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
        created_by=job.user_id,
        created_at=to_datetime(job.created_at),
        updated_at=to_datetime(job.updated_at),
    )
