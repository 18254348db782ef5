"""Work that has to wait for something in the background."""

from collections.abc import Callable
from typing import TypeVar

from signoff_core.model.errors import Unavailable
from signoff_core.model.messages import Message
from signoff_core.model.times import SECOND
from signoff_core.store.session import Session

T = TypeVar("T")

COMES_BACK_MS = 10 * SECOND
"""When an effect or a job that cannot go on yet is tried again."""
_MOST_WAIT_MS = 10 * SECOND
_PAUSE_MS = 100


class NotYet(Unavailable):
    """Nothing was written, and nothing is wrong. What has to end first began at `since`."""

    def __init__(self, message: Message, since: int) -> None:
        super().__init__(message)
        self.since = since


def briefly(session: Session, work: Callable[[], T]) -> T:
    """Wait only for what has just begun, which most often ends soon. A long wait would hold a thread."""
    for _ in range(_MOST_WAIT_MS // _PAUSE_MS):
        try:
            return work()
        except NotYet as refusal:
            if session.now >= refusal.since + _MOST_WAIT_MS:
                raise
        session.runtime.pause(_PAUSE_MS / SECOND)
        session.reset()
    return work()
