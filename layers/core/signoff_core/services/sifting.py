"""Pages that are not a plain range of the table."""

from collections.abc import Callable, Mapping
from itertools import islice
from typing import TypeVar

from signoff_core.ports.table import Range
from signoff_core.store.paging import read_cursor, resume, write_cursor
from signoff_core.store.session import Session
from signoff_core.wire.common import Page, PageQuery

T = TypeVar("T")

MOST_ROWS_READ = 1000


def sift(
    session: Session, span: Range, kind: type[T], query: PageQuery, wanted: Callable[[T], bool]
) -> tuple[list[T], str | None]:
    """A filtered page at a bounded cost. It may be short, or empty, and still have a cursor."""
    found: list[T] = []
    rows = session.walk(resume(span, query.cursor), kind, page=max(query.limit + 1, 50))
    position = ""
    for row in islice(rows, MOST_ROWS_READ):
        position = row.sk
        if wanted(row.record):
            found.append(row.record)
        if len(found) == query.limit:
            break
    return found, write_cursor(position) if next(rows, None) else None


def page_of(items: Mapping[str, T], query: PageQuery) -> Page[T]:
    """A page, in key order, of a small collection that is already in memory."""
    above = read_cursor(query.cursor) if query.cursor else ""
    keys = sorted(key for key in items if key > above)
    cursor = write_cursor(keys[query.limit - 1]) if len(keys) > query.limit else None
    return Page([items[key] for key in keys[: query.limit]], cursor)
