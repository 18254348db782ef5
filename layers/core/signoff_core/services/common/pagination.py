"""The paginator. Every list in the API gets its pages and its cursors here."""

import base64
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, Protocol, TypeVar

from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg
from signoff_core.ports.table import SORT_KEY_BYTES
from signoff_core.store.codec import Damaged
from signoff_core.store.session import Session
from signoff_core.store.spans import Span
from signoff_core.wire.common import Page

R = TypeVar("R")
T = TypeVar("T")

MOST_ROWS_READ = 1000
_PAGE_BYTES = 2 * 1024 * 1024
_FILTERED_READ = 50

ENOUGH: Any = object()
"""A source yields this in place of a row to end the page, when it has read as far as one call may."""


class Paging(Protocol):
    @property
    def limit(self) -> int: ...
    @property
    def cursor(self) -> str: ...


def paginate(
    query: Paging,
    rows_after: Callable[[str], Iterable[tuple[str, R]]],
    view: Callable[[R], T | None],
    most_read: int = 0,
) -> Page[T]:
    """Return one page. `rows_after` yields each row after a position, and `view` returns None to leave a row out.

    A page's cost and size are bounded, so it may be short, or even empty, and still have a cursor.
    """
    items: list[T] = []
    size, last = 0, _position_in(query.cursor)
    for read, (position, row) in enumerate(rows_after(last)):
        is_full = len(items) == query.limit or read == (most_read or MOST_ROWS_READ) or size > _PAGE_BYTES
        last = last if is_full else position
        if is_full or row is ENOUGH:
            return Page(items, base64.urlsafe_b64encode(last.encode()).decode().rstrip("="))
        # The store has reported a damaged record, and it must not hide the others.
        with suppress(Damaged):
            if (item := view(row)) is not None:
                items.append(item)
                size += len(exact.dumps(item))
    return Page(items, None)


def page_of_span(
    session: Session, span: Span[R], query: Paging, view: Callable[[R], T], wanted: Callable[[R], bool] | None = None
) -> Page[T]:
    batch = max(query.limit + 1, _FILTERED_READ if wanted else 0)
    return paginate(
        query,
        lambda position: span.after(position).skipping_damaged().rows(session, batch),
        lambda record: view(record) if wanted is None or wanted(record) else None,
    )


def page_of(items: Mapping[str, T], query: Paging) -> Page[T]:
    """Return a page, in key order, of a small collection that is already in memory."""
    return paginate(query, lambda position: ((key, items[key]) for key in sorted(items) if key > position), as_stored)


def as_stored(record: T) -> T:
    return record


def bad_cursor() -> InvalidArgument:
    return InvalidArgument(msg("common.bad_cursor"))


def _position_in(cursor: str) -> str:
    try:
        position = base64.b64decode(cursor + "=" * (-len(cursor) % 4), b"-_", validate=True).decode()
    except ValueError:
        raise bad_cursor() from None
    if len(position.encode()) > SORT_KEY_BYTES or (cursor and not position):
        raise bad_cursor()
    return position
