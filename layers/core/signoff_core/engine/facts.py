"""What the engine may look up."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.people import Department, Membership, User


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
