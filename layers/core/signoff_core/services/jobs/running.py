"""One page of a job."""

from collections import Counter

from signoff_core import telemetry
from signoff_core.model.errors import SignoffError
from signoff_core.model.messages import Message
from signoff_core.ports.messaging import JobRef
from signoff_core.ports.runtime import Runtime
from signoff_core.services.jobs.kinds import KINDS
from signoff_core.services.jobs.launching import launch
from signoff_core.services.jobs.records import KEPT_MS, StoredJob, finding_slot, job_slot, keep
from signoff_core.store.retry import transact
from signoff_core.store.session import Session

STRIDES_PER_PAGE = 100
_PAGE_MS = 20_000


def run_page(runtime: Runtime, ref: JobRef) -> bool:
    """Whether this run has nothing more to do."""
    session = Session(runtime, ref.namespace)
    stop_at = session.now + _PAGE_MS
    for _ in range(STRIDES_PER_PAGE):
        try:
            if transact(session, lambda: _stride(session, ref), repeatable=True):
                return True
        except SignoffError as error:
            if error.status >= 500:
                raise
            give_up(runtime, ref, error.msg)
            return True
        session.reset()
        if session.now > stop_at:
            break
    return False


def give_up(runtime: Runtime, ref: JobRef, reason: Message) -> None:
    """Mark the job as failed. Its cursor stays, so it can be resumed."""
    session = Session(runtime, ref.namespace)

    def work() -> None:
        if job := _current(session, ref):
            job.state, job.error, job.failure = "failed", reason.sentence(), reason
            keep(session, job)

    telemetry.log().error("job failed", namespace=ref.namespace, job_id=ref.id, reason=str(reason))
    transact(session, work, repeatable=True)


def continue_in_new_run(runtime: Runtime, ref: JobRef) -> None:
    """End this run, and launch another that goes on from the job's cursor."""
    session = Session(runtime, ref.namespace)

    def work() -> None:
        if job := _current(session, ref):
            job.run += 1
            launch(session, job)

    transact(session, work, repeatable=True)


def is_current(runtime: Runtime, ref: JobRef) -> bool:
    return _current(Session(runtime, ref.namespace), ref) is not None


def _current(session: Session, ref: JobRef) -> StoredJob | None:
    job = session.get(job_slot(ref.id))
    return job if job and job.state == "running" and job.run == ref.run else None


def _stride(session: Session, ref: JobRef) -> bool:
    job = _current(session, ref)
    if job is None:
        return True
    stride = KINDS[job.kind].stride(session, job, job.request)
    for finding in stride.findings:
        session.put(finding_slot(job.id, finding.instance_id), finding, expires=session.now + KEPT_MS)
    job.processed += stride.processed
    job.counts = dict(Counter(job.counts) + Counter(stride.counts))
    job.cursor, job.state = stride.cursor or "", "done" if stride.cursor is None else "running"
    keep(session, job)
    return stride.cursor is None
