"""Where records live."""

import secrets
from typing import Generic, NamedTuple, TypeVar

from msgspec import Struct

from signoff_core.model.times import sortable

T = TypeVar("T")

SYSTEM = "system"
"""The namespace that lists the others."""


class Slot(Struct, Generic[T], frozen=True, gc=False):
    """A key within a namespace, and the type kept there. Parts are joined by `|`, with any free text last."""

    pk: str
    sk: str
    kind: type[T]


class Row(NamedTuple, Generic[T]):
    sk: str
    record: T


def new_id() -> str:
    return secrets.token_hex(16)


def ordered_id(now: int) -> str:
    """32 hex digits that sort by time."""
    return sortable(now) + secrets.token_hex(10)
