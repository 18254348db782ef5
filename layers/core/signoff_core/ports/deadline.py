"""How long the running invocation may go on retrying, so that its caller gets a 503 and not the gateway's timeout."""

import math
import time
from contextvars import ContextVar

_LAST_CALL_SECONDS = 8
"""Kept back for the reply, and for one more call to AWS, which may take 2 s to connect and 5 s to answer."""

_ends: ContextVar[float] = ContextVar("deadline", default=math.inf)


class of_invocation:  # noqa: N801
    def __init__(self, context: object) -> None:
        self._remaining = getattr(context, "get_remaining_time_in_millis", lambda: math.inf)

    def __enter__(self) -> None:
        self._mark = _ends.set(time.monotonic() + self._remaining() / 1000 - _LAST_CALL_SECONDS)

    def __exit__(self, *_: object) -> None:
        _ends.reset(self._mark)


def seconds_left() -> float:
    """A retry that cannot start in this time is not made. A first attempt always is."""
    return _ends.get() - time.monotonic()
