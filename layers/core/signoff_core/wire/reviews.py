"""Change control: which resources are reviewed, and the changes that wait for their review."""

from datetime import datetime
from typing import Any, Literal, TypeAlias

from msgspec import Struct

from signoff_core.model.problems import Problem
from signoff_core.wire.common import Editable, Id, Strict
from signoff_core.wire.definitions import VersionChange, Weakening
from signoff_core.wire.jobs import Finding

ReviewedKind: TypeAlias = Literal["definition", "table", "total", "calendar"]
ChangeAction: TypeAlias = Literal["content", "grants", "review"]
ChangeState: TypeAlias = Literal["open", "applied", "declined", "refused"]


class ReviewRequest(Strict, kw_only=True):
    process: Id | None
    """The review process, or null for none."""


class NamedReview(Editable):
    kind: ReviewedKind
    name: str
    process: str | None


class PendingChange(Struct):
    """Nothing has changed yet. `id` is also that of the request in the review process."""

    id: str
    number: str
    digest: str


class HeldForReview(Struct):
    change: PendingChange


class ChangeBacktest(Struct):
    """`findings` has the first requests that would have gone another way, of those that the caller may see."""

    definition: str
    done: bool
    counts: dict[str, int]
    findings: list[Finding]


class Change(Struct):
    """A `declined` change was rejected or withdrawn. A `refused` one was approved, and `refusal` says why it failed."""

    id: str
    kind: ReviewedKind
    name: str
    action: ChangeAction
    digest: str
    state: ChangeState
    author: str | None
    reason: str
    proposed_at: datetime
    differences: list[VersionChange]
    weakens: list[Weakening]
    graph_before: dict[str, Any] | None
    graph_after: dict[str, Any] | None
    backtests: list[ChangeBacktest]
    refusal: Problem | None
