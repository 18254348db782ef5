"""A decision table as it is written."""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct

from signoff_core.model import limits
from signoff_core.model.specification import Name, Part

InputType: TypeAlias = Literal["number", "integer", "string", "boolean", "date"]
OutputType: TypeAlias = InputType | Literal["people"]
HitPolicy: TypeAlias = Literal["unique", "first", "collect"]


class TableInput(Part, frozen=True):
    field: Name
    type: InputType


class TableOutput(Part, frozen=True):
    name: Name
    type: OutputType


class TableRow(Part, frozen=True):
    when: tuple[Annotated[str, Meta(max_length=limits.CONDITION_CHARACTERS)], ...]
    then: tuple[Any, ...]


class TableContent(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    inputs: Annotated[tuple[TableInput, ...], Meta(min_length=1, max_length=12)]
    outputs: Annotated[tuple[TableOutput, ...], Meta(min_length=1, max_length=12)]
    rows: Annotated[tuple[TableRow, ...], Meta(max_length=limits.TABLE_ROWS)]
    hit_policy: HitPolicy = "unique"
    partial: bool = False
    """Whether some inputs may match no row. A request with such an input fails."""
