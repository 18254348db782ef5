"""A filtered page whose cost does not depend on how rare the matches are."""

from collections.abc import Callable
from itertools import islice
from typing import TypeVar

from signoff_core.ports.table import Range
from signoff_core.store.paging import resume, write_cursor
from signoff_core.store.session import Session
from signoff_core.wire.common import PageQuery

T = TypeVar("T")

MOST_ROWS_READ = 1000


def sift(
    session: Session, span: Range, kind: type[T], query: PageQuery, wanted: Callable[[T], bool]
) -> tuple[list[T], str | None]:
    """The page may be short, or empty, and still have a cursor."""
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
