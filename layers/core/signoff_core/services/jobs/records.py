"""A stored job, and what a kind of job provides."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from signoff_core.model.messages import Message
from signoff_core.model.times import DAY
from signoff_core.ports.table import Index, Key, Range
from signoff_core.process.graph import Process
from signoff_core.services.call import Call
from signoff_core.store.session import Session
from signoff_core.store.slots import Slot
from signoff_core.wire.jobs import Finding, JobKind, JobRequest, JobState, Remark

R = TypeVar("R")

KEPT_MS = 400 * DAY
JOBS = Range("jobs", descending=True)
UNFINISHED = Range("running-jobs")
UNFINISHED_INDEX: Index = "a"


class StoredJob(Struct, omit_defaults=True):
    id: str
    kind: JobKind
    request: JobRequest
    created_at: int
    updated_at: int
    user_id: str | None = None
    credential_id: str | None = None
    state: JobState = "running"
    run: int = 1
    cursor: str = ""
    processed: int = 0
    counts: dict[str, int] = {}
    error: str | None = None
    failure: Message | None = None
    token_owner: str | None = None


@dataclass(frozen=True)
class Stride:
    """What one transaction of a job did."""

    cursor: str | None
    """None when nothing is left."""
    processed: int = 0
    counts: Mapping[str, int] = field(default_factory=dict)
    findings: Sequence[Finding] = ()


@dataclass(frozen=True)
class Kind(Generic[R]):
    authorise: Callable[[Call, R], None]
    prepare: Callable[[Call, R, str], R]
    """Check the request, queue anything that the job with this id needs, and give the request to keep."""
    stride: Callable[[Session, StoredJob, R], Stride]
    """Queue the next piece of work. It commits with the job's cursor, so a killed job repeats and skips nothing."""


def titled(remarks: Sequence[Remark], *versions: Process) -> list[Remark]:
    """Each with the title of its step, from the first version that has the step."""
    return [
        replace(each, node_title=next((v.nodes[each.node_id].title for v in versions if each.node_id in v.nodes), None))
        for each in remarks
    ]


def job_slot(job_id: str) -> Slot[StoredJob]:
    return Slot(JOBS.pk, job_id, StoredJob)


def report_of(job_id: str) -> Range:
    return Range(f"report|{job_id}")


def finding_slot(job_id: str, instance_id: str) -> Slot[Finding]:
    return Slot(report_of(job_id).pk, instance_id, Finding)


def keep(session: Session, job: StoredJob) -> None:
    job.updated_at = session.now
    indexes = {UNFINISHED_INDEX: Key(UNFINISHED.pk, job.id)} if job.state == "running" else {}
    session.save(job_slot(job.id), job, expires=session.now + KEPT_MS, indexes=indexes)
