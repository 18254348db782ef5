"""Categories, which group definitions in lists."""

from typing import Annotated, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType

from signoff_core.wire.common import Editable, Strict
from signoff_core.wire.names import Key, Title

Order: TypeAlias = Annotated[int, Meta(ge=-1_000_000, le=1_000_000)]


class CreateCategoryRequest(Strict, kw_only=True):
    name: Key
    title: Title | UnsetType = UNSET
    order: Order = 0


class UpdateCategoryRequest(Strict, kw_only=True):
    title: Title | UnsetType = UNSET
    order: Order | UnsetType = UNSET


class Category(Editable):
    name: str
    title: str
    order: int


class CategoryResult(Struct):
    category: Category
    deduplicated: bool
