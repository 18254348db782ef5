"""Keeps jobs within an AWS account's limits on concurrent executions and on the history of one execution."""

from dataclasses import dataclass

from signoff_core.model.times import MINUTE
from signoff_core.ports.messaging import JobRef
from signoff_core.ports.runtime import Runtime
from signoff_core.services.common.runner import repeatable
from signoff_core.services.jobs.repository import TURN_HOLDERS
from signoff_core.store.session import SYSTEM, Session

PAGES_PER_RUN = 800
"""Step Functions fails an execution at 25,000 events. A page adds 7, and under 30 if it uses every retry."""

_TURN_MS = 6 * MINUTE
"""Longer than the function's timeout."""


@dataclass(frozen=True)
class Turns:
    """Lets `most` jobs of all namespaces run at once, or any number if it is 0. A dead runner's turn lapses."""

    runtime: Runtime
    most: int

    def take(self, job: JobRef) -> bool:
        """Get or renew the job's turn. Return False if the job must wait."""
        return not self.most or self._set(job, wanted=True)

    def release(self, job: JobRef) -> None:
        if self.most:
            self._set(job, wanted=False)

    def _set(self, job: JobRef, *, wanted: bool) -> bool:
        return _set_turn(Session(self.runtime, SYSTEM), f"{job.namespace}|{job.id}", self.most if wanted else 0)


@repeatable
def _set_turn(session: Session, name: str, most: int) -> bool:
    before = TURN_HOLDERS.get(session) or {}
    holders = {other: until for other, until in before.items() if other != name and until > session.now}
    if len(holders) < most:
        holders[name] = session.now + _TURN_MS
    if holders != before:
        TURN_HOLDERS.save(session, holders)
    return name in holders
