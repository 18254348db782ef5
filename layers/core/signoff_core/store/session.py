"""A unit of work: reads are remembered, and writes wait for one conditional transaction."""

from collections.abc import Iterable, Sequence
from threading import Lock
from typing import Any, TypeVar

from cachetools import TTLCache, cached
from msgspec import Raw, Struct
from msgspec.structs import astuple, replace

from signoff_core import telemetry
from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg
from signoff_core.ports.runtime import Runtime
from signoff_core.ports.table import (
    ABSENT,
    Check,
    Delete,
    Index,
    IndexEntry,
    Item,
    Key,
    OverLimit,
    Put,
    Range,
    Write,
    new_key,
)
from signoff_core.store import codec
from signoff_core.store.keys import IndexEntries, ItemKey
from signoff_core.store.outbox import Outbox, PendingEffect, Revocation, Row, effect_name, outbox_key

T = TypeVar("T")

SYSTEM = "system"
"""The namespace that lists the others."""


class Session:
    """A session adds its namespace to every key, so no caller can reach another's. Reads do not see queued writes."""

    def __init__(self, runtime: Runtime, namespace: str) -> None:
        self.runtime = runtime
        self.namespace = namespace
        self.definitions: frozenset[str] | None = None
        """The ids of the only definitions that the caller may reach, if their credential is limited to some."""
        self._prefix = f"{namespace}|"
        self.now = 0
        self.reset()

    def reset(self) -> None:
        """Forget what was read and queued, and look at the clock again."""
        # If the clock is set back, an effect that was due must still be due when it is retried, or it would be dropped.
        self.now = max(self.now, self.runtime.clock())
        self.outbox = Outbox(self.now)
        self._seen: dict[tuple[str, str], Item | None] = {}
        self._wanted: list[ItemKey[Any]] = []
        self._writes: dict[Key, Write] = {}
        self.largest_queued = 0
        """The size in bytes of the largest body that has been queued since the last commit."""

    def reaches(self, definition_id: str) -> bool:
        return self.definitions is None or definition_id in self.definitions

    def prefetch(self, keys: Iterable[ItemKey[Any]]) -> None:
        """Read these along with the next item that has to be fetched."""
        self._wanted += keys

    def get(self, key: ItemKey[T]) -> T | None:
        item = self._item(key)
        return self.decode(item, key.kind) if item else None

    def get_many(self, keys: Sequence[ItemKey[T]]) -> list[T | None]:
        self._wanted += keys
        return list(map(self.get, keys))

    def decode(self, item: Item, kind: type[T]) -> T:
        try:
            return codec.decode(item, kind)
        except codec.Damaged:
            _report_damage(item.key)
            raise

    def damaged(self, key: ItemKey[Any]) -> codec.Damaged:
        """Report a missing or inconsistent item as damaged, and return the error to raise."""
        full = self._key(key)
        _report_damage(full)
        return codec.Damaged(self._item(key) or Item(full, b"", ABSENT, 1))

    def forget(self, key: ItemKey[Any]) -> None:
        self._seen.pop(self._key(key), None)

    def query(self, span: Range, limit: int) -> list[Item]:
        return self.runtime.table.query(self._range(span), limit)

    def query_index(self, index: Index, span: Range, limit: int) -> list[IndexEntry]:
        entries = self.runtime.table.query_index(index, self._range(span), limit)
        return [IndexEntry(sk, Key(key.pk.removeprefix(self._prefix), key.sk)) for sk, key in entries]

    def create(
        self, key: ItemKey[T], record: T, expires: int | None = None, indexes: IndexEntries | None = None
    ) -> None:
        self._put(key, record, ABSENT, expires, indexes)

    def save(self, key: ItemKey[T], record: T, expires: int | None = None, indexes: IndexEntries | None = None) -> None:
        self._put(key, record, self._revision(key), expires, indexes)

    def put(
        self,
        key: ItemKey[T],
        record: T,
        expires: int | None = None,
        indexes: IndexEntries | None = None,
        number: int = 0,
    ) -> None:
        """`number` is the format of a record that is passed through as plain JSON."""
        self._put(key, record, None, expires, indexes, number)

    def delete(self, key: ItemKey[Any], *, guarded: bool = False) -> None:
        full = self._key(key)
        queued = self._writes.get(full)
        self._writes[full] = Delete(full, self._revision(key) if guarded else queued.expect if queued else None)

    def write_now(self, rows: Iterable[Row] = (), deleted: Iterable[ItemKey[Any]] = ()) -> None:
        """Write outside the transaction and at half its price. After an error, some of it may be done."""
        writes: list[Put | Delete] = [Delete(self._key(key)) for key in deleted]
        for key, record, indexes, number in map(astuple, rows):
            writes.append(Put(self._encoded(self._key(key), record, 1, None, indexes, number)))
        self.runtime.table.batch_write(writes)
        for write in writes:
            self._seen.pop(write.key, None)

    def guard(self, key: ItemKey[Any]) -> None:
        """Commit only if the item is still as this session read it. A guard is billed as a write."""
        full = self._key(key)
        revision = self._revision(key)
        match self._writes.get(full):
            case Put(item=item, expect=None):
                self._writes[full] = Put(replace(item, revision=revision + 1), revision)
            case Delete(expect=None):
                self._writes[full] = Delete(full, revision)
            case None:
                self._writes[full] = Check(full, revision)

    def dispatch(self, identity: str, effect: Struct, due: int | None = None, *, receiver: str = "") -> None:
        """Have `step` carry out the effect, at least once, after the commit and not before `due`."""
        name = effect_name(self.namespace, identity)
        pending = PendingEffect(name, self.now if due is None else due, Raw(exact.dumps(effect)), receiver)
        self.outbox.dispatches.append(pending)

    def revoke(self, identity: str, due: int) -> None:
        """Withdraw a dispatched effect. This only saves work, since the effect may still run."""
        self.outbox.revocations.append(Revocation(effect_name(self.namespace, identity), due))

    @property
    def queued(self) -> int:
        return len(self._writes)

    def commit(self) -> None:
        outbox, self.outbox = self.outbox, Outbox(self.now)
        if outbox.announcement or outbox.dispatches or outbox.revocations or outbox.rows:
            self._put(outbox_key(self.now), outbox, None, None, None)
        writes, self._writes, self.largest_queued = self._writes, {}, 0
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
        self,
        key: ItemKey[Any],
        record: Any,
        expect: int | None,
        expires: int | None,
        indexes: IndexEntries | None,
        number: int = 0,
    ) -> None:
        """A write with no condition keeps that of the write or guard that is already queued for the key."""
        full = self._key(key)
        if expect is None and full in self._writes:
            expect = self._writes[full].expect
        item = self._encoded(full, record, (expect or 0) + 1, expires, indexes, number)
        self._writes[full] = Put(item, expect)
        self.largest_queued = max(self.largest_queued, len(item.body))

    def _encoded(
        self, key: Key, record: Any, revision: int, expires: int | None, indexes: IndexEntries | None, number: int
    ) -> Item:
        entries = {}
        for index, (pk, sk) in indexes.items() if indexes else ():
            entries[index] = new_key((self._prefix + pk, sk))
        seconds = None if expires is None else -(-expires // 1000)
        item = Item(key, exact.dumps(record), revision, number or codec.format_of(type(record)), seconds, entries)
        # Only the body shrinks, so it must be the larger part.
        most = self.runtime.compresses_above
        return codec.compressed(item) if len(item.body) > most // 2 and item.size > most else item

    def _item(self, key: ItemKey[Any]) -> Item | None:
        prefix, seen = self._prefix, self._seen
        full = prefix + key.pk, key.sk
        if full not in seen:
            missing: dict[Key, None] = {}
            for each in (*self._wanted, key):
                if (pair := (prefix + each.pk, each.sk)) not in seen:
                    missing[new_key(pair)] = None
            self._wanted = []
            found = self.runtime.table.batch_get(list(missing))
            seen.update((missing | found).items())
        return seen[full]

    def _revision(self, key: ItemKey[Any]) -> int:
        item = self._item(key)
        return item.revision if item else ABSENT

    def _key(self, key: ItemKey[Any] | Key) -> Key:
        return new_key((self._prefix + key.pk, key.sk))

    def _range(self, span: Range) -> Range:
        return replace(span, pk=self._prefix + span.pk)


@cached(TTLCache(maxsize=1024, ttl=60), lock=Lock())
def _report_damage(key: Key) -> None:
    """Name the item in the log and raise the alarm, once a minute at most."""
    telemetry.log().error("damaged item", pk=key.pk, sk=key.sk)
    telemetry.measure("SetAside", 1)
