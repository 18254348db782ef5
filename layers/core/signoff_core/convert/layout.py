"""Places for steps that their file does not draw."""

from collections import defaultdict

from signoff_core.convert.routes import forward_links
from signoff_core.convert.sketch import Box, Sketch

WIDTH, HEIGHT = 200, 64
_COLUMN, _ROW, _MARGIN = 300, 130, 40
_SMALL, _GAP = 40, 20


def lay_out(sketch: Sketch) -> None:
    """From top to bottom, a row for each distance from the start."""
    forward = forward_links(sketch)
    rows: dict[str, int] = defaultdict(int)
    for step_id, links in forward.items():
        for link in links:
            rows[link.target] = max(rows[link.target], rows[step_id] + 1)
    # A link that passes rows holds a column open in each of them, so that it does not run under a step.
    wishes: dict[str, list[float]] = defaultdict(list)
    taken: dict[int, set[int]] = defaultdict(set)
    columns: dict[str, int] = {}
    for step_id in sorted(forward, key=lambda step_id: rows[step_id]):
        wished = wishes[step_id] or [0]
        row = rows[step_id]
        column = columns[step_id] = _take(taken, range(row, row + 1), round(sum(wished) / len(wished)))
        for position, link in enumerate(links := forward[step_id]):
            wish = column + 2 * position - (len(links) - 1)
            wishes[link.target].append(_take(taken, range(row + 1, rows[link.target]), wish))
    left = min(columns.values(), default=0)
    for step in sketch.steps.values():
        x = _MARGIN + (columns[step.id] - left) * _COLUMN // 2
        step.box = Box(x, _MARGIN + rows[step.id] * _ROW, WIDTH, HEIGHT)
    for link in sketch.links:
        link.route = []


def fit_in(sketch: Sketch) -> None:
    """Put each step that the conversion added under one that leads to it, leaving the file's drawing as it is."""
    boxes = [step.box for step in sketch.steps.values() if step.box]
    for step_id in forward_links(sketch):
        if (step := sketch.steps[step_id]).box is None:
            beside = next((box for link in sketch.entering(step_id) if (box := sketch.steps[link.source].box)), None)
            x, y = (beside.x, beside.y + beside.height + _GAP) if beside else (_MARGIN, _MARGIN)
            for other in sorted(boxes, key=lambda box: box.y):
                if _touch(Box(x, y, _SMALL, _SMALL), other):
                    y = other.y + other.height + _GAP
            step.box = Box(x, y, _SMALL, _SMALL)
            boxes.append(step.box)


def _take(taken: dict[int, set[int]], rows: range, column: int) -> int:
    """The first free column from the one wished for. Columns are half a step wide, so that a fork can be centred."""
    while any(column in taken[row] for row in rows):
        column += 1
    for row in rows:
        taken[row] |= {column - 1, column, column + 1}
    return column


def _touch(a: Box, b: Box) -> bool:
    return a.x < b.x + b.width and b.x < a.x + a.width and a.y < b.y + b.height and b.y < a.y + a.height
