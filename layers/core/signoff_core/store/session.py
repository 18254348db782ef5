"""A unit of work: reads are remembered, and writes wait for one conditional transaction."""

from collections.abc import Iterable, Mapping, Sequence
from threading import Lock
from typing import Any, TypedDict, TypeVar, Unpack

from cachetools import TTLCache, cached
from msgspec import Raw, Struct
from msgspec.structs import replace

from signoff_core import telemetry
from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg
from signoff_core.ports.runtime import Runtime
from signoff_core.ports.table import ABSENT, Check, Delete, Index, IndexEntry, Item, Key, OverLimit, Put, Range, Write
from signoff_core.store import codec
from signoff_core.store.keys import ItemKey
from signoff_core.store.outbox import Outbox, PendingEffect, Revocation, effect_name, outbox_key

T = TypeVar("T")

SYSTEM = "system"
"""The namespace that lists the others."""


class PutOptions(TypedDict, total=False):
    expires: int | None
    indexes: Mapping[Index, Key] | None
    format: int
    """For a record that is passed through as plain JSON, the format in which it was written."""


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

    def reaches(self, definition_id: str) -> bool:
        return self.definitions is None or definition_id in self.definitions

    def prefetch(self, keys: Iterable[ItemKey[Any]]) -> None:
        """Read these along with the next item that has to be fetched."""
        self._wanted += keys

    def get(self, key: ItemKey[T]) -> T | None:
        item = self._item(key)
        return self.decode(item, key.kind) if item else None

    def get_many(self, keys: Sequence[ItemKey[T]]) -> list[T | None]:
        self.prefetch(keys)
        return [self.get(key) for key in keys]

    def get_queued(self, key: ItemKey[T]) -> T | None:
        """Return the record that is waiting to be written under the key."""
        write = self._writes.get(self._key(key))
        return codec.decode(write.item, key.kind) if isinstance(write, Put) else None

    def decode(self, item: Item, kind: type[T]) -> T:
        try:
            return codec.decode(item, kind)
        except codec.Damaged:
            _report_damage(item.key)
            raise

    def forget(self, key: ItemKey[Any]) -> None:
        self._seen.pop(self._key(key), None)

    def query(self, span: Range, limit: int) -> list[Item]:
        return self.runtime.table.query(self._range(span), limit)

    def query_index(self, index: Index, span: Range, limit: int) -> list[IndexEntry]:
        entries = self.runtime.table.query_index(index, self._range(span), limit)
        return [IndexEntry(sk, Key(key.pk.removeprefix(self._prefix), key.sk)) for sk, key in entries]

    def create(self, key: ItemKey[T], record: T, **options: Unpack[PutOptions]) -> None:
        self._put(self._key(key), record, ABSENT, options)

    def save(self, key: ItemKey[T], record: T, **options: Unpack[PutOptions]) -> None:
        self._put(self._key(key), record, self._revision(key), options)

    def put(self, key: ItemKey[T], record: T, **options: Unpack[PutOptions]) -> None:
        full = self._key(key)
        self._put(full, record, self._condition(full), options)

    def delete(self, key: ItemKey[Any], *, guarded: bool = False) -> None:
        full = self._key(key)
        self._writes[full] = Delete(full, self._revision(key) if guarded else self._condition(full))

    def discard(self, keys: Iterable[ItemKey[Any]]) -> None:
        """Delete now, outside the transaction and at half its price."""
        full = list(map(self._key, keys))
        self.runtime.table.discard(full)
        self._seen.update(dict.fromkeys(full))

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

    @property
    def largest_queued(self) -> int:
        """The size in bytes of the largest body that is waiting to be written."""
        return max([len(write.item.body) for write in self._writes.values() if isinstance(write, Put)], default=0)

    def commit(self) -> None:
        outbox, self.outbox = self.outbox, Outbox(self.now)
        if outbox.dispatches or outbox.revocations or outbox.announcement:
            self.create(outbox_key(self.now), outbox)
        writes, self._writes = self._writes, {}
        changed = {
            key: write.item if isinstance(write, Put) else None
            for key, write in writes.items()
            if not isinstance(write, Check)
        }
        if not changed:
            return
        try:
            self.runtime.table.transact(list(writes.values()))
        except OverLimit as error:
            raise InvalidArgument(msg("store.too_large", text=str(error))) from error
        self._seen.update(changed.items())

    def _put(self, key: Key, record: Any, expect: int | None, options: PutOptions) -> None:
        indexes, expires = options.get("indexes"), options.get("expires")
        entries = {index: Key(self._prefix + pk, sk) for index, (pk, sk) in indexes.items()} if indexes else {}
        seconds = None if expires is None else -(-expires // 1000)
        number = options.get("format") or codec.format_of(type(record))
        item = Item(key, exact.dumps(record), (expect or 0) + 1, number, seconds, entries)
        self._writes[key] = Put(codec.compressed(item) if item.size > self.runtime.compresses_above else item, expect)

    def _condition(self, key: Key) -> int | None:
        """Return the condition of the write or guard that is already queued for the key, which a new write keeps."""
        queued = self._writes.get(key)
        return None if queued is None else queued.expect

    def _item(self, key: ItemKey[Any]) -> Item | None:
        full = self._prefix + key.pk, key.sk
        if full not in self._seen:
            wanted, self._wanted = [*self._wanted, key], []
            missing = {each: None for each in map(self._key, wanted) if each not in self._seen}
            self._seen.update((missing | self.runtime.table.batch_get(list(missing))).items())
        return self._seen[full]

    def _revision(self, key: ItemKey[Any]) -> int:
        item = self._item(key)
        return item.revision if item else ABSENT

    def _key(self, key: ItemKey[Any]) -> Key:
        # This runs a dozen times in a command, and a named tuple's own constructor is written in Python.
        return tuple.__new__(Key, (self._prefix + key.pk, key.sk))

    def _range(self, span: Range) -> Range:
        return replace(span, pk=self._prefix + span.pk)


@cached(TTLCache(maxsize=1024, ttl=60), lock=Lock())
def _report_damage(key: Key) -> None:
    """Name the item in the log and raise the alarm, once a minute at most."""
    telemetry.log().error("damaged item", pk=key.pk, sk=key.sk)
    telemetry.measure("SetAside", 1)
