"""Jobs: work over many requests, done a page at a time."""

from datetime import datetime
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType, field, structs

from signoff_core.model.messages import Message
from signoff_core.wire.common import Id, PageQuery, Strict
from signoff_core.wire.instances import InstanceFilter, NodeId
from signoff_core.wire.tables import SaveTableRequest

JobKind: TypeAlias = Literal["handover", "archive", "backtest", "migration", "export", "index"]
JobState: TypeAlias = Literal["running", "done", "failed", "cancelled"]


class HandoverJob(Strict, kw_only=True, tag="handover", tag_field="kind"):
    """Tasks that came from a role, post, group or department are worked out again; the successor gets the rest."""

    user: Id
    successor: Id | UnsetType = UNSET


class ArchiveJob(Strict, kw_only=True, tag="archive", tag_field="kind"):
    """By default the retention period is the installation's."""

    retention_days: Annotated[int, Meta(ge=0, le=36500)] | UnsetType = UNSET
    dry_run: bool = False
    """Count and list what is due, and move nothing."""


class BacktestJob(Strict, kw_only=True, tag="backtest", tag_field="kind"):
    """Runs the `specification`, else the `version`, else the open draft, over the definition's past requests.

    It is run with the newest version of each decision table, or with the unsaved content in `tables`.
    """

    definition: Id
    specification: dict[str, Any] | UnsetType = UNSET
    version: Id | UnsetType = UNSET
    tables: dict[Id, SaveTableRequest] | UnsetType = UNSET


class MigrationJob(Strict, kw_only=True, tag="migration", tag_field="kind"):
    """Moves the definition's running requests, or only those on `from_version`, to `version`."""

    definition: Id
    version: Id
    from_version: Id | UnsetType = UNSET
    node_map: dict[str, NodeId] = field(default_factory=dict)
    dry_run: bool = False


ExportSubject: TypeAlias = Literal["requests", "decisions", "exceptions", "evidence"]


class ExportJob(Strict, kw_only=True, tag="export", tag_field="kind"):
    """A file of what the caller may see. `format` is `csv` by default. Evidence is always a zip file."""

    of: ExportSubject
    format: Literal["csv", "xlsx", "zip"] | UnsetType = UNSET
    filter: InstanceFilter = field(default_factory=InstanceFilter)


class ExportDownload(Struct):
    """The address needs no token, and works for five minutes."""

    url: str
    filename: str


JobRequest: TypeAlias = HandoverJob | ArchiveJob | BacktestJob | MigrationJob | ExportJob


class Job(Struct):
    """`processed` counts requests. `counts` are by outcome: of tasks for a handover, else of requests."""

    id: str
    kind: JobKind
    state: JobState
    parameters: dict[str, Any]
    processed: int
    counts: dict[str, int]
    error: str | None
    created_by: str | None
    created_at: datetime
    updated_at: datetime
    message_id: str | None = None
    """With `message_params`, the message whose English text is `error`."""
    message_params: dict[str, Any] | None = None
    total: int | None = None
    """How many requests an archive job has found to be due."""


class JobResult(Struct):
    job: Job
    deduplicated: bool


class Remark(Struct, frozen=True):
    """About one step of a request. `before` and `after` are its people."""

    outcome: str
    node_id: str | None = None
    task_id: str | None = None
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    message: str = ""
    node_title: str | None = None
    message_id: str | None = None
    message_params: dict[str, Any] | None = None

    def saying(self, message: Message | None) -> "Remark":
        return structs.replace(self, **message.record()) if message else self


class Finding(Struct, frozen=True):
    instance_id: str
    title: str
    outcome: str
    remarks: list[Remark]
    number: str = ""


class ReportQuery(PageQuery, kw_only=True):
    outcome: Id | UnsetType = UNSET


class Restoration(Strict, kw_only=True):
    """The request stays out of the archive until then; by default for another retention period."""

    retain_until: Annotated[datetime, Meta(tz=True)] | UnsetType = UNSET
