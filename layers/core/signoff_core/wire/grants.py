"""Who may start, design, manage and call a definition."""

from enum import StrEnum
from typing import Annotated, Literal

from msgspec import Meta, Struct

from signoff_core.wire.common import Editable, Strict

MOST_GRANTS = 100


class Right(StrEnum):
    START = "START"
    DESIGN = "DESIGN"
    MANAGE = "MANAGE"
    CALL = "CALL"


class Grant(Struct, frozen=True, order=True, forbid_unknown_fields=True):
    right: Right
    subject: Annotated[str, Meta(min_length=1, max_length=256)]
    """`everyone`, a rule such as `role:finance`, or for CALL `definition:<id or key>`."""
    effect: Literal["allow", "deny"] = "allow"


class SetGrantsRequest(Strict, kw_only=True):
    grants: Annotated[list[Grant], Meta(max_length=MOST_GRANTS)]


class Grants(Editable):
    untagged = ("can_change",)

    grants: list[Grant]
    can_change: bool
