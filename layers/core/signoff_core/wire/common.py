"""What every route's bodies are made of."""

from typing import Annotated, ClassVar, Generic, TypeAlias, TypeVar

from msgspec import Meta, Struct

from signoff_core.model import limits
from signoff_core.wire import patterns

T = TypeVar("T")

Id: TypeAlias = Annotated[str, Meta(min_length=1, max_length=limits.ID_CHARACTERS), patterns.ONE_LINE]
Line: TypeAlias = Annotated[str, Meta(max_length=256), patterns.ONE_LINE]
Text: TypeAlias = Annotated[str, Meta(max_length=limits.COMMENT_CHARACTERS), patterns.TEXT]


class Strict(Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    """A request body or query. An optional field has a default or is `UNSET`; it is never null."""


class PageQuery(Strict, kw_only=True):
    limit: Annotated[int, Meta(ge=1, le=limits.PAGE_ITEMS)] = 50
    cursor: Annotated[str, Meta(max_length=2048)] = ""


class Page(Struct, Generic[T]):
    items: list[T]
    next_cursor: str | None


class Editable(Struct, kw_only=True):
    """A resource that can be changed in place. Every reply that shows one fills in its `etag`."""

    untagged: ClassVar[tuple[str, ...]] = ()
    """Fields that the tag ignores, because they differ between readers or between views of one resource."""

    etag: str = ""


class Empty(Struct):
    pass
