"""Reading a range of records in order."""

from collections.abc import Callable, Iterator
from typing import Generic, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from signoff_core.ports.table import Index, Range
from signoff_core.store.codec import Damaged
from signoff_core.store.keys import ItemKey
from signoff_core.store.session import Session

T = TypeVar("T")

_PAGE = 200


class Row(NamedTuple, Generic[T]):
    position: str
    record: T


class Span(Struct, Generic[T], frozen=True):
    """The records of one partition of the table or of an index. A record's position is its sort key there."""

    range: Range
    kind: type[T]
    index: Index | None = None
    on_damage: Callable[[Damaged], object] | None = None

    def skipping_damaged(self, then: Callable[[Damaged], object] = lambda _: None) -> "Span[T]":
        """Leave out records that cannot be read. This is for lists: where every record matters, damage must raise."""
        return Span(self.range, self.kind, self.index, then)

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

    def descending(self) -> "Span[T]":
        return self._with(descending=True)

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
            items = session.query(self.range, limit)
            return [(item.key.sk, self._decoded(session.decode, item, self.kind)) for item in items]
        entries = session.query_index(self.index, self.range, limit)
        keys = {entry: ItemKey(*entry.key, self.kind) for entry in entries}
        session.prefetch(keys.values())
        return [(entry.sk, self._decoded(session.get, key)) for entry, key in keys.items()]

    def _decoded(self, read: Callable[..., T | None], *arguments: object) -> T | None:
        try:
            return read(*arguments)
        except Damaged as damaged:
            if self.on_damage is None:
                raise
            self.on_damage(damaged)
            return None

    def _with(self, **changes: object) -> "Span[T]":
        return Span(replace(self.range, **changes), self.kind, self.index, self.on_damage)
