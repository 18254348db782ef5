"""Where outbox entries and pending effects are kept. A session writes the outbox, so its keys are the store's."""

from collections.abc import Iterable

from signoff_core.model.times import sortable
from signoff_core.ports.table import Key
from signoff_core.services.common.runner import repeatable
from signoff_core.store.items import Items
from signoff_core.store.keys import ItemKey
from signoff_core.store.outbox import OUTBOX_PREFIX, Outbox, PendingEffect, shard_of
from signoff_core.store.session import Session
from signoff_core.store.spans import Span

_OUTBOX = Items(Outbox, "outbox|{0}", OUTBOX_PREFIX + "{1}")
_PENDING = Items(PendingEffect, "pending|{0}", "{1}|{2}")


def overdue_entries(session: Session, shard: int, before: int, limit: int) -> list[Key]:
    """Return the keys of a shard's oldest outbox entries, as the stream would give them."""
    positions = _OUTBOX.span(shard).below(OUTBOX_PREFIX + sortable(before)).positions(session, limit)
    return [Key(f"{session.namespace}|{_OUTBOX.key(shard, '').pk}", position) for position in positions]


def namespace_of(key: Key) -> str:
    return key.pk.partition("|")[0]


def prefetch_entries(session: Session, keys: Iterable[Key]) -> None:
    session.prefetch(map(_entry_key, keys))


def entry(session: Session, key: Key) -> Outbox | None:
    return session.get(_entry_key(key))


@repeatable
def discard_entries(session: Session, keys: Iterable[Key]) -> None:
    session.discard(map(_entry_key, keys))


def overdue_effects(shard: int, before: int) -> Span[PendingEffect]:
    return _PENDING.span(shard).below(sortable(before))


def pending(session: Session, name: str, due: int) -> PendingEffect | None:
    return _PENDING.get(session, shard_of(name), sortable(due), name)


@repeatable
def add_pending(session: Session, effects: Iterable[PendingEffect]) -> None:
    for effect in effects:
        _PENDING.put(session, effect, shard_of(effect.name), sortable(effect.due), effect.name)


@repeatable
def remove_pending(session: Session, name: str, due: int) -> None:
    _PENDING.delete(session, shard_of(name), sortable(due), name)


def _entry_key(key: Key) -> ItemKey[Outbox]:
    return ItemKey(key.pk.partition("|")[2], key.sk, Outbox)
