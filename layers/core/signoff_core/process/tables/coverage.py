"""Gaps and overlaps in a decision table.

Each column is cut into pieces within which no cell changes its answer, and each piece gets the set of rows that accept
it, as the bits of an integer. Intersecting these sets column by column gives every different way in which an input can
match. An empty set is a gap, and a set of several rows is an overlap.
"""

import math
from bisect import bisect_left, bisect_right
from datetime import date
from decimal import localcontext
from itertools import accumulate, count, islice, pairwise
from operator import xor
from typing import Any

from signoff_core.model import exact, limits
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.problems import Problem
from signoff_core.model.tables import InputType
from signoff_core.process.tables.cells import Cell
from signoff_core.process.tables.table import Table

_SHOWN = 10
_MOST_INTERSECTIONS = 20_000_000
_MOST_SETS = 100_000


def problems(table: Table) -> list[Problem]:
    """Return the first few faults of each kind."""
    if table.problems:
        return table.problems[: 10 * _SHOWN]
    content = table.content
    columns = {each.field: _pieces([row[n] for row in table.cells], each.type) for n, each in enumerate(content.inputs)}
    gaps: list[JsonObject] = []
    # Each set of rows comes with an input that leads to it. The sample's other fields start as anything.
    sets = {(1 << len(table.cells)) - 1: {field: next(iter(pieces.values())) for field, pieces in columns.items()}}
    spent = 0
    for field, pieces in sorted(columns.items(), key=lambda column: len(column[1])):
        narrower: dict[int, JsonObject] = {}
        for rows, sample in sets.items():
            met = dict(zip(map(rows.__and__, pieces), pieces.values(), strict=True))
            if 0 in met and not content.partial:
                gaps.append(sample | {field: met[0]})
            narrower |= {
                found: sample | {field: value} for found, value in met.items() if found and found not in narrower
            }
            spent += len(pieces)
            if spent > _MOST_INTERSECTIONS or len(narrower) > _MOST_SETS:
                return [Problem.of("TABLE_TOO_COMPLEX", msg("table.too_complex"))]
        sets = narrower
    found = [
        Problem.of("TABLE_GAP", msg("table.gap", sample=_shown(sample)), sample=sample) for sample in gaps[:_SHOWN]
    ]
    overlaps = (
        (rows, sample) for rows, sample in sets.items() if rows.bit_count() > 1 and content.hit_policy == "unique"
    )
    for rows, sample in islice(overlaps, _SHOWN):
        named = [number + 1 for number in range(rows.bit_length()) if rows >> number & 1][:_SHOWN]
        found.append(
            Problem.of("TABLE_OVERLAP", msg("table.overlap", rows=named, sample=_shown(sample)), sample=sample)
        )
    return found


def _pieces(cells: list[Cell], kind: InputType) -> dict[int, Json]:
    """Return each different set of rows that accept some value of the column, with such a value."""
    points = _points(cells, kind)
    # A row's bit is flipped where it starts to accept, and again where it stops.
    flips = [0] * (len(points) + 1)
    for number, cell in enumerate(cells):
        spans = sorted(
            (
                0 if each.low is None else (bisect_right if each.low_open else bisect_left)(points, each.low),
                len(points)
                if each.high is None
                else (bisect_left if each.high_open else bisect_right)(points, each.high),
            )
            for each in cell.ranges
        )
        reached = 0
        for start, stop in spans:
            if stop > max(start, reached):
                flips[max(start, reached)] ^= 1 << number
                flips[reached := stop] ^= 1 << number
        flips[0] ^= cell.negated << number
    pieces: dict[int, Json] = {}
    for point, rows in zip(points, accumulate(flips, xor), strict=False):
        if rows not in pieces:
            pieces[rows] = date.fromordinal(point).isoformat() if kind == "date" else point
    return pieces


def _points(cells: list[Cell], kind: InputType) -> list[Any]:
    """Return, in order, each value that a cell names and one value from each stretch between them."""
    ends: set[Any] = {end for cell in cells for each in cell.ranges for end in each[:2] if end is not None}
    if kind == "boolean":
        return [False, True]
    if kind == "string":
        return sorted({*ends, next(text for n in count() if (text := f"other{n or ''}") not in ends)})
    whole = {
        math.floor(end) + step
        for end in ends or [date(2030, 1, 15).toordinal() * (kind == "date")]
        for step in (-1, 0, 1)
    }
    if kind != "number":
        return sorted(day for day in whole if kind != "date" or 0 < day <= date.max.toordinal())
    with localcontext(prec=3 * limits.NUMBER_DIGITS):
        return sorted(whole | ends | {(low + high) / 2 for low, high in pairwise(sorted(ends)) if high - low <= 1})


def _shown(sample: JsonObject) -> str:
    return ", ".join(f"{field} = {exact.dumps(value).decode()}" for field, value in sample.items())
