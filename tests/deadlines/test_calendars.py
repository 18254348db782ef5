"""Working-time arithmetic."""

from datetime import UTC, date, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo

import holidays
import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signoff_core.model.calendars import WEEKDAYS, Calendar, CalendarRule
from signoff_core.model.times import MINUTE, to_ms

OFFICE = {day: ["09:00-12:00", "13:00-17:00"] for day in WEEKDAYS[:5]}
NIGHTS = {day: ["00:00-06:00", "22:00-24:00"] for day in WEEKDAYS}
RULES = [
    {"timezone": "Asia/Shanghai", "country": "CN", "hours": OFFICE},
    {"timezone": "Europe/London", "country": "GB", "subdivision": "SCT", "hours": OFFICE},
    {"timezone": "America/New_York", "country": "US", "hours": NIGHTS},
    {"timezone": "Europe/Berlin", "hours": NIGHTS, "holidays": ["2026-03-30"]},
    {"timezone": "Australia/Lord_Howe", "hours": NIGHTS},
    {"timezone": "Europe/Berlin", "hours": OFFICE, "workdays": ["2026-03-29", "2026-10-24"]},
]
# Just before clock changes, holidays and China's make-up days.
NEAR = [(2, 12), (3, 6), (3, 27), (4, 2), (9, 18), (10, 1), (10, 23), (10, 30), (12, 23)]


def calendar(rule):
    return Calendar(msgspec.convert(rule, CalendarRule))


@cache
def public(country, subdivision):
    return holidays.country_holidays(country, subdivision, years=(2026, 2027)) if country else holidays.HolidayBase()


def is_working(rule, moment):
    local, known = moment.astimezone(ZoneInfo(rule["timezone"])), public(rule.get("country"), rule.get("subdivision"))
    day, hours = local.date(), rule["hours"].get(WEEKDAYS[local.weekday()], [])
    if str(day) in rule.get("workdays", ()) or day in known.weekend_workdays:
        hours = hours or rule["hours"]["mon"]
    elif str(day) in rule.get("holidays", ()) or day in known:
        hours = []
    return any(span[:5] <= f"{local:%H:%M}" < span[6:] for span in hours)


@given(st.sampled_from(RULES), st.sampled_from(NEAR), st.integers(0, 4 * 1440), st.integers(1, 1500))
def test_it_agrees_with_counting_minute_by_minute(rule, near, offset, minutes):
    start = moment = datetime(2026, *near, tzinfo=UTC) + timedelta(minutes=offset)
    left = minutes
    while left:
        left -= is_working(rule, moment)
        moment += timedelta(minutes=1)
    assert calendar(rule).after_working(to_ms(start), minutes * MINUTE) == to_ms(moment)


@pytest.mark.parametrize(
    ("rule", "start", "due"),
    [
        (RULES[1], "2026-11-06T16:00", "2026-11-10T16:00"),
        (RULES[1], "2026-03-27T16:00", "2026-03-31T16:00"),
        (RULES[1], "2026-11-07T10:00", "2026-11-11T09:00"),
        (RULES[0], "2026-02-13T16:00", "2026-02-24T16:00"),
    ],
)
def test_two_workdays_end_at_the_same_time_of_day(rule, start, due):
    start, due = (
        to_ms(datetime.fromisoformat(each).replace(tzinfo=ZoneInfo(rule["timezone"]))) for each in (start, due)
    )
    assert calendar(rule).after_workdays(start, 2) == due


def test_workdays_count_both_ends_and_a_make_up_saturday():
    china = calendar(RULES[0])
    assert china.count_workdays(date(2026, 2, 13), date(2026, 2, 24)) == 3
    assert china.count_workdays(date(2026, 2, 24), date(2026, 2, 13)) == 0


def test_a_year_without_data_is_known_until_its_dates_are_added():
    assert [calendar(RULES[0]).lacks_data(year) for year in (2026, 2090)] == [False, True]
    assert not calendar(RULES[0] | {"workdays": ["2090-02-04"]}).lacks_data(2090)
    assert [calendar(RULES[1]).lacks_data(year) for year in (2090, 2200)] == [False, True]
