"""The item table in one SQLite file."""

import sqlite3
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from signoff_core.adapters.table_rules import Bounds, first_after, refuse_over_limit
from signoff_core.ports.table import (
    ABSENT,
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

_INDEX_COLUMNS: tuple[tuple[Index, int], ...] = (("a", 5), ("b", 7), ("c", 9))
_PURGE_PAGE = 2000
_KEYS_PER_READ = 8

# A commit costs what its dirty pages cost. So pages are small, and rows are appended to a heap, where those of one
# transaction share a page and only their keys are scattered. `fullfsync` is for macOS, whose plain fsync leaves data in
# the drive's cache.
_SCHEMA = """
PRAGMA page_size = 2048;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA fullfsync = ON;
PRAGMA cache_size = -32768;
PRAGMA wal_autocheckpoint = 8000;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS items (
    pk TEXT NOT NULL, sk TEXT NOT NULL, rev INTEGER NOT NULL, fmt INTEGER NOT NULL, ttl INTEGER,
    apk TEXT, ask TEXT, bpk TEXT, bsk TEXT, cpk TEXT, csk TEXT, body BLOB NOT NULL,
    UNIQUE (pk, sk)
);
CREATE INDEX IF NOT EXISTS a ON items (apk, ask) WHERE apk IS NOT NULL;
CREATE INDEX IF NOT EXISTS b ON items (bpk, bsk) WHERE bpk IS NOT NULL;
CREATE INDEX IF NOT EXISTS c ON items (cpk, csk) WHERE cpk IS NOT NULL;
COMMIT;
"""
_ROW = "INTO items VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
_PUT = f"INSERT OR REPLACE {_ROW}"
_CREATE = f"INSERT OR IGNORE {_ROW}"
_CONTENT = "UPDATE items SET rev = ?3, fmt = ?4, ttl = ?5, body = ?12"
_INDEX_KEYS = "(apk, ask, bpk, bsk, cpk, csk)"
_AT_REVISION = "WHERE pk = ?1 AND sk = ?2 AND rev = ?13"
_UPDATE = f"{_CONTENT}, {_INDEX_KEYS} = (?6, ?7, ?8, ?9, ?10, ?11) {_AT_REVISION}"
# SQLite rewrites an index whenever its columns are set, even to what they were.
_UPDATE_CONTENT = f"{_CONTENT} {_AT_REVISION} AND {_INDEX_KEYS} IS (?6, ?7, ?8, ?9, ?10, ?11)"
_AT_KEY = "FROM items WHERE pk = ? AND sk = ?"
_UNINDEXED = (None, None)
_UNWRITABLE = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)
_PROBE = Item(Key("system|probe", "-"), b'"' + b"." * 100_000 + b'"', 1, 1)


@dataclass(slots=True)
class _Transaction:
    writes: Sequence[Write]
    is_done: bool = False
    error: Exception | None = None


class SqliteTable:
    def __init__(self, path: Path | str) -> None:
        self._lock = threading.Lock()
        self._write_failed = False
        self._database = sqlite3.connect(path, timeout=10, isolation_level=None, check_same_thread=False)
        self._database.executescript(_SCHEMA)
        self._waiting: deque[_Transaction] = deque()

    def copy_in_memory(self) -> "SqliteTable":
        copy = SqliteTable(":memory:")
        with self._lock:
            self._database.backup(copy._database)
        return copy

    def batch_get(self, keys: Sequence[Key]) -> dict[Key, Item]:
        found = {}
        for start in range(0, len(keys), _KEYS_PER_READ):
            page = keys[start : start + _KEYS_PER_READ]
            for row in self._rows(_select(len(page)), sum(page, ())):
                item = _item(row)
                found[item.key] = item
        return found

    def query(self, span: Range, limit: int) -> list[Item]:
        return [_item(row) for row in self._range("*", "", span, limit)]

    def query_index(self, index: Index, span: Range, limit: int) -> list[IndexEntry]:
        rows = self._range(f"{index}sk, pk, sk", index, span, limit)
        return [IndexEntry(index_sk, Key(pk, sk)) for index_sk, pk, sk in rows]

    def walk(self, pk_prefix: str, after: Key | None, limit: int) -> tuple[list[Key], Key | None]:
        statement = "SELECT pk, sk FROM items WHERE (pk, sk) > (?, ?) AND pk < ? ORDER BY pk, sk LIMIT ?"
        keys = [
            Key(*row) for row in self._rows(statement, (*(after or (pk_prefix, "")), first_after(pk_prefix), limit))
        ]
        return keys, keys[-1] if len(keys) == limit else None

    def transact(self, writes: Sequence[Write]) -> None:
        refuse_over_limit(writes)
        self._commit(writes)

    def discard(self, keys: Sequence[Key]) -> None:
        self._commit([Delete(key) for key in keys])

    def purge(self, now_seconds: int) -> None:
        """Delete what has expired. This walks the table in short steps: an index would cost every commit a page."""
        start = ("", "")
        after = "FROM items WHERE (pk, sk) > (?, ?)"
        while ends := self._rows(f"SELECT pk, sk {after} ORDER BY pk, sk LIMIT 1 OFFSET {_PURGE_PAGE}", start):
            self._rows(f"DELETE {after} AND (pk, sk) <= (?, ?) AND ttl < ?", (*start, *ends[0], now_seconds))
            start = ends[0]
        self._rows(f"DELETE {after} AND ttl < ?", (*start, now_seconds))

    def is_writable(self) -> bool:
        """After a write has failed for want of space, this tries another, so it notices when space is freed."""
        if self._write_failed:
            with suppress(StoreFault):
                self._commit([Put(_PROBE)])
                self._commit([Delete(_PROBE.key)])
                self._write_failed = False
        return not self._write_failed

    def every_item(self) -> Iterator[Item]:
        """For `signoff doctor`. Nothing that serves a call may scan."""
        last = ("", "")
        while rows := self._rows("SELECT * FROM items WHERE (pk, sk) > (?, ?) ORDER BY pk, sk LIMIT 200", last):
            yield from map(_item, rows)
            last = rows[-1][:2]

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def _commit(self, writes: Sequence[Write]) -> None:
        """Whoever gets the database commits every transaction that is waiting, so they share one sync."""
        own = _Transaction(writes)
        self._waiting.append(own)
        with self._lock:
            if not own.is_done:
                self._commit_together([self._waiting.popleft() for _ in range(len(self._waiting))])
        if own.error:
            raise own.error

    def _commit_together(self, group: list[_Transaction]) -> None:
        try:
            with self._database:
                self._database.execute("BEGIN IMMEDIATE")
                for transaction in group:
                    self._apply(transaction, alone=len(group) == 1)
        except BaseException as error:
            self._write_failed = getattr(error, "sqlite_errorcode", 0) & 0xFF in _UNWRITABLE
            for transaction in group:
                transaction.error = (StoreFull if self._write_failed else StoreFault)(str(error))
            if not isinstance(error, sqlite3.Error):
                raise
        finally:
            for transaction in group:
                transaction.is_done = True

    def _apply(self, transaction: _Transaction, *, alone: bool) -> None:
        """One whose condition fails is undone, and the others go on."""
        if not alone:
            self._database.execute("SAVEPOINT one")
        for write in transaction.writes:
            if not self._applied(write):
                transaction.error = Contention(f"{write.key} is not at revision {write.expect}")
                self._database.execute("ROLLBACK" if alone else "ROLLBACK TO one")
                break
        if not alone:
            self._database.execute("RELEASE one")

    def _applied(self, write: Write) -> bool:
        execute = self._database.execute
        if isinstance(write, Put):
            row = _row(write.item)
            if write.expect is None:
                return execute(_PUT, row).rowcount == 1
            if write.expect == ABSENT:
                return execute(_CREATE, row).rowcount == 1
            values = (*row, write.expect)
            return execute(_UPDATE_CONTENT, values).rowcount == 1 or execute(_UPDATE, values).rowcount == 1
        if write.expect is not None:
            stored = execute(f"SELECT rev {_AT_KEY}", write.key).fetchone()
            if stored != (None if write.expect == ABSENT else (write.expect,)):
                return False
        if isinstance(write, Delete):
            execute(f"DELETE {_AT_KEY}", write.key)
        return True

    def _range(self, columns: str, index: str, span: Range, limit: int) -> list[Any]:
        low, includes_low, high = Bounds.of(span)
        where = f"{index}pk = ? AND {index}sk {'>=' if includes_low else '>'} ?"
        values = [span.pk, low]
        if high is not None:
            where += f" AND {index}sk < ?"
            values.append(high)
        order = f"{index}sk {'DESC' if span.descending else 'ASC'}"
        return self._rows(f"SELECT {columns} FROM items WHERE {where} ORDER BY {order} LIMIT ?", (*values, limit))

    def _rows(self, statement: str, values: Sequence[object]) -> list[Any]:
        try:
            with self._lock:
                return self._database.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise StoreFault(str(error)) from error


@cache
def _select(keys: int) -> str:
    return " UNION ALL ".join([f"SELECT * {_AT_KEY}"] * keys)


def _row(item: Item) -> tuple[object, ...]:
    head = (*item.key, item.revision, item.format, item.expires_at)
    if not item.indexes:
        return (*head, None, None, None, None, None, None, item.body)
    index = item.indexes.get
    return (*head, *index("a", _UNINDEXED), *index("b", _UNINDEXED), *index("c", _UNINDEXED), item.body)


def _item(row: Any) -> Item:
    is_indexed = row[5] or row[7] or row[9]
    indexes = {name: Key(row[at], row[at + 1]) for name, at in _INDEX_COLUMNS if row[at]} if is_indexed else {}
    return Item(Key(row[0], row[1]), row[11], row[2], row[3], row[4], indexes)
