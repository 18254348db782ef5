"""Pages of a range, with opaque cursors."""

import base64
from typing import TypeVar

from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg
from signoff_core.ports.table import SORT_KEY_BYTES, Range
from signoff_core.store.session import Session, after

T = TypeVar("T")


def page(session: Session, span: Range, kind: type[T], limit: int, cursor: str) -> tuple[list[T], str | None]:
    """The records of one page, and the cursor of the next if there is one."""
    rows = session.query(resume(span, cursor), kind, limit + 1)
    return [row.record for row in rows[:limit]], write_cursor(rows[limit - 1].sk) if len(rows) > limit else None


def resume(span: Range, cursor: str) -> Range:
    return after(span, read_cursor(cursor)) if cursor else span


def write_cursor(position: str) -> str:
    return base64.urlsafe_b64encode(position.encode()).decode().rstrip("=")


def read_cursor(cursor: str) -> str:
    try:
        position = base64.b64decode(cursor + "=" * (-len(cursor) % 4), b"-_", validate=True).decode()
    except ValueError:
        position = ""
    if not 0 < len(position.encode()) <= SORT_KEY_BYTES:
        raise InvalidArgument(msg("common.bad_cursor"))
    return position
