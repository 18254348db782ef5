"""An item table with DynamoDB's shape and limits. It knows nothing about workflows."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, NamedTuple, Protocol, TypeAlias

from msgspec import Struct

ITEM_BYTES = 400 * 1024
TRANSACTION_ITEMS = 100
TRANSACTION_BYTES = 4 * 1024 * 1024
PARTITION_KEY_BYTES = 2048
SORT_KEY_BYTES = 1024
WRITE_UNIT_BYTES = 1024

ABSENT = 0
"""As an expected revision: the item must not exist."""

Index: TypeAlias = Literal["a", "b", "c"]
"""Sparse, keys only, and on AWS up to about a second behind the table."""

# The attribute names pk, sk, body, rev, fmt and ttl with their three numbers; and an index's two names.
_ITEM_OVERHEAD = 32
_INDEX_OVERHEAD = 6


class Key(NamedTuple):
    pk: str
    sk: str


new_key: Callable[[tuple[str, str]], Key] = partial(tuple.__new__, Key)
"""For where a command makes many keys. A named tuple's own constructor is written in Python, and is slower."""


class Item(Struct, frozen=True, array_like=True, gc=False):
    """The embedded table's journal holds these as they stand: add fields only at the end, and with defaults."""

    key: Key
    body: bytes
    revision: int
    format: int
    expires_at: int | None = None
    """Seconds since the epoch. The item stays readable until the store gets round to deleting it."""
    indexes: dict[Index, Key] = {}

    @property
    def size(self) -> int:
        """What DynamoDB bills and limits."""
        keys = "".join(self.key)
        for pk, sk in self.indexes.values():
            keys += pk + sk
        return _ITEM_OVERHEAD + _INDEX_OVERHEAD * len(self.indexes) + len(keys.encode()) + len(self.body)


class Put(Struct, frozen=True):
    item: Item
    expect: int | None = None
    """The revision that the stored item must have; None for any."""

    @property
    def key(self) -> Key:
        return self.item.key


class Delete(Struct, frozen=True):
    key: Key
    expect: int | None = None


class Check(Struct, frozen=True):
    key: Key
    expect: int


Write: TypeAlias = Put | Delete | Check


class Range(Struct, frozen=True):
    """Sort keys of one partition that start with `prefix` and lie strictly between the bounds, in UTF-8 order."""

    pk: str
    prefix: str = ""
    above: str | None = None
    below: str | None = None
    descending: bool = False


class IndexEntry(NamedTuple):
    sk: str
    key: Key


class Contention(Exception):
    """Nothing was written: a condition failed, another transaction held an item, or the call was throttled."""


class StoreFault(Exception):
    """The call failed, and a write may or may not have landed."""


class StoreFull(StoreFault):
    """The disk is full or cannot be written, so trying again at once is of no use."""


class StoreLost(StoreFault):
    """Something that this call wrote or read has been undone, so only a new call can try again."""


class OverLimit(Exception):
    """Nothing was written: a key, item or transaction is too large, or names one item twice."""


class Table(Protocol):
    """Reads are strongly consistent, but one that returns several items can see half a transaction."""

    def batch_get(self, keys: Sequence[Key]) -> dict[Key, Item]:
        """The items that exist, for any number of distinct keys. One key is a plain get."""

    def query(self, span: Range, limit: int) -> list[Item]:
        """Fewer than `limit` items only when the range has no more."""

    def query_index(self, index: Index, span: Range, limit: int) -> list[IndexEntry]: ...

    def walk(self, pk_prefix: str, after: Key | None, limit: int) -> tuple[list[Key], Key | None]:
        """Return some keys whose partitions start with the prefix, and where to go on, or None at the end.

        On DynamoDB this reads the whole table. It is only for upgrading records that are in no list.
        """

    def transact(self, writes: Sequence[Write]) -> None:
        """All or nothing. A lone put or delete is a plain conditional write, at half the price."""

    def batch_write(self, writes: Sequence[Put | Delete]) -> None:
        """Write any number of distinct items, with no condition. After an error, some may have been written."""
