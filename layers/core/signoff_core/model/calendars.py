"""Working time: which days and hours count, and arithmetic on them."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from itertools import islice, pairwise
from typing import Annotated, Literal, NamedTuple, TypeAlias, get_args
from zoneinfo import ZoneInfo

from msgspec import Meta, Struct

from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg
from signoff_core.model.times import to_datetime, to_ms, zone_names

Weekday: TypeAlias = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
HOURS = Meta(
    pattern=r"^([01][0-9]|2[0-3]):[0-5][0-9]-(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$(?!\n)",
    description="hours such as 09:00-17:00",
)
COUNTRY = Meta(pattern=r"^[A-Z]{2,3}$(?!\n)", description="a country's ISO 3166 code, such as CN or GB")
Hours: TypeAlias = Annotated[str, HOURS]
Dates: TypeAlias = Annotated[tuple[date, ...], Meta(max_length=1000)]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)
MOST_DAYS = 3660
"""The furthest that any count reaches. Past it, the arithmetic raises `OverflowError`."""


class CalendarRule(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """`holidays` and `workdays` remove and add dates. An added day that has no hours has those of the week's first."""

    timezone: Annotated[str, Meta(max_length=64)]
    country: Annotated[str, COUNTRY] | None = None
    subdivision: Annotated[str, Meta(max_length=64)] | None = None
    hours: dict[Weekday, Annotated[tuple[Hours, ...], Meta(max_length=8)]]
    holidays: Dates = ()
    workdays: Dates = ()


class _Year(NamedTuple):
    holidays: frozenset[date]
    make_up_days: frozenset[date]


@lru_cache(maxsize=256)
def _public(country: str | None, subdivision: str | None, year: int) -> _Year:
    if country is None:
        return _Year(frozenset(), frozenset())
    # Slow to import, and most processes have no calendar.
    import holidays

    # A day off that is moved across New Year is listed with either year.
    known = holidays.country_holidays(country, subdivision, years=range(max(year - 1, 1), min(year + 2, 9999)))
    return _Year(*(frozenset(day for day in days if day.year == year) for days in (known, known.weekend_workdays)))


def check(rule: CalendarRule) -> None:
    if rule.timezone not in zone_names():
        raise InvalidArgument(msg("setting.zone", name=rule.timezone), field="timezone")
    if not any(rule.hours.values()):
        raise InvalidArgument(msg("calendar.no_hours"), field="hours")
    for day, spans in rule.hours.items():
        edges = [edge for span in sorted(spans) for edge in span.split("-")]
        if any(a > b for a, b in pairwise(edges)) or any(span[:5] == span[6:] for span in spans):
            raise InvalidArgument(msg("calendar.bad_hours", day=day), field="hours")
    if both := sorted(set(rule.holidays) & set(rule.workdays)):
        raise InvalidArgument(msg("calendar.both", day=str(both[0])), field="workdays")
    if rule.subdivision is not None and rule.country is None:
        raise InvalidArgument(msg("value.required", field="country"), field="country")
    for field, subdivision in (("country", None), ("subdivision", rule.subdivision)):
        try:
            _public(rule.country, subdivision, 2000)
        except NotImplementedError:  # How `holidays` reports a country or subdivision that it does not know.
            raise InvalidArgument(msg("calendar.unknown_place", code=getattr(rule, field)), field=field) from None


class Calendar:
    def __init__(self, rule: CalendarRule) -> None:
        self.rule = rule
        self.zone = ZoneInfo(rule.timezone)
        self._stated = dict.fromkeys(rule.holidays, False) | dict.fromkeys(rule.workdays, True)

    def is_workday(self, day: date) -> bool:
        if day in self._stated:
            return self._stated[day]
        public = self._year(day.year)
        has_hours = bool(self.rule.hours.get(WEEKDAYS[day.weekday()]))
        return day in public.make_up_days or (has_hours and day not in public.holidays)

    def count_workdays(self, first: date, last: date) -> int:
        """Both ends count. The result is 0 when `last` is the earlier."""
        if (days := (last - first).days + 1) > MOST_DAYS:
            raise OverflowError
        return sum(self.is_workday(first + timedelta(number)) for number in range(days))

    def after_working(self, start: int, milliseconds: int) -> int:
        """Return the first moment by which that much working time has passed."""
        if not milliseconds:
            return start
        for opens, closes in (span for day in self._workdays_from(start) for span in self._spans(day)):
            begins = max(opens, start)
            if begins + milliseconds <= closes:
                return begins + milliseconds
            milliseconds -= max(closes - begins, 0)
        raise OverflowError

    def after_workdays(self, start: int, count: int) -> int:
        """Return the same time of day that many workdays on. A start outside the hours counts from the next opening."""
        begins = self.after_working(start, 1) - 1
        for day in islice(self._workdays_from(begins), count, None):
            clock, spans = to_datetime(begins).astimezone(self.zone).time(), self._spans(day)
            return min(max(to_ms(datetime.combine(day, clock, self.zone)), spans[0][0]), spans[-1][1])
        raise OverflowError

    def lacks_data(self, year: int) -> bool:
        """Whether neither the library nor the rule's own dates know the year's days off and make-up days."""
        if self.rule.country is None:
            return False
        moves_days = all(self._year(earlier).make_up_days for earlier in _YEARS_WITH_DATA)
        has_holidays = self._year(year).holidays or any(day.year == year for day in self.rule.holidays)
        has_make_up_days = self._year(year).make_up_days or any(day.year == year for day in self.rule.workdays)
        return not has_holidays or (moves_days and not has_make_up_days)

    def _year(self, year: int) -> _Year:
        return _public(self.rule.country, self.rule.subdivision, year)

    def _workdays_from(self, moment: int) -> Iterator[date]:
        first = to_datetime(moment).astimezone(self.zone).date()
        return filter(self.is_workday, (first + timedelta(number) for number in range(MOST_DAYS)))

    def _spans(self, day: date) -> list[tuple[int, int]]:
        hours = next(filter(None, (self.rule.hours.get(name) for name in (WEEKDAYS[day.weekday()], *WEEKDAYS))))
        return [(self._moment(day, span[:5]), self._moment(day, span[6:])) for span in sorted(hours)]

    def _moment(self, day: date, clock: str) -> int:
        return to_ms(datetime.combine(day, time(), self.zone) + timedelta(hours=int(clock[:2]), minutes=int(clock[3:])))


_YEARS_WITH_DATA = (2024, 2025, 2026)
"""A country that had make-up days in each of these is expected to have them every year."""

PLAIN_WEEK = CalendarRule(timezone="UTC", hours=dict.fromkeys(WEEKDAYS[:5], ("09:00-17:00",)))
