"""Turning records into items and back, and upgrading those that an earlier release wrote."""

import zlib
from collections.abc import Callable
from decimal import Decimal
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from signoff_core.model import exact
from signoff_core.model.errors import Unavailable
from signoff_core.model.exact import Json
from signoff_core.model.messages import msg
from signoff_core.ports.table import Item

T = TypeVar("T")

Upgrade = Callable[[Json], Json]

_upgrades: dict[Any, list[Upgrade]] = {}

_ZLIB_HEADER = b"\x78"  # No JSON text starts with it.


class Damaged(Unavailable):
    """A stored item cannot be read."""

    def __init__(self, item: Item) -> None:
        super().__init__(msg("store.damaged"))
        self.item = item


class LaterFormat(Unavailable):
    """A later release wrote the record."""


def upgrade(kind: type, *, to: int) -> Callable[[Upgrade], Upgrade]:
    """Register the step that turns the JSON of a record's format `to - 1` into that of format `to`.

    Every kind of record starts at format 1. Gaining a field that has a default needs no step.
    """

    def register(step: Upgrade) -> Upgrade:
        if to != format_of(kind) + 1:
            raise ValueError(f"The next format of {kind.__name__} is {format_of(kind) + 1}")
        _upgrades.setdefault(kind, []).append(step)
        return step

    return register


def format_of(kind: Any) -> int:
    return 1 + len(_upgrades.get(kind, ()))


def compressed(item: Item) -> Item:
    # With the default memory level, clearing zlib's tables takes longer than compressing a small item.
    packer = zlib.compressobj(level=1, memLevel=4)
    return replace(item, body=packer.compress(item.body) + packer.flush())


def decode(item: Item, kind: type[T]) -> T:
    try:
        body = zlib.decompress(item.body) if item.body[:1] == _ZLIB_HEADER else item.body
        return from_json(body, kind, item.format)
    except (zlib.error, msgspec.DecodeError, UnicodeError, LookupError, TypeError, AttributeError) as error:
        raise Damaged(item) from error


def from_json(body: bytes | Raw, kind: type[T], number: int) -> T:
    """Read a record that was written in format `number`, taking it through each upgrade since then."""
    steps = _upgrades.get(kind, ())
    if number != 1 + len(steps):
        if not 1 <= number <= len(steps):
            raise LaterFormat(msg("store.newer_format", format=number))
        document = _decoder(Any).decode(body)
        for step in steps[number - 1 :]:
            document = step(document)
        body = exact.dumps(document)
    record: T = _decoder(kind).decode(body)  # type: ignore[arg-type]
    return record


@cache
def _decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind, float_hook=Decimal)
