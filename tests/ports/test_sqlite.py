"""What only the embedded table can be asked for."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from signoff_core.adapters.embedded.files import write_durably
from signoff_core.adapters.embedded.table import SqliteTable
from signoff_core.ports.table import Contention, Item, Key, Put, Range, StoreFault


def test_racing_threads_on_two_connections_lose_no_acknowledged_write(tmp_path):
    tables = [SqliteTable(tmp_path / "items.db") for _ in range(2)]
    counter = Key("p", "counter")
    tables[0].transact([Put(Item(counter, b"", 1, 1))])

    def increment(number):
        table = tables[number % 2]
        while True:
            seen = table.batch_get([counter])[counter].revision
            with suppress(Contention):
                mark = Item(Key("marks", f"{seen}|{number}"), b"", 1, 1)
                return table.transact([Put(mark), Put(Item(counter, b"", seen + 1, 1), seen)])

    with ThreadPoolExecutor(16) as pool:
        list(pool.map(increment, range(100)))
    assert tables[0].batch_get([counter])[counter].revision == 101
    assert len(tables[1].query(Range("marks"), 1000)) == 100


def test_purging_deletes_all_that_has_expired_and_nothing_else():
    table = SqliteTable(":memory:")
    expiries = [None, 99, 100]
    for start in range(0, 4500, 100):
        table.transact([Put(Item(Key("p", str(n)), b"", 1, 1, expiries[n % 3])) for n in range(start, start + 100)])
    table.purge(100)
    assert {int(each.key.sk) for each in table.query(Range("p"), 5000)} == {n for n in range(4500) if n % 3 != 1}


def test_a_database_error_is_a_store_fault():
    table = SqliteTable(":memory:")
    table.close()
    with pytest.raises(StoreFault):
        table.batch_get([Key("p", "s")])
    with pytest.raises(StoreFault):
        table.transact([Put(Item(Key("p", "s"), b"", 1, 1))])


def test_writes_are_flushed_past_the_drives_cache_on_macos(tmp_path, monkeypatch):
    assert SqliteTable(tmp_path / "items.db")._database.execute("PRAGMA fullfsync").fetchall() == [(1,)]
    asked = []
    monkeypatch.setattr("fcntl.F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr("fcntl.fcntl", lambda _, command: asked.append(command))
    write_durably(tmp_path / "file", b"content")
    assert asked == [51, 51]
