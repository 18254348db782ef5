"""Reading several sorted lists as one, newest first, with no more reads than the sparsest of them needs."""

from bisect import bisect_left
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from signoff_core.store.ids import ID_LENGTH
from signoff_core.store.session import Session
from signoff_core.store.spans import Span

_LARGEST_READ = 2000
_MOST_READS = 100
_MOST_POSITIONS = 20_000
_AFTER_ANY_SUFFIX = "~"


class Head(NamedTuple):
    """A list has nothing above `key`. With `is_listed`, it has `key` itself. The empty key is the list's end."""

    key: str
    is_listed: bool


_END = Head("", False)


class Source:
    """One list. A position starts with its key, which is an instance's id unless `key_length` says otherwise."""

    def __init__(
        self, span: Span[Any], *, key_length: int | None = ID_LENGTH, definition_ids: Collection[str] | None = None
    ) -> None:
        """`definition_ids` leaves out the positions in which another definition's id follows the key."""
        self._span: Span[Any] | None = span
        self._key_length, self._definition_ids = key_length, definition_ids
        self._heads: deque[Head] = deque()
        self._size = self._served = 0
        self.reads = self.positions = 0

    def head(self, session: Session, below: str, first_read: int) -> Head:
        while self._heads and self._heads[0].key >= below:
            self._heads.popleft()
        if not self._heads and self._span:
            self._read(session, self._span, below, first_read)
        self._served += 1
        return self._heads[0] if self._heads else _END

    def _read(self, session: Session, span: Span[Any], below: str, first_read: int) -> None:
        # Reads grow while a list is being worked through, and stay small while another list makes it jump.
        is_dense = self._served > 2 or self._definition_ids is not None
        self._size = min((self._size or first_read) * (4 if is_dense else 1), _LARGEST_READ)
        found = span.below(min(below, span.range.below or below)).positions(session, self._size)
        self.reads, self.positions, self._served = self.reads + 1, self.positions + len(found), 0
        self._heads.extend(Head(each[: self._key_length], True) for each in found if self._keeps(each))
        if len(found) < self._size:
            self._span = None
        elif not self._keeps(found[-1]):
            self._heads.append(Head(found[-1][: self._key_length], False))

    def _keeps(self, position: str) -> bool:
        # The first release left the definition out of some positions.
        definition_id = position[ID_LENGTH : 2 * ID_LENGTH]
        return self._definition_ids is None or not definition_id or definition_id in self._definition_ids


class Known:
    """A list whose keys have been looked up already."""

    reads = positions = 0

    def __init__(self, keys: Iterable[str]) -> None:
        self._keys = sorted(keys)

    def head(self, session: Session, below: str, first_read: int) -> Head:
        count = bisect_left(self._keys, below)
        return Head(self._keys[count - 1], True) if count else _END


Union: TypeAlias = Sequence[Source | Known]


def common_keys(session: Session, unions: Sequence[Union], low: str, below: str, first_read: int) -> Iterator[Head]:
    """Yield each key from `below` down to `low` that is in some list of every union.

    When a call has read enough, the last head is not listed, and its key is the `below` from which to go on.
    """
    sources = {source for union in unions for source in union}
    while True:
        heads = []
        for union in unions:
            heads.append(max((source.head(session, below, first_read) for source in union), default=_END))
            if heads[-1].key <= low:
                return
            below = heads[-1].key + _AFTER_ANY_SUFFIX
        if not heads[-1].is_listed:
            below = heads[-1].key
        elif heads.count(heads[-1]) == len(heads):
            yield heads[-1]
            below = heads[-1].key
        elif all(head.key == heads[-1].key for head in heads):
            below = heads[-1].key
        reads, positions = sum(each.reads for each in sources), sum(each.positions for each in sources)
        if reads > len(sources) + _MOST_READS or positions > _MOST_POSITIONS:
            yield Head(below, False)
            return
