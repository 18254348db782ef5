"""The people whom a command would accept, for pickers."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from signoff_core.model import limits
from signoff_core.wire.common import Strict

CandidateAction: TypeAlias = Literal["transfer", "add-signers", "delegate", "reassign", "choose"]


class CandidateQuery(Strict, kw_only=True):
    """`q` is the start of an id, a name or a name's last word."""

    q: Annotated[str, Meta(max_length=limits.ID_CHARACTERS)] = ""


class ChoiceQuery(CandidateQuery, kw_only=True):
    """`node` is the later step whose people are being chosen."""

    node: Annotated[str, Meta(max_length=limits.ID_CHARACTERS)] = ""


class TaskCandidateQuery(ChoiceQuery, kw_only=True):
    """`choose` is for the `assignees` of an approval or a resubmission, and needs `node`."""

    action: CandidateAction = "transfer"


class CandidateView(Struct):
    """`needs_reason` marks someone who is not eligible, whom a manager can name by giving a `reason`."""

    id: str
    name: str
    needs_reason: bool


class Candidates(Struct):
    """Up to 100 people. Narrow `q` to find others."""

    items: list[CandidateView]
