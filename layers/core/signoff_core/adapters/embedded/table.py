"""The item table in one SQLite file."""

import sqlite3
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from signoff_core.adapters.embedded import journal, rows
from signoff_core.adapters.embedded.access import Access
from signoff_core.adapters.table_rules import refuse_over_limit
from signoff_core.ports.table import (
    Check,
    Contention,
    Delete,
    Index,
    IndexEntry,
    Item,
    Key,
    Put,
    Range,
    StoreFault,
    StoreFull,
    Write,
)

T = TypeVar("T")

# Most commits fit in one page of this size, which only a new file can take.
# `fullfsync` is for macOS, whose plain fsync leaves data in the drive's cache.
_SET_UP = f"""
PRAGMA page_size = 8192;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA fullfsync = ON;
PRAGMA cache_size = -32768;
PRAGMA wal_autocheckpoint = 1000;
BEGIN IMMEDIATE;
{rows.SCHEMA}
{journal.SCHEMA}
COMMIT;
"""
_PURGE_PAGE = 2000
_SCAN_PAGE = 200
_BEFORE_ALL = Key("", "")
_PROBE = Item(Key("system|probe", "-"), b'"' + b"." * 100_000 + b'"', 1, 1)


class _Transaction(Struct):
    writes: Sequence[Write]
    is_done: bool = False
    error: Exception | None = None


class SqliteTable:
    def __init__(self, path: Path | str) -> None:
        self._database = sqlite3.connect(path, timeout=10, isolation_level=None, check_same_thread=False)
        self._database.executescript(_SET_UP)
        self._items = journal.JournaledItems(self._database)
        self._access = Access(self._database, self._items)
        self._waiting: deque[_Transaction] = deque()

    def copy_in_memory(self) -> "SqliteTable":
        copy = SqliteTable(":memory:")
        self.fold_journal()
        with self._access.lock:
            self._database.backup(copy._database)
        return copy

    def batch_get(self, keys: Sequence[Key]) -> dict[Key, Item]:
        return self._access.read(self._items.get, keys)

    def query(self, span: Range, limit: int) -> list[Item]:
        return self._access.read(self._items.query, span, limit)

    def query_index(self, index: Index, span: Range, limit: int) -> list[IndexEntry]:
        return self._access.read(self._items.query_index, index, span, limit)

    def walk(self, pk_prefix: str, after: Key | None, limit: int) -> tuple[list[Key], Key | None]:
        later = self._access.read(self._items.keys_after, after or Key(pk_prefix, ""), limit)
        keys = [key for key in later if key.pk.startswith(pk_prefix)]
        return keys, keys[-1] if len(keys) == limit else None

    def transact(self, writes: Sequence[Write]) -> None:
        refuse_over_limit(writes)
        self._commit(writes)

    def batch_write(self, writes: Sequence[Put | Delete]) -> None:
        self._commit(writes)

    def deferring_sync(self, work: Callable[[], T]) -> Callable[[], T]:
        """Do work whose commits do not wait for the disk. The function that is returned waits, and gives the result.

        Only other such work sees those commits before they are durable. If they are lost, the function raises
        `StoreFault` for all of it. So the work must change nothing but this table.
        """
        return self._access.deferring_sync(work)

    def fold_journal(self) -> None:
        """Bring the `items` table up to date for other programs that open the file. On a full disk it can wait."""
        with suppress(StoreFault), self._access.lock:
            self._access.write(self._items.empty)

    def purge(self, now_seconds: int) -> None:
        """Delete what has expired. This walks the table in short steps, so it needs no index."""
        start: Key | None = _BEFORE_ALL
        while start:
            with self._access.lock:
                start = self._access.write(self._purge_page, start, now_seconds)

    def is_writable(self) -> bool:
        """After a write has failed for want of space, this tries another, so it notices when space is freed."""
        if self._access.write_failed:
            with suppress(StoreFault):
                self._commit([Put(_PROBE)])
                self._commit([Delete(_PROBE.key)])
                self._access.write_failed = False
        return not self._access.write_failed

    def every_item(self) -> Iterator[Item]:
        """For `signoff doctor`. Nothing that serves a call may scan."""
        last = _BEFORE_ALL
        while keys := self._access.read(self._items.keys_after, last, _SCAN_PAGE):
            yield from filter(None, map(self.batch_get(keys).get, keys))
            last = keys[-1]

    def close(self) -> None:
        self.fold_journal()
        with self._access.lock:
            self._database.close()

    def _purge_page(self, start: Key, now_seconds: int) -> Key | None:
        self._items.empty()
        self._items.invalidate()
        return rows.purge(self._database, start, _PURGE_PAGE, now_seconds)

    def _commit(self, writes: Sequence[Write]) -> None:
        """Whoever gets the database commits every transaction that is waiting, so they share one sync."""
        own = _Transaction(writes)
        if self._access.is_deferring:
            with self._access.lock:
                self._access.write(self._apply, [own])
        else:
            self._waiting.append(own)
            with self._access.lock:
                if not own.is_done:
                    self._commit_waiting()
        if own.error:
            raise own.error

    def _commit_waiting(self) -> None:
        group = []
        while self._waiting:
            group.append(transaction := self._waiting.popleft())
            transaction.is_done = True
        try:
            self._access.write(self._apply, group)
        except BaseException as error:
            for transaction in group:
                transaction.error = (StoreFull if isinstance(error, StoreFull) else StoreFault)(str(error))
            raise

    def _apply(self, group: list[_Transaction]) -> None:
        """Write all of each transaction, or nothing of it if a condition fails."""
        for transaction in group:
            changes: dict[Key, Item | None] = {}
            for write in transaction.writes:
                key, item = (write.item.key, write.item) if isinstance(write, Put) else (write.key, None)
                if write.expect is not None and write.expect != self._items.revision(key):
                    transaction.error = Contention(f"{key} is not at revision {write.expect}")
                    break
                if not isinstance(write, Check):
                    changes[key] = item
            if changes and not transaction.error:
                self._items.record(changes)
