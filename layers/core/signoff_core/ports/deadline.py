"""How long the running invocation may go on retrying, so that its caller gets a 503 and not the gateway's timeout."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_LAST_CALL_SECONDS = 8
"""Kept back for the reply, and for one more call to AWS, which may take 2 s to connect and 5 s to answer."""

_ends: ContextVar[float] = ContextVar("deadline", default=math.inf)


@contextmanager
def of_invocation(context: object) -> Iterator[None]:
    remaining = getattr(context, "get_remaining_time_in_millis", lambda: math.inf)() / 1000
    mark = _ends.set(time.monotonic() + remaining - _LAST_CALL_SECONDS)
    try:
        yield
    finally:
        _ends.reset(mark)


def seconds_left() -> float:
    """A retry that cannot start in this time is not made. A first attempt always is."""
    return _ends.get() - time.monotonic()
