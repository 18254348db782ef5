"""What the sweep does for jobs: it restarts those whose runner died, and starts the day's archiving."""

from itertools import islice

from signoff_core.model.times import DAY, MINUTE
from signoff_core.services.jobs import archiving
from signoff_core.services.jobs.launching import launch
from signoff_core.services.jobs.records import UNFINISHED, UNFINISHED_INDEX, StoredJob, job_slot
from signoff_core.store.retry import transact
from signoff_core.store.session import Session
from signoff_core.store.slots import Slot, ordered_id
from signoff_core.wire.jobs import ArchiveJob

_STALLED_MS = 10 * MINUTE
_MOST_JOBS = 20
_LAST_ARCHIVE_DAY = Slot("chores", "archive", int)


def tend(session: Session, *, eager: bool) -> None:
    """`eager` is for a host that has just started, whose runner has forgotten its jobs."""

    def restart() -> None:
        for entry in session.query_index(UNFINISHED_INDEX, UNFINISHED, _MOST_JOBS):
            job = session.get(job_slot(entry.sk))
            if job and job.state == "running" and (eager or job.updated_at + _STALLED_MS <= session.now):
                job.run += 1
                launch(session, job)

    transact(session, restart, repeatable=True)
    transact(session, lambda: _archive_daily(session), repeatable=True)


def _archive_daily(session: Session) -> None:
    today, days = session.now // DAY, session.runtime.config.retention_days
    if session.get(_LAST_ARCHIVE_DAY) == today:
        return
    session.save(_LAST_ARCHIVE_DAY, today)
    if list(islice(archiving.candidates(session, session.now - days * DAY), 1)):
        request = ArchiveJob(retention_days=days)
        launch(session, StoredJob(ordered_id(session.now), "archive", request, session.now, session.now))
