"""What the sweep does for jobs: it restarts those whose runner died, and starts those that start on their own."""

from itertools import islice

from signoff_core.model.times import DAY, MINUTE
from signoff_core.services.common.runner import repeatable
from signoff_core.services.jobs import archive, index
from signoff_core.services.jobs.launching import launch
from signoff_core.services.jobs.repository import LAST_ARCHIVE_DAY, RUNNING_JOBS, StoredJob
from signoff_core.store.ids import ordered_id
from signoff_core.store.session import Session
from signoff_core.wire.jobs import ArchiveJob

_STALLED_MS = 10 * MINUTE
_MOST_JOBS = 20


def run(session: Session, *, eager: bool, is_indexed: bool) -> None:
    """`eager` is for a host that has just started, whose runner has forgotten its jobs."""
    _restart_stalled(session, eager)
    if not is_indexed:
        index.start_upgrade(session)
    _archive_daily(session)


@repeatable
def _restart_stalled(session: Session, eager: bool) -> None:
    for job in islice(RUNNING_JOBS.span().skipping_damaged().records(session, _MOST_JOBS), _MOST_JOBS):
        if job.state == "running" and (eager or job.updated_at + _STALLED_MS <= session.now):
            job.run += 1
            launch(session, job)


@repeatable
def _archive_daily(session: Session) -> None:
    today, days = session.now // DAY, session.runtime.config.retention_days
    if LAST_ARCHIVE_DAY.get(session) == today:
        return
    LAST_ARCHIVE_DAY.save(session, today)
    if list(islice(archive.candidates(session, session.now - days * DAY), 1)):
        request = ArchiveJob(retention_days=days)
        launch(session, StoredJob(ordered_id(session.now), "archive", request, session.now, session.now))
