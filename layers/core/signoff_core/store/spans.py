"""Reading a range of records in order."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from msgspec.structs import replace

from signoff_core.ports.table import Index, Range
from signoff_core.store.keys import ItemKey
from signoff_core.store.session import Session

T = TypeVar("T")

_PAGE = 200


class Row(NamedTuple, Generic[T]):
    position: str
    record: T


@dataclass(frozen=True, slots=True)
class Span(Generic[T]):
    """The records of one partition of the table or of an index. A record's position is its sort key there."""

    range: Range
    kind: type[T]
    index: Index | None = None

    def after(self, position: str) -> "Span[T]":
        """Return what follows a position in this span's order. The empty position is the beginning."""
        if not position:
            return self
        return self.below(position) if self.range.descending else self.above(position)

    def above(self, position: str | None) -> "Span[T]":
        return self._with(above=position)

    def below(self, position: str | None) -> "Span[T]":
        return self._with(below=position)

    def starting_with(self, prefix: str) -> "Span[T]":
        return self._with(prefix=self.range.prefix + prefix)

    def ascending(self) -> "Span[T]":
        return self._with(descending=False)

    def positions(self, session: Session, limit: int) -> list[str]:
        """Return the first positions, in one round trip and without decoding any record."""
        if self.index:
            return [entry.sk for entry in session.query_index(self.index, self.range, limit)]
        return [item.key.sk for item in session.query(self.range, limit)]

    def all_positions(self, session: Session, page: int = _PAGE) -> Iterator[str]:
        span = self
        while positions := span.positions(session, page):
            yield from positions
            span = span.after(positions[-1])

    def rows(self, session: Session, page: int = _PAGE) -> Iterator[Row[T]]:
        """Yield every row, reading `page` of them at a time."""
        span = self
        while True:
            found = span._read(session, page)
            yield from (Row(position, record) for position, record in found if record is not None)
            if len(found) < page:
                return
            span = span.after(found[-1][0])

    def records(self, session: Session, page: int = _PAGE) -> Iterator[T]:
        return (row.record for row in self.rows(session, page))

    def _read(self, session: Session, limit: int) -> list[tuple[str, T | None]]:
        if self.index is None:
            return [(item.key.sk, session.decode(item, self.kind)) for item in session.query(self.range, limit)]
        entries = session.query_index(self.index, self.range, limit)
        records = session.get_many([ItemKey(*entry.key, self.kind) for entry in entries])
        return [(entry.sk, record) for entry, record in zip(entries, records, strict=True)]

    def _with(self, **changes: object) -> "Span[T]":
        return Span(replace(self.range, **changes), self.kind, self.index)
