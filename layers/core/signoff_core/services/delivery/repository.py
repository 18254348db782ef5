"""Where outbox entries and pending effects are kept. A session writes the outbox, so its keys are the store's."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import TypeVar

from msgspec import Struct

from signoff_core import telemetry
from signoff_core.model.times import sortable
from signoff_core.ports.table import ITEM_BYTES, Key
from signoff_core.services.common.runner import repeatable
from signoff_core.store.codec import Damaged
from signoff_core.store.items import Items
from signoff_core.store.keys import ItemKey
from signoff_core.store.outbox import OUTBOX_PREFIX, Outbox, PendingEffect, shard_of
from signoff_core.store.session import Session

T = TypeVar("T")


class SetAside(Struct, frozen=True):
    """An effect that kept failing, or the bytes of an outbox entry or a pending effect that could not be read."""

    at: int
    reason: str
    effect: PendingEffect | None = None
    body: bytes = b""


SET_ASIDE = Items(SetAside, "set-aside", "{0}")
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
    return _unless_damaged(session, _entry_key(key))


@repeatable
def discard_entries(session: Session, keys: Iterable[Key]) -> None:
    session.write_now(deleted=map(_entry_key, keys))


def overdue_effects(session: Session, shard: int, before: int) -> Iterator[PendingEffect]:
    return (
        _PENDING.span(shard)
        .below(sortable(before))
        .skipping_damaged(partial(_set_item_aside, session))
        .records(session)
    )


def pending(session: Session, name: str, due: int) -> PendingEffect | None:
    return _unless_damaged(session, _PENDING.key(shard_of(name), sortable(due), name))


@repeatable
def add_pending(session: Session, effects: Iterable[PendingEffect]) -> None:
    for effect in effects:
        _PENDING.put(session, effect, shard_of(effect.name), sortable(effect.due), effect.name)


@repeatable
def remove_pending(session: Session, name: str, due: int) -> None:
    _PENDING.delete(session, shard_of(name), sortable(due), name)


def set_effect_aside(session: Session, effect: PendingEffect, reason: str) -> None:
    telemetry.log().error("effect set aside", namespace=session.namespace, effect_name=effect.name, reason=reason)
    telemetry.measure("SetAside", 1)
    SET_ASIDE.put(session, SetAside(session.now, reason[:1000], effect), effect.name)


def _unless_damaged(session: Session, key: ItemKey[T]) -> T | None:
    try:
        return session.get(key)
    except Damaged as damaged:
        _set_item_aside(session, damaged)
        return None


@repeatable
def _set_item_aside(session: Session, damaged: Damaged) -> None:
    key = damaged.item.key
    # Half an item leaves room for the growth of bytes written as text.
    kept = SetAside(session.now, f"{key.pk} {key.sk} is damaged", body=damaged.item.body[: ITEM_BYTES // 2])
    SET_ASIDE.put(session, kept, key.sk)
    session.delete(ItemKey(key.pk.partition("|")[2], key.sk, object))


def _entry_key(key: Key) -> ItemKey[Outbox]:
    return ItemKey(key.pk.partition("|")[2], key.sk, Outbox)
