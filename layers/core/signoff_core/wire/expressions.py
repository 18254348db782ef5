"""Saved expressions, which a designer picks for an `expr:` rule or a condition."""

from typing import Annotated, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType

from signoff_core.model import limits
from signoff_core.wire.common import Editable, Strict
from signoff_core.wire.names import Description, Key

Source: TypeAlias = Annotated[str, Meta(min_length=1, max_length=limits.CONDITION_CHARACTERS)]


class CreateExpressionRequest(Strict, kw_only=True):
    name: Key
    expression: Source
    description: Description = ""


class UpdateExpressionRequest(Strict, kw_only=True):
    expression: Source | UnsetType = UNSET
    description: Description | UnsetType = UNSET


class SavedExpression(Editable):
    name: str
    expression: str
    description: str


class ExpressionResult(Struct):
    expression: SavedExpression
    deduplicated: bool
