"""What both tables promise."""

import itertools

import pytest

from signoff_core.ports.table import (
    ABSENT,
    ITEM_BYTES,
    Check,
    Contention,
    Delete,
    IndexEntry,
    Item,
    Key,
    OverLimit,
    Put,
    Range,
)

A, B, MISSING = Key("p", "a"), Key("p", "b"), Key("p", "missing")
SORT_KEYS = [
    "a",
    "a|",
    "a|1",
    "a|2",
    "a|\U0010ffff",
    "a|\U0010ffffz",
    "a}",
    "b",
    "Z",
    "é",
    "审批",
    "\ud7ffx",
    "\uffee",
    "😀",
]


def item(key, revision=1, body=b"body", **more):
    return Item(key, body, revision, 1, **more)


def test_an_item_comes_back_as_it_was_put(table):
    stored = Item(Key("公司|1", "x"), bytes(range(256)), 7, 2, 4_000_000_000, {"a": Key("i", "j"), "c": Key("k", "l")})
    table.transact([Put(stored)])
    assert table.batch_get([stored.key]) == {stored.key: stored}
    assert table.query(Range("公司|1"), 5) == [stored]


def test_a_batch_of_any_size_gives_the_items_that_exist(table):
    table.transact([Put(item(A)), Put(item(B))])
    assert table.batch_get([A, *(Key("q", str(n)) for n in range(250)), B]).keys() == {A, B}
    assert table.batch_get([MISSING]) == table.batch_get([]) == {}


def test_a_batch_writes_and_deletes_any_number_of_items_whether_they_exist_or_not(table):
    table.transact([Put(item(A)), Put(item(B))])
    table.batch_write([])
    added = [item(Key("r", f"{n:03}"), indexes={"a": Key("listed", f"{n:03}")}) for n in range(60)]
    table.batch_write([*(Delete(Key("q", str(n))) for n in range(60)), Delete(A), *map(Put, added)])
    assert table.batch_get([A, B]).keys() == {B}
    assert table.query(Range("r"), 100) == added


@pytest.mark.parametrize("key", [Key("", "a"), Key("p", ""), Key("p" * 2049, "a"), Key("p", "é" * 513)])
def test_a_key_that_cannot_be_stored_is_refused_on_write_and_absent_on_read(table, key):
    for write in (Put(item(key)), Delete(key), Put(item(A, indexes={"a": key}))):
        with pytest.raises(OverLimit):
            table.transact([write])
    assert table.batch_get([key]) == {}
    assert table.query(Range(key.pk, key.sk), 1) == table.query_index("a", Range(key.pk, key.sk), 1) == []


@pytest.mark.parametrize("company", [[], [Put(item(B))]], ids=["alone", "in a transaction"])
@pytest.mark.parametrize(
    ("write", "holds"),
    [
        (Put(item(A, 2), 1), True),
        (Put(item(A, 2), None), True),
        (Put(item(A, 3), 2), False),
        (Put(item(A, 2), ABSENT), False),
        (Put(item(MISSING), ABSENT), True),
        (Put(item(MISSING, 2), 1), False),
        (Delete(A, 1), True),
        (Delete(A, 2), False),
        (Delete(A, ABSENT), False),
        (Delete(MISSING), True),
        (Delete(MISSING, 1), False),
        (Check(A, 1), True),
        (Check(A, 2), False),
        (Check(A, ABSENT), False),
        (Check(MISSING, ABSENT), True),
        (Check(MISSING, 1), False),
    ],
)
def test_all_is_written_if_every_condition_holds_and_otherwise_nothing(table, company, write, holds):
    expected = {A: item(A)}
    table.transact([Put(item(A))])
    if holds:
        table.transact([*company, write])
        expected |= {each.key: each.item for each in [*company, write] if isinstance(each, Put)}
        if isinstance(write, Delete):
            expected.pop(write.key, None)
    else:
        with pytest.raises(Contention):
            table.transact([*company, write])
    assert table.batch_get([A, B, MISSING]) == expected


@pytest.mark.parametrize(
    "writes",
    [
        [Put(item(Key("p", str(n)))) for n in range(101)],
        [Put(item(A)), Check(A, ABSENT)],
        [Put(item(A, body=bytes(ITEM_BYTES + 1 - item(A, body=b"").size)))],
        [Put(item(Key("p", str(n)), body=bytes(390 * 1024))) for n in range(11)],
    ],
    ids=["101 items", "one item twice", "a byte over 400 KB", "over 4 MB"],
)
def test_a_transaction_past_a_limit_writes_nothing(table, writes):
    with pytest.raises(OverLimit):
        table.transact(writes)
    assert table.query(Range("p"), 1) == []


def test_a_transaction_may_hold_a_hundred_items_or_none(table):
    table.transact([])
    table.transact([Put(item(Key("p", str(n)))) for n in range(100)])
    assert len(table.query(Range("p"), 500)) == 100


def test_a_range_is_read_in_utf8_order_strictly_between_its_bounds(table):
    table.transact([Put(item(Key(pk, sk), indexes={"b": Key(f"of {pk}", sk)})) for pk in "pq" for sk in SORT_KEYS])
    prefixes = ["", "a|", "a|\U0010ffff", "\ud7ff", "none"]
    bounds = [None, "", "a|1", "é", "a|" + "x" * 2000]
    for prefix, above, below, descending in itertools.product(prefixes, bounds, bounds, [False, True]):
        within = [
            sk for sk in SORT_KEYS if sk.startswith(prefix) and (above or "") < sk and (below is None or sk < below)
        ]
        expected = sorted(within, key=str.encode, reverse=descending)[:3]
        span = Range("p", prefix, above, below, descending)
        assert [each.key.sk for each in table.query(span, 3)] == expected, span
        if descending:
            entries = table.query_index("b", Range("of p", prefix, above, below, descending), 3)
            assert entries == [IndexEntry(sk, Key("p", sk)) for sk in expected], span


def test_a_page_is_full_even_when_it_passes_one_megabyte(table):
    for n in range(5):
        table.transact([Put(item(Key("p", str(n)), body=bytes(380 * 1024)))])
    assert [each.key.sk for each in table.query(Range("p"), 4)] == ["0", "1", "2", "3"]


def test_an_index_follows_its_item(table):
    def listed():
        return [name for name in "abc" if table.query_index(name, Range("i"), 5) == [IndexEntry("1", A)]]

    table.transact([Put(item(A, indexes={"a": Key("i", "1"), "b": Key("i", "1")})), Put(item(B))])
    assert listed() == ["a", "b"]
    table.transact([Put(item(A, 2, indexes={"c": Key("i", "1")}), 1)])
    assert listed() == ["c"]
    table.transact([Delete(A)])
    assert listed() == []


def test_a_walk_gives_every_key_under_a_prefix_once(table):
    keys = [Key(f"n|archived|{number}", "-") for number in range(7)]
    for key in [*keys, Key("n|archivee", "-"), Key("m|archived|1", "-")]:
        table.transact([Put(Item(key, b"1", 1, 1))])
    found, cursor = table.walk("n|archived|", None, 3)
    while cursor:
        page, cursor = table.walk("n|archived|", cursor, 3)
        found += page
    assert sorted(found) == keys
