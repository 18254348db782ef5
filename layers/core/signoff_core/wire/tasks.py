"""The routes under `/v1/tasks`."""

from datetime import datetime
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType, field

from signoff_core.model import limits
from signoff_core.model.actions import Action
from signoff_core.wire.common import Id, PageQuery, Strict, Text
from signoff_core.wire.instances import NodeId, SearchText, TaskKind, UserIds
from signoff_core.wire.tables import TotalStanding

TaskOrder: TypeAlias = Literal["newest", "oldest", "amount", "due"]


class Task(Struct):
    """A done task's `outcome` is what closed it, such as approved, rejected, transferred, returned or cancelled."""

    id: str
    instance_id: str
    node_id: str
    node_title: str
    assignee: str
    state: Literal["open", "waiting", "done"]
    kind: TaskKind
    title: str
    definition_id: str
    definition: str
    starter: str | None
    created_at: datetime
    outcome: str | None
    closed_at: datetime | None
    closed_by: str | None
    number: str
    due_at: datetime | None
    """The step's first deadline, or the next after an escalation. A done task has none."""
    summary: dict[str, Any]
    """The summary fields that the task's step shows. A done task has them as they were when it closed."""
    summary_schemas: dict[str, Any]


class TaskDetail(Task):
    """`actions` are the caller's. A field missing from `field_permissions` is read-only, except on a resubmit task."""

    actions: list[Action]
    return_targets: list[str]
    field_permissions: dict[str, Literal["read", "hidden", "write", "required"]]
    form: dict[str, Any] | None
    comment_required: bool
    choice_nodes: list[str]
    removable_signers: list[str]
    reauthenticate: bool = False
    """Whether a vote needs a sign-in from the last five minutes."""
    totals: list[TotalStanding] = field(default_factory=list)


class TaskQuery(PageQuery, kw_only=True):
    state: Literal["open", "waiting", "done"] = "open"
    q: SearchText = ""
    """A number, a business key, or words of the title and the summary fields."""
    definition: Id | UnsetType = UNSET
    starter: Id | UnsetType = UNSET
    sort: TaskOrder = "newest"
    """`amount` puts the largest first, by the first summary field that holds a number. It is for open tasks."""


class ActionRequest(Strict, kw_only=True):
    comment: Text = ""
    data: dict[str, Any] = field(default_factory=dict)
    assignees: dict[str, UserIds] = field(default_factory=dict)
    user: Id | UnsetType = UNSET
    users: UserIds = field(default_factory=list)
    position: Literal["before", "after", "alongside"] | UnsetType = UNSET
    target: NodeId | UnsetType = UNSET


class Reassignment(Strict, kw_only=True):
    user: Id
    comment: Text = ""
    reason: Text = ""
    """Why someone who is not eligible at the step may vote there. History shows it as an override."""


class BatchItem(ActionRequest, kw_only=True):
    task_id: Id
    action: Action


class BatchRequest(Strict, kw_only=True):
    items: Annotated[list[BatchItem], Meta(min_length=1, max_length=limits.BATCH_ITEMS)]


class Refusal(Struct):
    code: str
    message: str
    message_id: str | None = None
    message_params: dict[str, Any] | None = None


class BatchOutcome(Struct):
    """`status` is what the action would have answered alone."""

    task_id: str
    status: int
    error: Refusal | None


class BatchResult(Struct):
    results: list[BatchOutcome]
    deduplicated: bool
