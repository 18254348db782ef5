"""The check for gaps and overlaps of a decision table of 2,000 rows, in three shapes."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise, product
from pathlib import Path

from benchmarks.figures import Figure, in_turns, ms, timed
from signoff_core.model.tables import TableContent, TableInput, TableOutput, TableRow
from signoff_core.process.tables import coverage
from signoff_core.process.tables.table import Table

SHAPES = {"one input": (2000,), "three inputs": (20, 10, 10), "six inputs": (5, 5, 5, 4, 2, 2)}


def bands(count: int, shift: int) -> list[str]:
    """Return tests that cover every number once."""
    bounds = [number * 1000 + shift for number in range(1, count)]
    return [f"< {bounds[0]}", *(f"[{low}..{high})" for low, high in pairwise(bounds)), f">= {bounds[-1]}"]


def content(shape: tuple[int, ...]) -> TableContent:
    """Each band of the first input has its own bounds in the others, as cost centres have their own limits."""
    rows = (
        TableRow((first, *rest), (1,))
        for shift, first in enumerate(bands(shape[0], 0))
        for rest in product(*(bands(count, shift) for count in shape[1:]))
    )
    inputs = tuple(TableInput(f"field{number}", "number") for number in range(len(shape)))
    return TableContent(inputs=inputs, outputs=(TableOutput("out", "number"),), rows=tuple(rows))


def check(table: TableContent) -> None:
    if problems := coverage.problems(Table("matrix", table)):
        raise RuntimeError(f"The benchmark's table was refused: {problems[0].message}")


def measure(directory: Path) -> Iterator[Figure]:
    for name, shape in SHAPES.items():
        (seconds,) = in_turns(partial(timed, partial(check, content(shape))), rounds=5)
        yield Figure(f"Table check: 2,000 rows, {name}", ms(seconds), "", "", "at most 2 s", seconds <= 2)
