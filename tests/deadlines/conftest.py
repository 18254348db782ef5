from datetime import UTC, datetime

import pytest

from signoff_core.model.calendars import WEEKDAYS
from signoff_core.model.times import to_ms
from tests.support.graphs import one_step


@pytest.fixture
def office(site):
    """It is Friday 16:00 in a calendar with no holidays."""
    site.publish(one_step("ann"))
    site.pass_minutes((to_ms(datetime(2030, 1, 4, 16, tzinfo=UTC)) - site.clock()) / 60_000)
    rule = {"timezone": "UTC", "hours": {day: ["09:00-17:00"] for day in WEEKDAYS[:5]}}
    assert site.put("/v1/calendars/office", rule).data
    return rule
