"""The `items` table of the SQLite file: one row for each item."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import cache
from sqlite3 import Connection
from typing import Any, TypeAlias

from signoff_core.adapters.table_rules import Bounds
from signoff_core.ports.table import ABSENT, Index, Item, Key

Changes: TypeAlias = Mapping[Key, Item | None]
"""What some transactions wrote. None is a deletion."""

SCHEMA = """
CREATE TABLE IF NOT EXISTS items (
    pk TEXT NOT NULL, sk TEXT NOT NULL, rev INTEGER NOT NULL, fmt INTEGER NOT NULL, ttl INTEGER,
    apk TEXT, ask TEXT, bpk TEXT, bsk TEXT, cpk TEXT, csk TEXT, body BLOB NOT NULL,
    UNIQUE (pk, sk)
);
CREATE INDEX IF NOT EXISTS a ON items (apk, ask) WHERE apk IS NOT NULL;
CREATE INDEX IF NOT EXISTS b ON items (bpk, bsk) WHERE bpk IS NOT NULL;
CREATE INDEX IF NOT EXISTS c ON items (cpk, csk) WHERE cpk IS NOT NULL;
"""
_INDEX_COLUMNS: tuple[tuple[Index, int], ...] = (("a", 5), ("b", 7), ("c", 9))
_UNINDEXED = (None, None)
_AT_KEY = "FROM items WHERE pk = ? AND sk = ?"
_REVISION = f"SELECT rev {_AT_KEY}"
_KEYS_PER_READ = 8


def fetch(database: Connection, keys: Sequence[Key]) -> list[Item]:
    found: list[Item] = []
    for start in range(0, len(keys), _KEYS_PER_READ):
        page = keys[start : start + _KEYS_PER_READ]
        found += map(to_item, database.execute(_select(len(page)), sum(page, ())))
    return found


def revision(database: Connection, key: Key) -> int:
    row: tuple[int] | None = database.execute(_REVISION, key).fetchone()
    return row[0] if row else ABSENT


def in_range(database: Connection, index: Index | None, pk: str, bounds: Bounds, descending: bool) -> "closing[Any]":
    """Return a cursor over whole rows or, for an index, over the key and the position in it."""
    name = index or ""
    where, values = f"{name}pk = ? AND {name}sk {'>=' if bounds.includes_low else '>'} ?", [pk, bounds.low]
    if bounds.high is not None:
        where += f" AND {name}sk < ?"
        values.append(bounds.high)
    columns, order = f"pk, sk, {index}sk" if index else "*", "DESC" if descending else "ASC"
    return closing(database.execute(f"SELECT {columns} FROM items WHERE {where} ORDER BY {name}sk {order}", values))


def keys_after(database: Connection, last: Key) -> "closing[Any]":
    return closing(database.execute("SELECT pk, sk FROM items WHERE (pk, sk) > (?, ?) ORDER BY pk, sk", last))


def store(database: Connection, changes: Changes) -> None:
    database.executemany(f"DELETE {_AT_KEY}", [key for key, item in changes.items() if item is None])
    plain, others = [], []
    for item in filter(None, changes.values()):
        if item.indexes or item.expires_at is not None:
            others.append(_to_row(item))
        else:
            plain.append((*item.key, item.revision, item.format, item.body))
    # Binding None is slow, so most rows leave their empty columns out.
    database.executemany("INSERT OR REPLACE INTO items (pk, sk, rev, fmt, body) VALUES (?, ?, ?, ?, ?)", plain)
    database.executemany("INSERT OR REPLACE INTO items VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", others)


def purge(database: Connection, start: Key, most: int, now_seconds: int) -> Key | None:
    """Delete the expired among the next `most` rows. Return where to go on, or None at the end."""
    later = "FROM items WHERE (pk, sk) > (?, ?)"
    end = database.execute(f"SELECT pk, sk {later} ORDER BY pk, sk LIMIT 1 OFFSET {most}", start).fetchone()
    until = "AND (pk, sk) <= (?, ?)" if end else ""
    database.execute(f"DELETE {later} {until} AND ttl < ?", (*start, *(end or ()), now_seconds))
    return Key(*end) if end else None


def _to_row(item: Item) -> tuple[object, ...]:
    index = item.indexes.get
    entries = (*index("a", _UNINDEXED), *index("b", _UNINDEXED), *index("c", _UNINDEXED))
    return *item.key, item.revision, item.format, item.expires_at, *entries, item.body


def to_item(row: Any) -> Item:
    is_indexed = row[5] or row[7] or row[9]
    indexes = {name: Key(row[at], row[at + 1]) for name, at in _INDEX_COLUMNS if row[at]} if is_indexed else {}
    return Item(Key(row[0], row[1]), row[11], row[2], row[3], row[4], indexes)


@cache
def _select(keys: int) -> str:
    return " UNION ALL ".join([f"SELECT * {_AT_KEY}"] * keys)
