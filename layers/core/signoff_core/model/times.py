"""Times are integer milliseconds since the epoch everywhere but on the wire."""

from datetime import UTC, datetime, timedelta
from functools import cache
from zoneinfo import available_timezones

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


def to_datetime(ms: int) -> datetime:
    return _EPOCH + ms * _MILLISECOND


def to_ms(moment: datetime) -> int:
    """Rounds up, so that nothing due at `moment` happens early."""
    return -((_EPOCH - moment) // _MILLISECOND)


def sortable(ms: int) -> str:
    return f"{max(ms, 0):012x}"


@cache
def zone_names() -> frozenset[str]:
    return frozenset(available_timezones())
