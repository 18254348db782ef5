"""A running total's rule, and the sums that are kept for one of its keys."""

from datetime import UTC, date
from fractions import Fraction
from itertools import accumulate
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from msgspec import Meta, Struct

from signoff_core.model.exact import Number
from signoff_core.model.specification import Name
from signoff_core.model.times import to_datetime

LONGEST_WINDOW = 366
STARTER_KEY = "$starter.id"


class TotalRule(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    by: Annotated[tuple[Name, ...], Meta(max_length=5)] = ()
    period: Literal["month", "quarter", "year"] | Annotated[int, Meta(ge=1, le=LONGEST_WINDOW)]
    """A number is a rolling window of that many days."""
    timezone: Name | None = None

    def day_of(self, moment: int) -> date:
        return to_datetime(moment).astimezone(ZoneInfo(self.timezone) if self.timezone else UTC).date()

    def period_of(self, day: date) -> str:
        """Return a name such as 2027-Q2. A rolling total has one item for all time, so its period has no name."""
        names = {"month": f"{day:%Y-%m}", "quarter": f"{day.year}-Q{(day.month + 2) // 3}", "year": str(day.year)}
        return names.get(str(self.period), "")

    def slot_of(self, day: date) -> int:
        """Return where in its item an amount is counted."""
        return day.toordinal() if isinstance(self.period, int) else 0

    def sum_at(self, slots: dict[int, Number], slot: int) -> Fraction:
        """Return the largest sum of any window that holds the slot, so that an edit counts later requests too."""
        width = self.period if isinstance(self.period, int) else 1
        amounts = (Fraction(slots.get(each, 0)) for each in range(slot - width + 1, slot + width))
        running = list(accumulate(amounts, initial=Fraction(0)))
        return max(running[start + width] - running[start] for start in range(width))
