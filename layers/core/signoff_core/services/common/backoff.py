"""When a webhook delivery, a mail or another effect that has failed is tried again."""

import random

from signoff_core.model.times import DAY, HOUR, MINUTE, SECOND

_WAITS = (5 * SECOND, MINUTE, 5 * MINUTE, 30 * MINUTE, 2 * HOUR, 5 * HOUR, 10 * HOUR, DAY)

REMEMBERED_MS = 30 * DAY
"""How long the record of a delivery stays, to be read and to stop a repeat."""


def retry_at(now: int, failures: int) -> int | None:
    """Return None when it is time to give up. A wait is up to a fifth shorter, so that retries do not come together."""
    return now + round(_WAITS[failures - 1] * random.uniform(0.8, 1)) if failures <= len(_WAITS) else None
