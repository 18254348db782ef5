"""Events that record what a decision table or a total said."""

from signoff_core.engine.events.base import Event
from signoff_core.engine.state import Instance, Reservation, TableUse
from signoff_core.model.exact import Number


class TableMatched(Event, frozen=True, kw_only=True, tag="table.matched"):
    table: str
    table_version: int
    rows: tuple[int, ...]
    """Counted from 1. There are none while no row matches the data."""

    def apply(self, instance: Instance, at: int) -> None:
        instance.state.tables[self.table] = TableUse(self.table_version, self.rows)


class TotalReserved(Event, frozen=True, kw_only=True, tag="total.reserved"):
    total: str
    key: tuple[str, ...]
    amount: Number
    sum: Number | None
    """None where the instance is only counted, and in evidence for someone who may not see the total."""

    def apply(self, instance: Instance, at: int) -> None:
        instance.state.totals[self.total] = Reservation(self.key, self.amount, self.sum)
