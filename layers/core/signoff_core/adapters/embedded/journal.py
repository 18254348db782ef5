"""The items of the SQLite file: its rows, and over them a journal of the latest commits.

A commit costs what its dirty pages cost, and one command's items lie all over the `items` table. So each sync only
writes the next row of the `journal` table. Now and then one commit folds the journal into `items`, by which time many
inbox rows and outbox entries have come and gone, and need no row at all. The journal then starts a new lap over the
same rows, because overwriting a row dirties one page and adding one dirties several.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from operator import attrgetter
from sqlite3 import Connection
from typing import Any

from msgspec import msgpack

from signoff_core.adapters.embedded import rows
from signoff_core.adapters.table_rules import Bounds
from signoff_core.ports.table import ABSENT, Index, IndexEntry, Item, Key, Range

SCHEMA = "CREATE TABLE IF NOT EXISTS journal (slot INTEGER PRIMARY KEY, lap INTEGER NOT NULL, changes BLOB NOT NULL);"
"""Only the rows with the lap of slot 0 count.

`changes` is a MessagePack pair: the items that were written, and the keys that were deleted.
"""
_CURRENT = "SELECT lap, changes FROM journal WHERE lap = (SELECT lap FROM journal WHERE slot = 0) ORDER BY slot"
_WRITE = "INSERT INTO journal VALUES (?1, ?2, ?3) ON CONFLICT (slot) DO UPDATE SET lap = ?2, changes = ?3"

_MOST_ITEMS = 2000
_MOST_BYTES = 2 * 1024 * 1024
"""The most that the journal holds."""
_READ_ITEMS = 128
_READ_BYTES = 64 * 1024
"""Enough to remember what every call reads, such as its credential and its definition."""

_encode = msgpack.Encoder().encode
_decode = msgpack.Decoder(tuple[list[Item], list[Key]]).decode


class JournaledItems:
    """For one thread at a time, which calls `refresh` first. Other processes may use the same file."""

    def __init__(self, database: Connection) -> None:
        self._database = database
        self._execute = database.cursor().execute
        self._version: int | None = None
        self._changes: dict[Key, Item | None] = {}
        self._unwritten: dict[Key, Item | None] = {}
        """The changes of the open SQLite transaction."""
        self._lap = self._next_slot = self._journal_bytes = 0
        self._known: dict[Key, Item | None] = {}
        """The journal's changes, and what has been read lately."""
        self._read_bytes = 0
        self._partitions: dict[str, list[Key]] = {}
        self._partitioned = 0
        """How many of the journal's keys are in `_partitions`. Only a query needs them there."""

    def refresh(self) -> None:
        """Read the journal again if another connection has committed anything."""
        (version,) = self._execute("PRAGMA data_version").fetchone()
        if version != self._version:
            entries = self._database.execute(_CURRENT).fetchall()
            self._changes, self._partitions, self._partitioned = {}, {}, 0
            for written, deleted in (_decode(entry) for _, entry in entries):
                self._changes |= {item.key: item for item in written} | dict.fromkeys(deleted)
            self._lap, self._next_slot = entries[0][0] if entries else 0, len(entries)
            self._journal_bytes = sum(len(entry) for _, entry in entries)
            self._forget_reads()
            self._version = version

    def invalidate(self) -> None:
        """Call this when a transaction may have been rolled back."""
        self._version, self._unwritten = None, {}

    def get(self, keys: Sequence[Key]) -> dict[Key, Item]:
        if self._read_bytes > _READ_BYTES or len(self._known) > len(self._changes) + _READ_ITEMS:
            self._forget_reads()
        found, unknown = {}, []
        for key in keys:
            if item := self._known.get(key):
                found[key] = item
            elif key not in self._known:
                unknown.append(key)
        if unknown:
            fetched = rows.fetch(self._database, unknown)
            self._known.update(dict.fromkeys(unknown))
            for item in fetched:
                self._known[item.key] = found[item.key] = item
                self._read_bytes += len(item.body)
        return found

    def revision(self, key: Key) -> int:
        if key not in self._known:
            return rows.revision(self._database, key)
        item = self._known[key]
        return item.revision if item else ABSENT

    def query(self, span: Range, limit: int) -> list[Item]:
        bounds = Bounds.of(span)
        with rows.in_range(self._database, None, span.pk, bounds, span.descending) as stored:
            items = [rows.to_item(row) for row in self._unchanged(stored, limit)]
        items += [item for key in self._changed_in(span.pk) if (item := self._changes[key]) and bounds.hold(key.sk)]
        return sorted(items, key=attrgetter("key"), reverse=span.descending)[:limit]

    def query_index(self, index: Index, span: Range, limit: int) -> list[IndexEntry]:
        bounds = Bounds.of(span)
        with rows.in_range(self._database, index, span.pk, bounds, span.descending) as stored:
            entries = [IndexEntry(position, Key(pk, sk)) for pk, sk, position in self._unchanged(stored, limit)]
        entries += [
            IndexEntry(entry.sk, item.key)
            for item in self._changes.values()
            if item and (entry := item.indexes.get(index)) and entry.pk == span.pk and bounds.hold(entry.sk)
        ]
        return sorted(entries, reverse=span.descending)[:limit]

    def keys_after(self, last: Key, limit: int) -> list[Key]:
        with rows.keys_after(self._database, last) as stored:
            keys = [Key(*row) for row in self._unchanged(stored, limit)]
        return sorted(keys + [key for key, item in self._changes.items() if item and key > last])[:limit]

    def record(self, changes: rows.Changes) -> None:
        """Make the changes, within the caller's SQLite transaction. The caller flushes them before it commits."""
        if len(self._changes) > _MOST_ITEMS or self._journal_bytes > _MOST_BYTES:
            self._fold()
        self._changes |= changes
        self._known |= changes
        self._unwritten |= changes

    def flush(self) -> None:
        """Write what has been recorded as the journal's next row."""
        changes, self._unwritten = self._unwritten, {}
        if changes:
            entry = _encode((list(filter(None, changes.values())), [key for key, item in changes.items() if not item]))
            self._execute(_WRITE, (self._next_slot, self._lap, entry))
            self._next_slot += 1
            self._journal_bytes += len(entry)

    def empty(self) -> None:
        """Fold the journal and erase its rows, within the caller's SQLite transaction."""
        if self._changes:
            self._fold()
            self._database.execute("DELETE FROM journal")

    def _fold(self) -> None:
        rows.store(self._database, self._changes)
        self._changes, self._lap, self._next_slot, self._journal_bytes = {}, self._lap + 1, 0, 0
        self._unwritten, self._partitions, self._partitioned = {}, {}, 0
        self._forget_reads()

    def _changed_in(self, pk: str) -> Sequence[Key]:
        for key in islice(reversed(self._changes), len(self._changes) - self._partitioned):
            self._partitions.setdefault(key.pk, []).append(key)
        self._partitioned = len(self._changes)
        return self._partitions.get(pk, ())

    def _unchanged(self, stored: Iterable[Any], limit: int) -> Iterator[Any]:
        return islice((row for row in stored if row[:2] not in self._changes), limit)

    def _forget_reads(self) -> None:
        self._known, self._read_bytes = dict(self._changes), 0
