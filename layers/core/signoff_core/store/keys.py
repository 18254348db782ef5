"""The key of one stored record. Outside the store, only repositories and projections import this."""

from typing import Generic, TypeVar

from msgspec import Struct

T = TypeVar("T")


class ItemKey(Struct, Generic[T], frozen=True, gc=False):
    """A key within a namespace, and the type kept there. Parts are joined by `|`, with any free text last."""

    pk: str
    sk: str
    kind: type[T]
