"""A table that counts round trips, and the units that DynamoDB would bill."""

import math
from collections import Counter
from collections.abc import Sequence

from signoff_core.ports.table import Check, Delete, Index, IndexEntry, Item, Key, Put, Range, Table, Write

_WRITE_UNIT, _READ_UNIT = 1024, 4096


class CountingTable:
    def __init__(self, table: Table) -> None:
        self._table = table
        self.counts: Counter[str] = Counter()

    def take(self) -> Counter[str]:
        taken, self.counts = self.counts, Counter()
        return taken

    def batch_get(self, keys: Sequence[Key]) -> dict[Key, Item]:
        found = self._table.batch_get(keys)
        # A missing item costs a unit too.
        for key in keys:
            self._bill("read_units", key, _units(found[key].size, _READ_UNIT) if key in found else 1)
        self.counts["reads"] += math.ceil(len(keys) / 100)
        return found

    def query(self, span: Range, limit: int) -> list[Item]:
        items = self._table.query(span, limit)
        self.counts.update(reads=1, read_units=_units(sum(item.size for item in items), _READ_UNIT))
        return items

    def query_index(self, index: Index, span: Range, limit: int) -> list[IndexEntry]:
        entries = self._table.query_index(index, span, limit)
        self.counts.update(
            reads=1, read_units=_units(sum(2 * len("".join(entry.key)) for entry in entries), _READ_UNIT)
        )
        return entries

    def walk(self, pk_prefix: str, after: Key | None, limit: int) -> tuple[list[Key], Key | None]:
        return self._table.walk(pk_prefix, after, limit)

    def transact(self, writes: Sequence[Write]) -> None:
        before = self._table.batch_get([write.key for write in writes])
        self._table.transact(writes)
        self._count(writes, before, factor=2 if len(writes) > 1 else 1)

    def batch_write(self, writes: Sequence[Put | Delete]) -> None:
        before = self._table.batch_get([write.key for write in writes])
        self._table.batch_write(writes)
        self._count(writes, before, factor=1)

    def _count(self, writes: Sequence[Write], before: dict[Key, Item], factor: int) -> None:
        for write in writes:
            old = before.get(write.key)
            new = write.item if isinstance(write, Put) else old if isinstance(write, Check) else None
            size = max(item.size if item else 0 for item in (old, new))
            # An index is charged for each entry that is added and each that is removed, and never doubled.
            old_entries, new_entries = (set(item.indexes.items()) if item else set() for item in (old, new))
            self._bill("write_units", write.key, factor * _units(size, _WRITE_UNIT))
            for _, entry in old_entries ^ new_entries:
                self._bill("write_units", entry, 1)
        self.counts["writes"] += 1

    def _bill(self, name: str, key: Key, units: int) -> None:
        """Count the units in all, and for the kind of partition, as in `write_units of inbox`."""
        self.counts.update({name: units, f"{name} of {key.pk.split('|')[1]}": units})


def _units(size: int, unit: int) -> int:
    return max(1, math.ceil(size / unit))
