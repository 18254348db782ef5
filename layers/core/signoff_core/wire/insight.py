"""Where a definition's requests spend their time."""

from datetime import date, datetime
from typing import Any

from msgspec import UNSET, Struct, UnsetType

from signoff_core.wire.common import Id, Strict


class InsightQuery(Strict, kw_only=True):
    """With no `version`, the versions are added up by node id."""

    version: Id | UnsetType = UNSET


class Outcomes(Struct):
    """Requests by status. The times run from start to end, for the approved and rejected ones."""

    running: int
    approved: int
    rejected: int
    cancelled: int
    failed: int
    average_ms: int | None
    longest_ms: int | None
    median_ms: int | None
    p90_ms: int | None


class WeekInsight(Struct):
    """The requests that ended in the week that starts on this Monday, in UTC."""

    week: date
    outcomes: Outcomes


class VersionOutcomes(Struct):
    version: str
    outcomes: Outcomes


class StepInsight(Struct):
    """The visits that have ended, in running requests too, and the work that waits now.

    The times leave out visits that were cut short from elsewhere, such as by a cancellation.
    """

    node_id: str
    title: str
    visits: int
    approved: int
    rejected: int
    returned: int
    average_ms: int | None
    longest_ms: int | None
    waiting: int
    open_tasks: int
    incidents: int
    longest_wait_ms: int | None
    median_ms: int | None
    p90_ms: int | None
    on_time_percent: int | None
    """Of the visits that had a deadline, those decided before the first one. It is rounded down."""


class Insight(Struct):
    """`graph` is the drawing of the version asked for, else of the latest.

    `catching_up` says that some finished requests are not counted yet, and `waiting_cut` that some
    running ones are not. Asking again counts more of them.
    """

    definition_id: str
    definition: str
    title: str
    version: str | None
    as_of: datetime
    outcomes: Outcomes
    versions: list[VersionOutcomes]
    steps: list[StepInsight]
    graph: dict[str, Any] | None
    catching_up: bool
    waiting_cut: bool
    weeks: list[WeekInsight]
