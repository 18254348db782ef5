"""Getting a job to its runner. It goes through the outbox, so one that was acknowledged always starts."""

from msgspec import Struct

from signoff_core.ports.messaging import JobRef
from signoff_core.services.jobs.repository import JOBS, StoredJob, keep
from signoff_core.store.session import Session


class LaunchJob(Struct, frozen=True, tag="launch-job", tag_field="kind"):
    job_id: str


def launch(session: Session, job: StoredJob, due: int | None = None) -> None:
    keep(session, job)
    session.dispatch(f"job|{job.id}|{job.run}", LaunchJob(job.id), due)


def start_runner(session: Session, effect: LaunchJob) -> None:
    job = JOBS.get(session, effect.job_id)
    if job and job.state == "running":
        session.runtime.jobs.start(JobRef(session.namespace, job.id, job.kind, job.run))
