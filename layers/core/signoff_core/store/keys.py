"""The key of one stored record. Outside the store, only repositories and projections import this."""

from typing import Generic, TypeAlias, TypeVar

from msgspec import Struct

from signoff_core.ports.table import Index

T = TypeVar("T")

IndexEntries: TypeAlias = dict[Index, tuple[str, str]]
"""A record's partition and position in each index that lists it."""


class ItemKey(Struct, Generic[T], frozen=True, gc=False):
    """A key within a namespace, and the type kept there. Parts are joined by `|`, with any free text last."""

    pk: str
    sk: str
    kind: type[T]
