"""Requests: the routes under `/v1/instances`."""

from datetime import datetime
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType, field

from signoff_core.model import limits
from signoff_core.model.exact import Number
from signoff_core.model.problems import Problem
from signoff_core.wire.common import Id, Line, PageQuery, Strict, Text
from signoff_core.wire.directory import Moment, check_moments
from signoff_core.wire.tables import TotalStanding

Status: TypeAlias = Literal["running", "approved", "rejected", "cancelled", "failed"]
TaskKind: TypeAlias = Literal["vote", "before", "after", "alongside", "loan", "resubmit"]
UserIds: TypeAlias = Annotated[list[Id], Meta(max_length=limits.ASSIGNEES_PER_VISIT)]
NodeId: TypeAlias = Annotated[str, Meta(min_length=1, max_length=limits.ID_CHARACTERS)]
BusinessKey: TypeAlias = Annotated[str, Meta(min_length=1, max_length=1024)]
SearchText: TypeAlias = Annotated[str, Meta(max_length=1024)]
View: TypeAlias = Literal["started", "copied", "involved", "managed", "all"]


class StartRequest(Strict, kw_only=True):
    """With `record_id`, the input is a merge patch of that record of the definition's collection."""

    definition: Id
    input: Any
    version: Id | UnsetType = UNSET
    title: Line = ""
    business_key: BusinessKey | UnsetType = UNSET
    starter: Id | UnsetType = UNSET
    assignees: dict[str, UserIds] = field(default_factory=dict)
    attachments: list[Id] = field(default_factory=list)
    record_id: Id | UnsetType = UNSET
    retain_until: Annotated[datetime, Meta(tz=True)] | UnsetType = UNSET


class UnfinishedTask(Struct):
    id: str
    node_id: str
    assignee: str
    state: Literal["open", "waiting"]
    kind: TaskKind


class Incident(Struct):
    id: str
    instance_id: str
    definition_id: str
    title: str
    node_id: str
    node_title: str
    code: str
    message: str
    opened_at: datetime
    message_id: str | None = None
    message_params: dict[str, Any] | None = None
    number: str = ""


class Instance(Struct):
    """`reason` says why it failed or was cancelled."""

    id: str
    definition_id: str
    definition: str
    version: str
    status: Status
    title: str
    starter: str | None
    business_key: str | None
    data: Any
    output: Any
    parent_id: str | None
    children: list[str]
    tasks: list[UnfinishedTask]
    incidents: list[Incident]
    record_id: str | None
    reason: str | None
    started_at: datetime
    ended_at: datetime | None
    number: str = ""
    summary: dict[str, Any] = field(default_factory=dict)
    """The summary fields that are not blank and that the caller may see."""
    summary_schemas: dict[str, Any] = field(default_factory=dict)
    """For each of those, the part of its schema that says how to show it."""
    archived: bool = False
    reviews_change: bool = False
    """Whether `GET /v1/changes/{id}` has a change that this request decides."""


class InstanceResult(Struct):
    instance: Instance
    deduplicated: bool


class InstanceFilter(Strict, kw_only=True):
    """Which requests to list or export. `after` includes its moment, and `before` does not."""

    view: View | UnsetType = UNSET
    """`all` is whatever the caller may see. It is the default, but a person's plain list is `involved`."""
    definition: Id | UnsetType = UNSET
    status: Status | UnsetType = UNSET
    business_key: BusinessKey | UnsetType = UNSET
    q: SearchText = ""
    """A number, a business key, or words of the title and the summary fields."""
    starter: Id | UnsetType = UNSET
    participant: Id | UnsetType = UNSET
    started_after: Moment | UnsetType = UNSET
    started_before: Moment | UnsetType = UNSET
    ended_after: Moment | UnsetType = UNSET
    ended_before: Moment | UnsetType = UNSET
    where: Annotated[str, Meta(max_length=limits.CONDITION_CHARACTERS)] = ""
    """A condition on the data. It needs `definition`."""
    archived: bool | UnsetType = UNSET
    """Whether archived requests are included. They are in an export, and not in a list, unless this says otherwise."""

    def __post_init__(self) -> None:
        check_moments(self.started_after, self.started_before, self.ended_after, self.ended_before)


class InstanceQuery(InstanceFilter, kw_only=True):
    limit: Annotated[int, Meta(ge=1, le=limits.PAGE_ITEMS)] = 50
    cursor: Annotated[str, Meta(max_length=2048)] = ""


class ReadQuery(Strict, kw_only=True):
    archived: bool = False
    """Whether an archived request opens too, read-only."""


class ReadPageQuery(PageQuery, kw_only=True):
    archived: bool = False
    """Whether an archived request opens too, read-only."""


class HistoryQuery(ReadPageQuery, kw_only=True):
    limit: Annotated[int, Meta(ge=1, le=limits.PAGE_ITEMS)] = limits.PAGE_ITEMS


class VoteAuthority(Struct):
    """`conditions` are those on `$approver` that the person met. `attributes` are as private as their email address."""

    rule: str
    conditions: list[str]
    attributes: dict[str, Any] | None


class ComputeRequest(Strict, kw_only=True):
    data: dict[str, Any]
    """What has been typed so far. For a request that exists, it is a merge patch."""


class ComputedFields(Struct):
    values: dict[str, Any]
    """Each computed field that the caller may see. It is null while it cannot be worked out."""


class HistoryEvent(Struct, omit_defaults=True):
    """The fields after `node_id` are present on the types that have them."""

    seq: int
    type: str
    at: datetime
    actor: str | None
    node_id: str | None
    credential_id: str | None = None
    task_id: str | None = None
    assignee: str | None = None
    kind: TaskKind | None = None
    rule: str | None = None
    deputy_for: str | None = None
    comment: str | None = None
    user: str | None = None
    users: list[str] | None = None
    position: str | None = None
    target: str | None = None
    edges: list[str] | None = None
    by: str | None = None
    cause: str | None = None
    reason: str | None = None
    code: str | None = None
    message: str | None = None
    message_id: str | None = None
    message_params: dict[str, Any] | None = None
    resolution: str | None = None
    hook: str | None = None
    due: datetime | None = None
    queue: str | None = None
    child_id: str | None = None
    status: Status | None = None
    values: dict[str, Any] | None = None
    removed: list[str] | None = None
    previous: dict[str, Any] | None = None
    material: str | None = None
    follows_signer: bool | None = None
    attachment_id: str | None = None
    name: str | None = None
    size: int | None = None
    sha256: str | None = None
    field: str | None = None
    version: str | None = None
    from_version: str | None = None
    nodes: dict[str, str] | None = None
    authority: VoteAuthority | None = None
    sign_in: str | None = None
    channel: str | None = None
    table: str | None = None
    table_version: int | None = None
    rows: list[int] | None = None
    total: str | None = None
    amount: Number | None = None
    sum: Number | None = None


class Ending(Strict, kw_only=True):
    reason: Text = ""


class Urging(Strict, kw_only=True):
    comment: Text = ""


class NewComment(Strict, kw_only=True):
    comment: Text


class Step(Struct):
    node_id: str
    title: str
    state: Literal["active", "passed", "approved", "rejected"]


class Progress(Struct):
    """What a participant needs to show a request: its drawing without the settings, and where it stands."""

    graph: dict[str, Any]
    steps: list[Step]
    schema: dict[str, Any] | None
    actions: list[Literal["withdraw", "urge", "cancel", "reassign", "migrate", "comment", "attach", "restore"]]
    removable_attachments: list[str] = field(default_factory=list)
    totals: list[TotalStanding] = field(default_factory=list)


class PreviewRequest(Strict, kw_only=True):
    """A `specification` is previewed in place of a published version."""

    input: Any
    version: Id | UnsetType = UNSET
    specification: dict[str, Any] | UnsetType = UNSET
    starter: Id | UnsetType = UNSET
    assignees: dict[str, UserIds] = field(default_factory=dict)


class Branch(Struct):
    """One of the edges that leave a parallel node together."""

    fork: str
    edge: str


StepKind: TypeAlias = Literal["approval", "copy", "subprocess", "timer", "work"]


class PreviewStep(Struct):
    """`skipped` are the assignees whose vote is filled in. `branches` are those that it lies on, outermost first.

    `chosen_later` marks a step whose people an earlier approver chooses.
    """

    node_id: str
    title: str
    assignees: list[str]
    kind: StepKind
    skipped: list[str]
    chosen_later: bool
    branches: list[Branch]


class Preview(Struct):
    """What happens if everyone approves. `steps` are where the request waits or copies; `nodes` are all it passes."""

    steps: list[PreviewStep]
    nodes: list[str]
    edges: list[str]
    status: Status
    problems: list[Problem]
    computed: dict[str, Any] = field(default_factory=dict)


class IncidentQuery(PageQuery, kw_only=True):
    definition: Id | UnsetType = UNSET


class Retry(Strict, kw_only=True):
    """`data` is a merge patch that mends the request's data first."""

    data: dict[str, Any] = field(default_factory=dict)
    comment: Text = ""


class Assignment(Strict, kw_only=True):
    users: Annotated[list[Id], Meta(min_length=1, max_length=limits.ASSIGNEES_PER_VISIT)]
    comment: Text = ""
    reason: Text = ""
    """Why someone who is not eligible at the step may vote there. History shows it as an override."""
