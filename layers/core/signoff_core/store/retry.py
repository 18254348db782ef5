"""Lost races and throttling are retried here, so that callers do not see them."""

import random
import time
from collections.abc import Callable
from typing import TypeVar

from signoff_core import telemetry
from signoff_core.model.errors import Unavailable
from signoff_core.model.messages import msg
from signoff_core.ports import deadline
from signoff_core.ports.table import Contention, StoreFault
from signoff_core.store.session import Session

T = TypeVar("T")

_PATIENCE_SECONDS = 25
_FIRST_PAUSE = 0.01
_LONGEST_PAUSE = 1.0


def transact(session: Session, work: Callable[[], T], *, repeatable: bool = False) -> T:
    """Run `work` and commit what it queued, starting again from fresh reads after a lost race.

    `repeatable` says that the work notices when it has already happened, so it may also be run again after a
    commit whose fate is unknown.
    """
    began, paused, attempts = time.monotonic(), 0.0, 0
    patience = min(_PATIENCE_SECONDS, deadline.seconds_left())
    try:
        while True:
            committing, tried_at = False, time.monotonic()
            try:
                result = work()
                committing = True
                session.commit()
                return result
            except (Contention, StoreFault) as error:
                unsafe = committing and isinstance(error, StoreFault) and not repeatable
                pause = random.uniform(0, min(_LONGEST_PAUSE, _FIRST_PAUSE * 2**attempts))
                now = time.monotonic()
                # The next attempt is taken to last as long as this one, which may have been a slow publish check.
                if unsafe or max(paused, now - began) + pause + (now - tried_at) > patience:
                    raise Unavailable(msg("store.unconfirmed")) from error
            session.runtime.pause(pause)
            paused, attempts = paused + pause, attempts + 1
            session.reset()
    finally:
        if attempts:
            telemetry.measure("Conflicts", attempts)
