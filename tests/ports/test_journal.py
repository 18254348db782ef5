"""Whether an item is in the journal or has been folded into its row makes no difference to any reader."""

import sqlite3
from contextlib import closing
from random import Random

import pytest

from signoff_core.adapters.embedded import journal
from signoff_core.adapters.embedded.table import SqliteTable
from signoff_core.ports.table import (
    ABSENT,
    Check,
    Contention,
    Delete,
    IndexEntry,
    Item,
    Key,
    Put,
    Range,
    StoreFull,
)

KEYS = [Key(pk, sk) for pk in ("p", "pq", "q") for sk in ("a", "ab", "b", "z", "é", "中", "😀")]


def random_write(random, key, held):
    revision = held.revision if held else ABSENT
    expect = random.choice([None, revision, revision, revision, revision, revision + 1])
    indexes = {
        index: Key(random.choice("xy"), random.choice("abc") + "|".join(key)) for index in random.sample("abc", 2)
    }
    item = Item(key, random.randbytes(9), revision + 1, 1, random.choice([None, 7]), random.choice([{}, indexes]))
    return random.choice([Put(item, expect), Put(item, expect), Delete(key, expect), Check(key, expect or revision)])


def write_to_both(random, table, model):
    writes = [random_write(random, key, model.get(key)) for key in random.sample(KEYS, 3)]
    if any(each.expect not in (None, model[each.key].revision if each.key in model else ABSENT) for each in writes):
        with pytest.raises(Contention):
            table.transact(writes)
        return
    table.transact(writes)
    for each in writes:
        if isinstance(each, Put):
            model[each.key] = each.item
        elif isinstance(each, Delete):
            model.pop(each.key, None)


def assert_same(random, table, model):
    limit, descending, above = random.randint(1, 6), random.random() < 0.5, random.choice(["", "a", "b"])
    asked = random.sample(KEYS, 10)
    assert table.batch_get(asked) == {key: model[key] for key in asked if key in model}
    keys = sorted((key for key in model if key.pk == "p" and key.sk > above), reverse=descending)
    assert table.query(Range("p", above=above, descending=descending), limit) == [model[key] for key in keys[:limit]]
    indexed = ((item.indexes.get("b", Key("", "")), key) for key, item in model.items())
    entries = sorted((IndexEntry(sk, key) for (pk, sk), key in indexed if pk == "x" and sk > above), reverse=descending)
    assert table.query_index("b", Range("x", above=above, descending=descending), limit) == entries[:limit]
    assert table.walk("p", None, limit)[0] == sorted(key for key in model if key.pk != "q")[:limit]


@pytest.mark.parametrize("seed", range(6))
def test_two_connections_and_one_that_never_closed_agree_with_a_dictionary(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(journal, "_MOST_ITEMS", 3 + 2 * seed)
    random, model = Random(seed), {}
    tables = [SqliteTable(tmp_path / "a.db") for _ in range(2)]
    for _ in range(300):
        write_to_both(random, random.choice(tables), model)
        if random.random() < 0.03:
            random.choice(tables).fold_journal()
        if random.random() < 0.05:
            tables[1] = SqliteTable(tmp_path / "a.db")
        assert_same(random, random.choice(tables), model)
    assert list(tables[0].every_item()) == [model[key] for key in sorted(model)]


def test_closing_leaves_every_item_in_its_row_and_no_copy_of_a_deleted_one(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "_MOST_ITEMS", 3)
    with closing(SqliteTable(tmp_path / "a.db")) as table:
        for key in KEYS[:6]:
            table.transact([Put(Item(key, b"secret", 1, 1))])
        table.batch_write([Delete(key) for key in KEYS[1:6]])
    with closing(sqlite3.connect(tmp_path / "a.db")) as database:
        assert database.execute("SELECT pk, sk FROM items").fetchall() == KEYS[:1]
        assert database.execute("SELECT * FROM journal").fetchall() == []


def test_a_row_that_another_program_edits_is_read_afresh(tmp_path):
    with closing(SqliteTable(tmp_path / "a.db")) as table:
        table.transact([Put(Item(KEYS[0], b"1", 1, 1))])
        table.fold_journal()
        assert table.batch_get(KEYS)[KEYS[0]].body == b"1"
        with closing(sqlite3.connect(tmp_path / "a.db")) as other, other:
            other.execute("UPDATE items SET body = x'32'")
        assert table.batch_get(KEYS)[KEYS[0]].body == b"2"


def test_a_fold_that_finds_the_disk_full_loses_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "_MOST_ITEMS", 3)
    items = [Item(key, bytes(20_000), 1, 1) for key in KEYS[:5]]
    with closing(SqliteTable(tmp_path / "a.db")) as table:
        table.transact([Put(item) for item in items[:4]])
        table._database.execute("PRAGMA max_page_count = 1")
        table.fold_journal()
        with pytest.raises(StoreFull):
            table.transact([Put(items[4])])
        assert table.query(Range("p"), 10) == items[:4]
        table._database.execute("PRAGMA max_page_count = 10000")
        table.transact([Put(items[4])])
        assert table.query(Range("p"), 10) == items
