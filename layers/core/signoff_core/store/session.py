"""A unit of work: reads are remembered, and writes wait for one conditional transaction."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from msgspec import Raw, Struct
from msgspec.structs import replace

from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg
from signoff_core.ports.runtime import Runtime
from signoff_core.ports.table import ABSENT, Check, Delete, Index, IndexEntry, Item, Key, OverLimit, Put, Range, Write
from signoff_core.store import codec
from signoff_core.store.outbox import Dispatch, Outbox, Revocation, errand_name, outbox_slot
from signoff_core.store.slots import Row, Slot

T = TypeVar("T")

_WALK_PAGE = 200


class Session:
    """It adds the namespace to every key, so no caller can reach another's. Reads do not see queued writes."""

    def __init__(self, runtime: Runtime, namespace: str) -> None:
        self.runtime = runtime
        self.namespace = namespace
        self._prefix = f"{namespace}|"
        self.reset()

    def reset(self) -> None:
        """Forget what was read and queued, and look at the clock again."""
        self.now = self.runtime.clock()
        self.outbox = Outbox(self.now)
        self._seen: dict[Key, Item | None] = {}
        self._writes: dict[Key, Write] = {}

    def prefetch(self, slots: Iterable[Slot[Any]]) -> None:
        """Read, in one round trip, those not read yet."""
        missing: dict[Key, Item | None] = {key: None for key in map(self._key, slots) if key not in self._seen}
        if missing:
            self._seen |= missing | self.runtime.table.batch_get(list(missing))

    def get(self, slot: Slot[T]) -> T | None:
        item = self._item(slot)
        return codec.decode(item, slot.kind) if item else None

    def get_many(self, slots: Sequence[Slot[T]]) -> list[T | None]:
        self.prefetch(slots)
        return [self.get(slot) for slot in slots]

    def forget(self, *slots: Slot[Any]) -> None:
        """Have the next `get` read these again."""
        for slot in slots:
            self._seen.pop(self._key(slot), None)

    def query(self, span: Range, kind: type[T], limit: int) -> list[Row[T]]:
        items = self.runtime.table.query(self._range(span), limit)
        for item in items:
            self._seen.setdefault(item.key, item)
        return [Row(item.key.sk, codec.decode(item, kind)) for item in items]

    def walk(self, span: Range, kind: type[T], page: int = _WALK_PAGE) -> Iterator[Row[T]]:
        """The whole range, a page at a time, with none of it remembered."""
        while True:
            items = self.runtime.table.query(self._range(span), page)
            yield from (Row(item.key.sk, codec.decode(item, kind)) for item in items)
            if len(items) < page:
                return
            span = after(span, items[-1].key.sk)

    def query_index(self, index: Index, span: Range, limit: int) -> list[IndexEntry]:
        entries = self.runtime.table.query_index(index, self._range(span), limit)
        return [IndexEntry(sk, Key(key.pk.removeprefix(self._prefix), key.sk)) for sk, key in entries]

    def create(
        self, slot: Slot[T], record: T, *, expires: int | None = None, indexes: Mapping[Index, Key] | None = None
    ) -> None:
        """Put if absent. `expires` is in milliseconds."""
        self._put(slot, record, ABSENT, expires, indexes)

    def save(
        self, slot: Slot[T], record: T, *, expires: int | None = None, indexes: Mapping[Index, Key] | None = None
    ) -> None:
        """Put, if the item is still as this session read it, or still absent."""
        self._put(slot, record, self._revision(slot), expires, indexes)

    def put(
        self, slot: Slot[T], record: T, *, expires: int | None = None, indexes: Mapping[Index, Key] | None = None
    ) -> None:
        """Put with no condition: for rows that mirror an item guarded in the same transaction."""
        self._put(slot, record, None, expires, indexes)

    def delete(self, slot: Slot[Any], *, guarded: bool = False) -> None:
        key = self._key(slot)
        self._writes[key] = Delete(key, self._revision(slot) if guarded else None)

    def discard(self, slots: Iterable[Slot[Any]]) -> None:
        """Delete now, outside the transaction and at half its price."""
        keys = list(map(self._key, slots))
        self.runtime.table.discard(keys)
        self._seen |= dict.fromkeys(keys)

    def guard(self, slot: Slot[Any]) -> None:
        """Commit only if the item is still as this session read it. It is billed as a write."""
        key = self._key(slot)
        self._writes.setdefault(key, Check(key, self._revision(slot)))

    def dispatch(self, identity: str, errand: Struct, due: int | None = None) -> None:
        """Have `step` run the errand, at least once, after the commit and not before `due`."""
        name = errand_name(self.namespace, identity)
        self.outbox.dispatches.append(Dispatch(name, self.now if due is None else due, Raw(exact.dumps(errand))))

    def revoke(self, identity: str, due: int) -> None:
        """Withdraw a dispatch. It saves work only: the errand may still run."""
        self.outbox.revocations.append(Revocation(errand_name(self.namespace, identity), due))

    @property
    def queued(self) -> int:
        return len(self._writes)

    def commit(self) -> None:
        outbox, self.outbox = self.outbox, Outbox(self.now)
        if outbox.dispatches or outbox.revocations or outbox.announcement:
            self.create(outbox_slot(self.now), outbox)
        writes, self._writes = self._writes, {}
        if all(isinstance(write, Check) for write in writes.values()):
            return
        try:
            self.runtime.table.transact(list(writes.values()))
        except OverLimit as error:
            raise InvalidArgument(msg("store.too_large", text=str(error))) from error
        for key, write in writes.items():
            if not isinstance(write, Check):
                self._seen[key] = write.item if isinstance(write, Put) else None

    def _put(
        self, slot: Slot[T], record: T, expect: int | None, expires: int | None, indexes: Mapping[Index, Key] | None
    ) -> None:
        key = self._key(slot)
        entries = {index: Key(self._prefix + pk, sk) for index, (pk, sk) in indexes.items()} if indexes else {}
        seconds = None if expires is None else -(-expires // 1000)
        self._writes[key] = Put(codec.encode(key, record, (expect or 0) + 1, seconds, entries), expect)

    def _item(self, slot: Slot[Any]) -> Item | None:
        key = self._key(slot)
        if key not in self._seen:
            self.prefetch([slot])
        return self._seen[key]

    def _revision(self, slot: Slot[Any]) -> int:
        item = self._item(slot)
        return item.revision if item else ABSENT

    def _key(self, slot: Slot[Any]) -> Key:
        # This runs some 25 times in a command, and a named tuple's own constructor is written in Python.
        return tuple.__new__(Key, (self._prefix + slot.pk, slot.sk))

    def _range(self, span: Range) -> Range:
        return replace(span, pk=self._prefix + span.pk)


def after(span: Range, sk: str) -> Range:
    """The rest of a range, once it has been read as far as `sk`."""
    return replace(span, below=sk) if span.descending else replace(span, above=sk)
