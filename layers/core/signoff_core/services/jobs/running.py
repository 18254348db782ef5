"""One page of a job."""

from collections import Counter
from functools import partial

from signoff_core import telemetry
from signoff_core.model.errors import SignoffError
from signoff_core.model.messages import Message
from signoff_core.ports.messaging import JobRef
from signoff_core.ports.runtime import Runtime
from signoff_core.services.common import waiting
from signoff_core.services.common.runner import repeatable
from signoff_core.services.jobs.kinds import KINDS
from signoff_core.services.jobs.launching import launch
from signoff_core.services.jobs.repository import FINDINGS, JOBS, KEPT_MS, StoredJob, keep
from signoff_core.store.session import Session

BATCHES_PER_PAGE = 100
_PAGE_MS = 20_000


def run_page(runtime: Runtime, ref: JobRef) -> bool:
    """Run batches for a while, and return whether this run has nothing more to do."""
    session = Session(runtime, ref.namespace)
    stop_at = session.now + _PAGE_MS
    for _ in range(BATCHES_PER_PAGE):
        try:
            if waiting.briefly(session, partial(_run_batch, session, ref)):
                return True
        except waiting.NotYet:
            continue_in_new_run(Session(runtime, ref.namespace), ref, session.now + waiting.COMES_BACK_MS)
            return True
        except SignoffError as error:
            if error.status >= 500:
                raise
            give_up(Session(runtime, ref.namespace), ref, error.msg)
            return True
        session.reset()
        if session.now > stop_at:
            break
    return False


@repeatable
def give_up(session: Session, ref: JobRef, reason: Message) -> None:
    """Mark the job as failed. Its cursor stays, so it can be resumed."""
    telemetry.log().error("job failed", namespace=ref.namespace, job_id=ref.id, reason=str(reason))
    if job := _current(session, ref):
        job.state, job.error, job.failure = "failed", reason.sentence(), reason
        keep(session, job)


@repeatable
def continue_in_new_run(session: Session, ref: JobRef, due: int | None = None) -> None:
    """End this run, and launch another that goes on from the job's cursor."""
    if job := _current(session, ref):
        job.run += 1
        launch(session, job, due)


def is_current(runtime: Runtime, ref: JobRef) -> bool:
    return _current(Session(runtime, ref.namespace), ref) is not None


def _current(session: Session, ref: JobRef) -> StoredJob | None:
    job = JOBS.get(session, ref.id)
    return job if job and job.state == "running" and job.run == ref.run else None


@repeatable
def _run_batch(session: Session, ref: JobRef) -> bool:
    job = _current(session, ref)
    if job is None:
        return True
    batch = KINDS[job.kind].run_batch(session, job, job.request)
    for finding in batch.findings:
        FINDINGS.put(session, finding, job.id, finding.instance_id, expires=session.now + KEPT_MS)
    job.processed += batch.processed
    job.total = job.total if batch.found is None else (job.total or 0) + batch.found
    job.counts = dict(Counter(job.counts) + Counter(batch.counts))
    job.cursor, job.state = batch.cursor or "", "done" if batch.cursor is None else "running"
    keep(session, job)
    return batch.cursor is None
