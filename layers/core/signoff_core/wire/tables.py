"""Decision tables and running totals."""

from datetime import datetime
from typing import Literal, TypeAlias

from msgspec import UNSET, Struct, UnsetType

from signoff_core.model.exact import Number
from signoff_core.model.problems import Problem
from signoff_core.model.tables import HitPolicy, TableContent, TableInput, TableOutput, TableRow
from signoff_core.wire.common import Editable, Id, Line, Strict
from signoff_core.wire.directory import Moment, check_moments
from signoff_core.wire.names import Description

SheetFormat: TypeAlias = Literal["csv", "xlsx"]


class SaveTableRequest(TableContent, frozen=True, kw_only=True):
    """An `effective_from` in the past means now, since requests keep the version that they started with."""

    effective_from: Moment | UnsetType = UNSET
    reason: Description = ""

    def __post_init__(self) -> None:
        check_moments(self.effective_from)


class TableSummary(Editable):
    name: str
    version: int
    effective_from: datetime
    reason: str
    created_at: datetime
    created_by: str | None


class DecisionTable(TableSummary):
    inputs: tuple[TableInput, ...]
    outputs: tuple[TableOutput, ...]
    rows: tuple[TableRow, ...]
    hit_policy: HitPolicy
    partial: bool


class TableCheck(Struct):
    problems: list[Problem]


class TableFile(Strict, kw_only=True):
    """A CSV, XLSX or DMN file."""

    name: Line
    content: bytes
    encoding: Id | UnsetType = UNSET


class TableFileQuery(Strict, kw_only=True):
    format: SheetFormat = "xlsx"


class Total(Editable):
    name: str
    by: tuple[str, ...]
    period: Literal["month", "quarter", "year"] | int
    timezone: str | None


class TotalSum(Struct):
    """`period` is a name such as 2027-Q2. For a rolling total it is null, and `sum` is that of today's window."""

    by: dict[str, str]
    period: str | None
    sum: Number


class TotalStanding(Struct):
    """A request's part of a total. `limit` is what the process compares the total with, if it does."""

    name: str
    amount: Number
    sum: Number
    limit: Number | None
    remaining: Number | None
