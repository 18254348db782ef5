"""What a transaction leaves to be done after its commit."""

import hashlib
import zlib
from typing import Any

from msgspec import Raw, Struct

from signoff_core.model.exact import Json
from signoff_core.ports.table import Key
from signoff_core.store import codec
from signoff_core.store.ids import ordered_id
from signoff_core.store.keys import IndexEntries, ItemKey

SHARDS = 8
"""Spreads the outbox and the pending effects over partitions. It may grow, but never shrink."""
OUTBOX_PREFIX = "outbox|"


class PendingEffect(Struct, frozen=True, array_like=True, omit_defaults=True):
    """An effect for `step` to carry out. It stays in the table until it is done, so the sweep finds a lost one."""

    name: str
    due: int
    effect: Raw
    receiver: str = ""
    """Who outside is to be called, if anyone. Such effects go through the outbound queue."""
    failures: int = 0


class Revocation(Struct, frozen=True, array_like=True):
    name: str
    due: int


class Notice(Struct, frozen=True, omit_defaults=True):
    seq: int
    type: str
    node_id: str | None = None
    task_id: str | None = None
    hook: str | None = None
    notify: str | None = None
    """The person to tell."""
    mentions: tuple[str, ...] = ()
    """Those whom a comment names. They are told if they may see the instance."""
    remark: str = ""
    """The comment or reason that goes with the message."""
    closes_task: bool = False


class Announcement(Struct, frozen=True):
    """One command's public events."""

    instance_id: str
    definition_id: str
    definition: str
    business_key: str | None
    status: str
    at: int
    notices: list[Notice]


class Row(Struct, frozen=True, array_like=True):
    """A record with its key, in a form that an outbox entry, an effect or an archive can hold."""

    key: Key
    record: Any
    indexes: IndexEntries = {}
    format: int = 1


class Outbox(Struct, omit_defaults=True):
    at: int
    dispatches: list[PendingEffect] = []
    revocations: list[Revocation] = []
    announcement: Announcement | None = None
    rows: list[Row] = []
    """For the relay to write. They never change, so the order of writing does not matter."""


@codec.upgrade(Outbox, to=2)
def _with_rows(outbox: Json) -> Json:
    """Nothing changes. The number keeps an older relay, during a deployment, from deleting an entry and its rows."""
    return outbox


def effect_name(namespace: str, identity: str) -> str:
    return hashlib.sha256(f"{namespace}|{identity}".encode()).hexdigest()[:32]


def outbox_key(now: int) -> ItemKey[Outbox]:
    entry = ordered_id(now)
    return ItemKey(f"outbox|{shard_of(entry)}", OUTBOX_PREFIX + entry, Outbox)


def is_outbox_key(key: Key) -> bool:
    """The sort key alone does not tell: elsewhere it is an id that someone chose."""
    return key.sk.startswith(OUTBOX_PREFIX) and key.pk.partition("|")[2].startswith(OUTBOX_PREFIX)


def shard_of(name: str) -> int:
    return zlib.crc32(name.encode()) % SHARDS
