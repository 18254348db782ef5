"""Commits that share one sync: nobody else sees them, and nobody is answered, before they are durable."""

import sqlite3
from contextlib import closing
from functools import partial

import pytest

from signoff_core.adapters.embedded.table import SqliteTable
from signoff_core.ports.table import ABSENT, Contention, Delete, Item, Key, Put, Range, StoreFault

A, B, C = (Key("things", name) for name in "abc")


@pytest.fixture
def table(tmp_path):
    with closing(SqliteTable(tmp_path / "table.db")) as table:
        yield table


@pytest.fixture
def on_disk(tmp_path, table):
    with closing(SqliteTable(tmp_path / "table.db")) as other:
        yield lambda: sorted(other.batch_get([A, B, C]))


def create(table, key):
    try:
        table.transact([Put(Item(key, b"1", 1, 1), ABSENT)])
    except Contention:
        return "taken"
    return "made"


def refuse(table, action):
    table._database.set_authorizer(lambda asked, what, *_: sqlite3.SQLITE_DENY * ((asked, what) == action))


def test_deferred_commits_see_each_other_and_reach_the_disk_in_one_commit(table, on_disk):
    statements = []
    table._database.set_trace_callback(statements.append)
    waits = [table.deferring_sync(partial(create, table, key)) for key in (A, B, A)]
    assert on_disk() == []
    assert (waits[2](), on_disk()) == ("taken", [A, B])
    assert ([wait() for wait in waits], statements.count("COMMIT")) == (["made", "made", "taken"], 1)
    assert sum(each.startswith("INSERT INTO journal") for each in statements) == 1


@pytest.mark.parametrize(
    "use",
    [
        lambda table: table.batch_get([C]),
        lambda table: table.query(Range("things"), 9),
        lambda table: table.batch_write([Delete(C)]),
        SqliteTable.fold_journal,
    ],
)
def test_any_other_use_of_the_table_makes_them_durable_first(table, on_disk, use):
    table.deferring_sync(partial(create, table, A))
    use(table)
    assert on_disk() == [A]


@pytest.mark.parametrize("action", [(sqlite3.SQLITE_INSERT, "journal"), (sqlite3.SQLITE_TRANSACTION, "COMMIT")])
def test_a_failed_sync_fails_all_who_wrote_or_saw_it_and_nobody_else(table, on_disk, action):
    earlier = table.deferring_sync(partial(create, table, A))
    table.batch_get([A])
    lost = [table.deferring_sync(work) for work in (partial(create, table, B), partial(table.batch_get, [B]))]
    refuse(table, action)
    assert list(table.batch_get([A, B])) == [A]
    table._database.set_authorizer(None)
    for wait in lost:
        with pytest.raises(StoreFault):
            wait()
    assert (earlier(), create(table, C), on_disk()) == ("made", "made", [A, C])


@pytest.mark.parametrize("use", [lambda table: table.batch_get([C]), lambda table: create(table, C)])
def test_work_cannot_build_on_a_commit_that_has_been_lost(table, on_disk, use):
    def work():
        create(table, A)
        refuse(table, (sqlite3.SQLITE_READ, "items"))
        with pytest.raises(StoreFault):
            use(table)
        table._database.set_authorizer(None)
        with pytest.raises(StoreFault):
            create(table, B)

    wait = table.deferring_sync(work)
    with pytest.raises(StoreFault):
        wait()
    assert on_disk() == []


def test_a_purge_keeps_what_has_yet_to_be_synced(table, on_disk):
    table.deferring_sync(lambda: (create(table, A), table.purge(0)))()
    assert on_disk() == [A]
