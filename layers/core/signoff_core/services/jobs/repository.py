"""Where jobs and their reports are kept."""

from msgspec import Struct

from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import Message
from signoff_core.model.people import Permission
from signoff_core.model.specification import Frozen
from signoff_core.model.tables import TableContent
from signoff_core.model.times import DAY
from signoff_core.store.items import Items, NamedIndex
from signoff_core.store.session import Session
from signoff_core.wire.jobs import Finding, JobKind, JobRequest, JobState

KEPT_MS = 400 * DAY


class IndexJob(Struct, frozen=True, omit_defaults=True, tag="index", tag_field="kind"):
    """Writes search rows for instances that lack them. It starts on its own, so it is not among the API's requests."""

    definition: str | None = None
    """None for the upgrade of a whole namespace."""
    fields: tuple[str, ...] = ()


class StoredJob(Struct, omit_defaults=True):
    id: str
    kind: JobKind
    request: JobRequest | IndexJob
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
    total: int | None = None
    permissions: tuple[Permission, ...] = ()
    """Those with which it was started."""


class BacktestSubject(Struct, frozen=True):
    """A copy of the draft to be tested, so that editing it does not change a job that is under way."""

    document: JsonObject
    frozen: Frozen
    tables: dict[str, TableContent] = {}
    """Unsaved changes to decision tables."""


RUNNING_JOBS = NamedIndex(StoredJob, "a", "running-jobs")
JOBS = Items(
    StoredJob,
    "jobs",
    "{0}",
    descending=True,
    indexed=lambda job, job_id: RUNNING_JOBS.entry(job_id) if job.state == "running" else {},
)
FINDINGS = Items(Finding, "report|{0}", "{1}")
"""A job's report, by job id and instance id."""
BACKTEST_SUBJECTS = Items(BacktestSubject, "backtest|{0}")
LAST_ARCHIVE_DAY = Items(int, "chores", "archive")
UPGRADE_JOB = Items(str, "chores", "index")
"""The id of the job that indexes what the first release stored."""
TURN_HOLDERS = Items(dict[str, int], "job-turns")
"""In the system namespace, the jobs that may run now and when the turn of each lapses."""


def keep(session: Session, job: StoredJob) -> None:
    job.updated_at = session.now
    JOBS.save(session, job, job.id, expires=session.now + KEPT_MS)
