"""One row for each request, with a column for each field, and one row for each of its line items."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime

from signoff_core.conditions.scope import ITEM, has_date_format
from signoff_core.model import exact
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.times import to_datetime
from signoff_core.services.exports.context import REQUEST_HEADINGS, Cells, Context
from signoff_core.services.instances import views

SHEET, _LINES_SHEET = "Requests", "Line items"
HEADINGS = (*REQUEST_HEADINGS, "Version", "Starter", "Starter id", "Started (UTC)", "Ended (UTC)", "Business key", "Id")
_LINE_HEADINGS = ("Number", "List", "Line")
LINES_SUFFIX = "\0"
"""Marks the column of a list that is also on the sheet of line items."""


def rows(context: Context) -> Iterator[tuple[str, Cells]]:
    state, header, seen = context.state, context.state.header, context.opened.seen
    times = (to_datetime(state.started_at), views.time_or_none(state.ended_at))
    own = (header.version, context.name(header.starter), header.starter, *times, header.business_key, header.id)
    row = context.request_cells() | dict(zip(HEADINGS[len(REQUEST_HEADINGS) :], own, strict=True))
    data, lines = seen.filtered(context.opened.instance.data), list[Cells]()
    roots = [each for each in (seen.process.schema, *(f.schema for f in seen.process.frozen.forms.values())) if each]
    for path, value in _leaves(data, ()):
        is_table = bool(value) and isinstance(value, list) and all(isinstance(line, dict) for line in value)
        row[_heading(path, HEADINGS) + LINES_SUFFIX * is_table] = _typed(value, roots, path)
        for number, line in enumerate(value if is_table else (), 1):
            cells = {_heading(p, _LINE_HEADINGS): _typed(v, roots, (*path, ITEM, *p)) for p, v in _leaves(line, ())}
            lines.append(dict(zip(_LINE_HEADINGS, (header.number, ".".join(path), number), strict=True)) | cells)
    yield SHEET, row
    yield from ((_LINES_SHEET, line) for line in lines)


def _leaves(value: Json, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Json]]:
    if isinstance(value, dict):
        for name, part in value.items():
            yield from _leaves(part, (*path, name))
    elif value != []:
        yield path, value


def _heading(path: tuple[str, ...], taken: Sequence[str]) -> str:
    """A column has its field's name, which is the same in every version and language."""
    name = ".".join(each.replace(".", "\\.").replace(LINES_SUFFIX, "") for each in path) or "input"
    return f"data.{name}" if name in taken or name.startswith("data.") else name


def _typed(value: Json, roots: Sequence[JsonObject], path: tuple[str, ...]) -> object:
    if isinstance(value, list):
        return ", ".join(value) if all(isinstance(each, str) for each in value) else exact.dumps(value).decode()
    if isinstance(value, str) and value[:4].isdigit() and any(has_date_format(root, path) for root in roots):
        with suppress(ValueError, OverflowError):
            return (
                date.fromisoformat(value) if len(value) == 10 else datetime.fromisoformat(value.upper()).astimezone(UTC)
            )
    return value
