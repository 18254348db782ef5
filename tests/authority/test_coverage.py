"""The check for gaps and overlaps, against trying every input."""

from decimal import Decimal
from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from signoff_core.model.tables import TableContent, TableInput, TableOutput, TableRow
from signoff_core.process.tables import coverage
from signoff_core.process.tables.table import Table

# Each test is written twice: as a cell, and as what it should mean.
ORDERED = [
    *((f"{op} {n}", f"x {op} {n}") for op in ("<", "<=", ">", ">=") for n in (0, 1, 2)),
    *(
        (f"{a}0..2{b}", f"0 {low} x {high} 2")
        for a, low in (("[", "<="), ("(", "<"))
        for b, high in (("]", "<="), (")", "<"))
    ),
    ("1", "x == 1"),
    ("0, 2", "x in (0, 2)"),
    ("< 1, [0..2]", "x <= 2"),
]
TESTS = {
    "number": ORDERED,
    "integer": ORDERED,
    "string": [('"a"', "x == 'a'"), ('"b"', "x == 'b'"), ('"a","other"', "x in ('a', 'other')")],
    "boolean": [("true", "x"), ("false", "not x")],
}
VALUES = {
    "number": [Decimal(n) / 2 for n in range(-1, 6)],
    "integer": range(-1, 4),
    "string": ["a", "b", "other", "z"],
    "boolean": [False, True],
}


@st.composite
def tables(draw):
    kinds = draw(st.lists(st.sampled_from(list(TESTS)), min_size=1, max_size=3))
    cells = [
        st.just(("-", "True")) | st.sampled_from([*TESTS[kind], *((f"not({a})", f"not ({b})") for a, b in TESTS[kind])])
        for kind in kinds
    ]
    return kinds, draw(st.lists(st.tuples(*cells), max_size=5))


@settings(max_examples=300)
@given(tables())
def test_the_check_agrees_with_brute_force(drawn):
    kinds, rows = drawn
    tests = [[eval(f"lambda x: {meaning}") for _, meaning in row] for row in rows]

    def fault(values):
        matching = sum(all(test(value) for test, value in zip(row, values, strict=True)) for row in tests)
        return {0: "TABLE_GAP", 1: None}.get(matching, "TABLE_OVERLAP")

    content = TableContent(
        inputs=tuple(TableInput(f"f{n}", kind) for n, kind in enumerate(kinds)),
        outputs=(TableOutput("out", "number"),),
        rows=tuple(TableRow(tuple(text for text, _ in row), (1,)) for row in rows),
    )
    found = coverage.problems(Table("t", content))
    assert {each.code for each in found} == set(map(fault, product(*map(VALUES.get, kinds)))) - {None}
    assert all(fault(each.sample.values()) == each.code for each in found)
