"""The `data` that each shape accepts. `GET /v1/constraints` is generated from these models."""

import re
from collections.abc import Mapping
from enum import IntEnum
from typing import Annotated, ClassVar, Literal, TypeAlias, get_args

from msgspec import Meta, Struct

from signoff_core.model import limits
from signoff_core.model.actions import Action as Action
from signoff_core.model.exact import Number
from signoff_core.model.messages import msg, reason_of
from signoff_core.model.specification import LONGEST_WAIT_MS, Name
from signoff_core.model.times import MINUTE
from signoff_core.process.formula import Formula
from signoff_core.process.rules import Rule

Mode: TypeAlias = Literal["single", "any", "countersign", "sequential"]
Access: TypeAlias = Literal["read", "hidden", "write", "required"]
Verdict: TypeAlias = Literal["approved", "rejected"]

EMPTY_ASSIGNEE_WORDS = ("incident", "approve", "reject", "managers")
_REJECT_POLICY = r"^(edge|end|forbid|return:.+)$"


class Data(Struct, rename="camel", forbid_unknown_fields=True, frozen=True):
    """Every key has a default, so that each can be checked, and reported, on its own."""

    shape: ClassVar[str]


class NodeKind(Data, frozen=True):
    """The traits of a kind of node. Other code asks for these, and does not test which class a node has."""

    begins: ClassVar[bool] = False
    ends: ClassVar[bool] = False
    waits: ClassVar[bool] = False
    """An instance can rest here until something happens."""
    decides: ClassVar[bool] = False
    """It approves or rejects, so its edges may have types."""
    chooses: ClassVar[bool] = False
    """It takes the first edge whose condition holds."""
    forks: ClassVar[bool] = False
    """It waits for all its in-edges, and then takes all its out-edges."""
    informs: ClassVar[bool] = False
    """Its people see the instance and have no task."""

    @property
    def voting(self) -> "Approval | None":
        """The settings by which people vote here."""
        return None

    @property
    def call(self) -> "Subprocess | None":
        """The settings by which another process is called here."""
        return None

    @property
    def work(self) -> "Work | None":
        """The settings by which a worker is given work here."""
        return None

    @property
    def rules(self) -> tuple[Rule, ...]:
        """The rules that name the step's people."""
        return ()

    @property
    def asking_rules(self) -> tuple[Rule, ...]:
        """Every rule that can give someone a task or a copy at this step."""
        return self.rules

    @property
    def all_rules(self) -> tuple[Rule, ...]:
        return self.asking_rules

    @property
    def reads(self) -> tuple[Formula, ...]:
        """The expressions, apart from those in rules, that the step works out on the instance's data."""
        return ()

    @property
    def writes(self) -> tuple[str, ...]:
        """The fields that the step fills in by itself. Those that its people may write are in `permissions`."""
        return ()

    @property
    def form_name(self) -> str | None:
        return None

    @property
    def permissions(self) -> Mapping[str, Access]:
        return {}

    @property
    def return_target(self) -> str | None:
        """The node to which a rejection goes back."""
        return None

    @property
    def verdict(self) -> Verdict | None:
        """The outcome that the step always has, whatever anyone does."""
        return None


class Start(NodeKind, frozen=True):
    shape = "wf-start"
    begins = True


class End(NodeKind, frozen=True):
    shape = "wf-end"
    ends = True
    outcome: Verdict | None = None

    @property
    def verdict(self) -> Verdict | None:
        return self.outcome


class Approval(NodeKind, frozen=True):
    shape = "wf-approval"
    waits = decides = True
    approval_mode: Mode = "single"
    min_approvals: Annotated[int, Meta(ge=1, le=limits.ASSIGNEES_PER_VISIT)] | None = None
    approve_ratio: Number | None = None
    veto: bool = False
    assignee_rule: Rule | None = None
    assignee_rules: tuple[Rule, ...] = ()
    eligible: Annotated[tuple[Rule, ...], Meta(min_length=1)] | None = None
    eligible_when: Formula | None = None
    approve_type: Literal["human", "auto-approve", "auto-reject"] = "human"
    empty_assignee: str = "incident"
    self_approval: Literal["exclude", "allow", "leader", "skip"] = "exclude"
    repeat_approver: Literal["ask", "skip", "skip-adjacent"] = "ask"
    reject_policy: Annotated[str, Meta(extra_json_schema={"pattern": _REJECT_POLICY})] | None = None
    timeout_minutes: Number | None = None
    timeout_action: Literal["remind", "approve", "reject", "escalate"] = "remind"
    escalate_to: Rule | None = None
    max_reminders: Annotated[int, Meta(ge=1, le=100)] = 1
    field_permissions: dict[str, Access] = {}
    form_definition_id: Name | None = None
    skip_when: Formula | None = None
    actions: tuple[Action, ...] | None = None
    comment_required: bool = False
    reauthenticate: bool = False
    on_enter: Name | None = None
    on_approved: Name | None = None
    on_rejected: Name | None = None

    def __post_init__(self) -> None:
        if self.approve_ratio is not None and not 0 < self.approve_ratio <= 100:
            raise ValueError(msg("setting.ratio"))
        if self.timeout_minutes is not None and not 0 < self.timeout_minutes * MINUTE <= LONGEST_WAIT_MS:
            raise ValueError(msg("setting.timeout"))
        if self.reject_policy is not None and not re.fullmatch(_REJECT_POLICY, self.reject_policy):
            raise ValueError(msg("setting.reject_policy", value=self.reject_policy[:100]))
        if self.empty_assignee not in EMPTY_ASSIGNEE_WORDS:
            try:
                Rule(self.empty_assignee)
            except ValueError as error:
                raise ValueError(
                    msg("setting.empty_assignee", words=", ".join(EMPTY_ASSIGNEE_WORDS), reason=reason_of(error))
                ) from None

    @property
    def voting(self) -> "Approval":
        return self

    @property
    def reads(self) -> tuple[Formula, ...]:
        return tuple(filter(None, (self.skip_when, self.eligible_when)))

    @property
    def form_name(self) -> str | None:
        return self.form_definition_id

    @property
    def permissions(self) -> Mapping[str, Access]:
        return self.field_permissions

    @property
    def verdict(self) -> Verdict | None:
        return (
            None if self.approve_type == "human" else "approved" if self.approve_type == "auto-approve" else "rejected"
        )

    @property
    def rules(self) -> tuple[Rule, ...]:
        return (self.assignee_rule, *self.assignee_rules) if self.assignee_rule else self.assignee_rules

    @property
    def fallback_rule(self) -> Rule | None:
        return None if self.empty_assignee in EMPTY_ASSIGNEE_WORDS else Rule(self.empty_assignee)

    @property
    def asking_rules(self) -> tuple[Rule, ...]:
        return tuple(rule for rule in (*self.rules, self.fallback_rule, self.escalate_to) if rule)

    @property
    def all_rules(self) -> tuple[Rule, ...]:
        return (*self.asking_rules, *(self.eligible or ()))

    @property
    def return_target(self) -> str | None:
        return (self.reject_policy or "").partition(":")[2] or None


class Copy(NodeKind, frozen=True):
    shape = "wf-cc"
    informs = True
    recipients: tuple[Rule, ...] = ()
    form_definition_id: Name | None = None
    """Recipients see only the fields of this form."""
    field_permissions: dict[str, Literal["read", "hidden"]] = {}

    @property
    def rules(self) -> tuple[Rule, ...]:
        return self.recipients

    @property
    def form_name(self) -> str | None:
        return self.form_definition_id

    @property
    def permissions(self) -> Mapping[str, Access]:
        return self.field_permissions


class Choice(NodeKind, frozen=True):
    shape = "wf-condition"
    chooses = True


class Parallel(NodeKind, frozen=True):
    shape = "wf-parallel"
    forks = True


class Timer(NodeKind, frozen=True):
    shape = "wf-timer"
    waits = True
    delay_minutes: Number | None = None
    target_time: str | None = None

    def __post_init__(self) -> None:
        if self.delay_minutes is not None and not 0 <= self.delay_minutes * MINUTE <= LONGEST_WAIT_MS:
            raise ValueError(msg("setting.delay"))


class Subprocess(NodeKind, frozen=True):
    shape = "wf-subprocess"
    waits = decides = True
    definition_id: Name | None = None
    version: str | int | None = None
    inputs: dict[str, Formula] | None = None
    outputs: dict[str, Formula] = {}

    @property
    def call(self) -> "Subprocess":
        return self

    @property
    def reads(self) -> tuple[Formula, ...]:
        return tuple((self.inputs or {}).values())

    @property
    def writes(self) -> tuple[str, ...]:
        return tuple(self.outputs)


class Work(NodeKind, frozen=True):
    shape = "wf-task"
    waits = True
    queue: Name | None = None
    max_attempts: Annotated[int, Meta(ge=1, le=100)] = 3
    retry_delay_seconds: Annotated[int, Meta(ge=0, le=30 * 86400)] = 30
    lease_seconds: Annotated[int, Meta(ge=1, le=30 * 86400)] = 300
    output_field: Name | None = None

    @property
    def work(self) -> "Work":
        return self

    @property
    def writes(self) -> tuple[str, ...]:
        return (self.output_field,) if self.output_field else ()


NodeData: TypeAlias = Start | End | Approval | Copy | Choice | Parallel | Timer | Subprocess | Work

SHAPES: dict[str, type[NodeData]] = {
    **{kind.shape: kind for kind in get_args(NodeData)},
    "wf-exclusive": Choice,
}


class EdgeType(IntEnum):
    NORMAL = 0
    APPROVED = 1
    REJECTED = 2


class EdgeData(Data, frozen=True):
    shape = "wf-edge"
    edge_type: EdgeType = EdgeType.NORMAL
    condition: Formula | None = None
    """None on a default edge, whose condition is missing, empty or `true`."""
    order: int | None = None
