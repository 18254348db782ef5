"""Records to items and back."""

import zlib
from decimal import Decimal
from functools import cache
from typing import Any, TypeVar

import msgspec

from signoff_core.model import exact
from signoff_core.model.errors import Unavailable
from signoff_core.model.messages import msg
from signoff_core.ports.table import Index, Item, Key

T = TypeVar("T")

FORMAT = 1
"""A record may gain fields that have defaults. Any other change raises this, and `decode` upgrades the old."""

_WRITE_UNIT_BYTES = 1024
_ZLIB_HEADER = b"\x78"  # No JSON text starts with it.


def encode(key: Key, record: Any, revision: int, expires_at: int | None, indexes: dict[Index, Key]) -> Item:
    """JSON, compressed when that can save a write unit."""
    item = Item(key, exact.dumps(record), revision, FORMAT, expires_at, indexes)
    if item.size <= _WRITE_UNIT_BYTES:
        return item
    # With the default memory level, clearing zlib's tables takes longer than compressing a small item.
    packer = zlib.compressobj(level=1, memLevel=4)
    return Item(key, packer.compress(item.body) + packer.flush(), revision, FORMAT, expires_at, indexes)


def decode(item: Item, kind: type[T]) -> T:
    if item.format != FORMAT:
        raise Unavailable(msg("store.newer_format", format=item.format))
    try:
        body = zlib.decompress(item.body) if item.body.startswith(_ZLIB_HEADER) else item.body
        record: T = _decoder(kind).decode(body)  # type: ignore[arg-type]
    except (zlib.error, msgspec.DecodeError, UnicodeError) as error:
        raise Unavailable(msg("store.damaged")) from error
    return record


@cache
def _decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind, float_hook=Decimal)
