"""The `data` that each shape accepts. `GET /v1/constraints` is generated from these models."""

import re
from enum import IntEnum
from typing import Annotated, ClassVar, Literal, TypeAlias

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


class Start(Data, frozen=True):
    shape = "wf-start"


class End(Data, frozen=True):
    shape = "wf-end"
    outcome: Verdict | None = None


class Approval(Data, frozen=True):
    shape = "wf-approval"
    approval_mode: Mode = "single"
    min_approvals: Annotated[int, Meta(ge=1, le=limits.ASSIGNEES_PER_VISIT)] | None = None
    approve_ratio: Number | None = None
    veto: bool = False
    assignee_rule: Rule | None = None
    assignee_rules: tuple[Rule, ...] = ()
    eligible: Annotated[tuple[Rule, ...], Meta(min_length=1)] | None = None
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
    def rules(self) -> tuple[Rule, ...]:
        return (self.assignee_rule, *self.assignee_rules) if self.assignee_rule else self.assignee_rules

    @property
    def fallback_rule(self) -> Rule | None:
        return None if self.empty_assignee in EMPTY_ASSIGNEE_WORDS else Rule(self.empty_assignee)

    @property
    def asking_rules(self) -> tuple[Rule, ...]:
        """Every rule that can give someone a task at this step."""
        return tuple(rule for rule in (*self.rules, self.fallback_rule, self.escalate_to) if rule)

    @property
    def all_rules(self) -> tuple[Rule, ...]:
        return (*self.asking_rules, *(self.eligible or ()))

    @property
    def return_target(self) -> str | None:
        """The node that `rejectPolicy: return:<node id>` names."""
        return (self.reject_policy or "").partition(":")[2] or None


class Copy(Data, frozen=True):
    shape = "wf-cc"
    recipients: tuple[Rule, ...] = ()
    form_definition_id: Name | None = None
    """Recipients see only the fields of this form."""
    field_permissions: dict[str, Literal["read", "hidden"]] = {}


class Choice(Data, frozen=True):
    shape = "wf-condition"


class Parallel(Data, frozen=True):
    shape = "wf-parallel"


class Timer(Data, frozen=True):
    shape = "wf-timer"
    delay_minutes: Number | None = None
    target_time: str | None = None

    def __post_init__(self) -> None:
        if self.delay_minutes is not None and not 0 <= self.delay_minutes * MINUTE <= LONGEST_WAIT_MS:
            raise ValueError(msg("setting.delay"))


class Subprocess(Data, frozen=True):
    shape = "wf-subprocess"
    definition_id: Name | None = None
    version: str | int | None = None
    inputs: dict[str, Formula] | None = None
    outputs: dict[str, Formula] = {}


class Work(Data, frozen=True):
    shape = "wf-task"
    queue: Name | None = None
    max_attempts: Annotated[int, Meta(ge=1, le=100)] = 3
    retry_delay_seconds: Annotated[int, Meta(ge=0, le=30 * 86400)] = 30
    lease_seconds: Annotated[int, Meta(ge=1, le=30 * 86400)] = 300
    output_field: Name | None = None


NodeData: TypeAlias = Start | End | Approval | Copy | Choice | Parallel | Timer | Subprocess | Work

SHAPES: dict[str, type[NodeData]] = {
    **{kind.shape: kind for kind in (Start, End, Approval, Copy, Choice, Parallel, Timer, Subprocess, Work)},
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
