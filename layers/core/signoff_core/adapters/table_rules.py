"""What both tables refuse, and how both read a range."""

import sys
from collections.abc import Sequence
from typing import NamedTuple

from signoff_core.ports.table import (
    ITEM_BYTES,
    PARTITION_KEY_BYTES,
    SORT_KEY_BYTES,
    TRANSACTION_BYTES,
    TRANSACTION_ITEMS,
    Key,
    OverLimit,
    Put,
    Range,
    Write,
)

_SHORT_KEY = SORT_KEY_BYTES // 4
"""This many characters fit in any key, whichever they are."""
_SMALL_BODIES = ITEM_BYTES // 2
"""With short keys, a transaction of this size is within every limit and need not be measured."""
_LAST_BEFORE_SURROGATES = "\ud7ff"
_FIRST_AFTER_SURROGATES = "\ue000"


def storable(key: Key) -> bool:
    pk, sk = key
    return 0 < len(pk.encode()) <= PARTITION_KEY_BYTES and 0 < len(sk.encode()) <= SORT_KEY_BYTES


def refuse_over_limit(writes: Sequence[Write]) -> None:
    if len(writes) > TRANSACTION_ITEMS:
        raise OverLimit(f"a transaction holds at most {TRANSACTION_ITEMS} items, not {len(writes)}")
    keys: list[Key] = []
    entries: list[Key] = []
    body_bytes = 0
    for write in writes:
        if isinstance(write, Put):
            item = write.item
            keys.append(item.key)
            entries += item.indexes.values()
            body_bytes += len(item.body)
        else:
            keys.append(write.key)
    if len(set(keys)) < len(keys):
        raise OverLimit("a transaction names one item twice")
    keys += entries
    for pk, sk in keys:
        if not (0 < len(pk) <= _SHORT_KEY and 0 < len(sk) <= _SHORT_KEY and body_bytes <= _SMALL_BODIES):
            _measure(keys, [write.item.size for write in writes if isinstance(write, Put)])
            return


def _measure(keys: list[Key], sizes: list[int]) -> None:
    if (largest := max(sizes, default=0)) > ITEM_BYTES:
        raise OverLimit(f"an item holds at most {ITEM_BYTES} bytes, not {largest}")
    if sum(sizes) > TRANSACTION_BYTES:
        raise OverLimit(f"a transaction holds at most {TRANSACTION_BYTES} bytes, not {sum(sizes)}")
    if not all(map(storable, keys)):
        raise OverLimit(f"a partition key has 1 to {PARTITION_KEY_BYTES} bytes and a sort key 1 to {SORT_KEY_BYTES}")


class Bounds(NamedTuple):
    """A range as `low <= sk < high`, or `low < sk < high` when `low` is not included."""

    low: str
    includes_low: bool
    high: str | None

    @classmethod
    def of(cls, span: Range) -> "Bounds":
        ceilings = [bound for bound in (span.below, first_after(span.prefix)) if bound is not None]
        high = min(ceilings, default=None)
        if span.above is not None and span.above >= span.prefix:
            return cls(span.above, False, high)
        return cls(span.prefix, True, high)

    def hold(self, sk: str) -> bool:
        return (sk > self.low or (self.includes_low and sk == self.low)) and (self.high is None or sk < self.high)


def first_after(prefix: str) -> str | None:
    """The least text above everything that starts with the prefix. Code point order is UTF-8 order."""
    stem = prefix.rstrip(chr(sys.maxunicode))
    if not stem:
        return None
    last = stem[-1]
    return stem[:-1] + (_FIRST_AFTER_SURROGATES if last == _LAST_BEFORE_SURROGATES else chr(ord(last) + 1))
