"""Working calendars."""

from datetime import date

from signoff_core.model.calendars import Weekday
from signoff_core.wire.common import Editable


class CalendarView(Editable):
    """`years_without_data` has this year and the next, where their days off are not known."""

    untagged = ("years_without_data",)

    name: str
    timezone: str
    country: str | None
    subdivision: str | None
    hours: dict[Weekday, tuple[str, ...]]
    holidays: tuple[date, ...]
    workdays: tuple[date, ...]
    years_without_data: tuple[int, ...]
