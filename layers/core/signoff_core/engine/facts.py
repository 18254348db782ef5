"""What the engine may look up."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Protocol

from signoff_core.engine.keys import Claim
from signoff_core.engine.state import State
from signoff_core.model.calendars import Calendar
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.people import Department, Membership, User
from signoff_core.model.totals import TotalRule
from signoff_core.process.graph import Process
from signoff_core.process.tables.table import Table


class Directory(Protocol):
    def users(self, ids: Sequence[str]) -> Mapping[str, User]:
        """Those that exist, active or not."""

    def members(self, kind: Membership, name: str, /) -> Iterator[str]: ...

    def department(self, department_id: str, /) -> Department | None: ...

    def subtrees(self, department_ids: Sequence[str], /) -> Sequence[str]:
        """Return these departments and all those below them."""


class Facts(Directory, Protocol):
    def managers(self) -> Sequence[str]:
        """Of the instance's definition."""

    def collection_schema(self, collection: str) -> JsonObject: ...

    def submitted(self) -> Json:
        """The instance's input. Asked for only once the data has been edited."""

    def table_version(self, name: str, at: int) -> int:
        """Return the version of a decision table that was in effect at that time."""

    def table(self, name: str, version: int) -> Table: ...

    def calendar(self, name: str) -> Calendar: ...

    def total_rule(self, name: str) -> TotalRule: ...

    def total_of_others(self, name: str, by: tuple[str, ...], state: State) -> Fraction:
        """Return what other instances have reserved under this key, in the period in which this one started."""

    def newest(self, state: State) -> Process | None:
        """Return the definition's latest version, if the instance runs on an earlier one."""

    def holder_of(self, claim: Claim, state: State) -> str | None:
        """Return the id of another running or approved instance of the definition that has these values."""
