"""Transactions that wait for the database together are committed together."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from signoff_core.adapters.embedded.table import SqliteTable
from signoff_core.ports.table import ABSENT, Contention, Item, Key, Put, StoreFault
from tests.host.processes import eventually


def create(*names):
    return [Put(Item(Key("p", name), b"1", 1, 1), ABSENT) for name in names]


@pytest.fixture
def table(tmp_path):
    with closing(SqliteTable(tmp_path / "a.db")) as table:
        yield table


def together(table, transactions):
    """Return each one's error, and the statements that were run."""
    statements = []
    table._database.set_trace_callback(statements.append)
    with ThreadPoolExecutor(len(transactions)) as pool, table._access.lock:
        results = []
        for writes in transactions:
            results.append(pool.submit(table.transact, writes))
            eventually(lambda: len(table._waiting) == len(results))
        assert not any(each.done() for each in results)
    return [type(each.exception()) if each.exception() else None for each in results], statements


def stored(tmp_path):
    with closing(SqliteTable(tmp_path / "a.db")) as other:
        return [item.key.sk for item in other.every_item()]


def test_they_share_one_commit_and_a_loser_leaves_nothing_behind(table, tmp_path):
    errors, statements = together(table, [create("a"), create("b", "a"), create("c")])
    assert (errors, statements.count("COMMIT"), stored(tmp_path)) == ([None, Contention, None], 1, ["a", "c"])


def test_when_the_group_fails_nobody_is_told_that_theirs_is_stored(table, tmp_path):
    table._database.execute("CREATE TRIGGER t AFTER INSERT ON journal BEGIN SELECT RAISE(FAIL, 'no'); END")
    assert (together(table, [create("a"), create("b")])[0], stored(tmp_path)) == ([StoreFault] * 2, [])
    assert list(table.every_item()) == []
