"""A length of time among a node's settings: minutes, an amount with its unit, or an expression that gives minutes."""

import re
from decimal import Decimal
from typing import Final

from signoff_core.model.exact import Json, Number
from signoff_core.model.messages import msg
from signoff_core.model.specification import LONGEST_WAIT_MS
from signoff_core.model.times import MINUTE
from signoff_core.process.formula import Formula

MINUTES_IN: Final = {"minute": 1, "hour": 60, "day": 1440, "workday": 1440}
_AMOUNT = re.compile(r"\s*(-?\d{1,12}(?:\.\d{1,12})?)\s*(?:(minute|hour|day|workday)s?)?\s*")


class Span:
    __slots__ = ("amount", "formula", "source", "unit")

    def __init__(self, source: Json) -> None:
        """Raises `ValueError` with the reason when the source is none of the three."""
        self.source = source
        self.amount: Number = 0
        self.unit = "minute"
        self.formula: Formula | None = None
        if type(source) in (int, Decimal):
            self.amount = source
        elif not isinstance(source, str):
            raise ValueError(msg("deadline.not_a_span"))
        elif stated := _AMOUNT.fullmatch(source):
            self.amount, self.unit = Decimal(stated[1]), stated[2] or "minute"
            if self.unit == "workday" and self.amount % 1:
                raise ValueError(msg("deadline.whole_workdays"))
        else:
            self.formula = Formula(source)

    @property
    def minutes(self) -> Number:
        """A workday counts as a day here. It is 0 for an expression."""
        return self.amount * MINUTES_IN[self.unit]

    def is_allowed(self, *, zero: bool) -> bool:
        return self.formula is not None or is_allowed(self.minutes, zero=zero)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Span) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> tuple[Number, str, Formula | None]:
        return self.amount, self.unit, self.formula


def is_allowed(minutes: Number, *, zero: bool) -> bool:
    return 0 < minutes * MINUTE <= LONGEST_WAIT_MS or (zero and minutes == 0)
