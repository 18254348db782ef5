"""Days and moments, as conditions compare them."""

import re
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from signoff_core.model.messages import msg

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class DateText(str):
    """The text of a field whose schema gives it a date format."""

    __slots__ = ()


def read_date(text: str, zone: ZoneInfo | None, *, declared: bool = False) -> date:
    """A `date`, or a `datetime` with an offset. Raises `ValueError`, with what the text is instead.

    Unless a schema has `declared` it a date, text must begin as 2026-01-31 does: 20260131 could be a number.
    """
    try:
        if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
            return date.fromisoformat(text)
        moment = datetime.fromisoformat(text) if declared or re.match(r"\d{4}-\d\d-\d\d", text) else None
    except ValueError:
        moment = None
    if moment is None:
        raise ValueError(msg("condition.no_date"))
    if moment.tzinfo is None and zone is None:
        raise ValueError(msg("condition.no_zone"))
    return moment if moment.tzinfo else moment.replace(tzinfo=zone, fold=1)


def microseconds(moment: datetime) -> int:
    return (moment - _EPOCH) // timedelta(microseconds=1)


def day_number(value: date, zone: ZoneInfo | None) -> int:
    """The calendar day, which for a moment is its day in the zone, or else in UTC."""
    try:
        return (value.astimezone(zone or UTC) if isinstance(value, datetime) else value).toordinal()
    except OverflowError:
        return 0 if value.year == date.min.year else date.max.toordinal() + 1


def positions(left: date, right: date, zone: ZoneInfo | None) -> tuple[int, int]:
    """Two moments compare as instants; anything else compares by the day."""
    if isinstance(left, datetime) and isinstance(right, datetime):
        return microseconds(left), microseconds(right)
    return day_number(left, zone), day_number(right, zone)
