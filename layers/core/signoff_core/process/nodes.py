"""The `data` that each shape accepts. `GET /v1/constraints` is generated from these models."""

import re
from collections.abc import Mapping
from contextlib import suppress
from enum import IntEnum
from typing import Annotated, ClassVar, Literal, TypeAlias, get_args

from msgspec import Meta, Struct

from signoff_core.model import limits
from signoff_core.model.actions import Action as Action
from signoff_core.model.exact import Number
from signoff_core.model.messages import msg, reason_of
from signoff_core.model.specification import Name
from signoff_core.process.formula import Formula
from signoff_core.process.rules import Rule
from signoff_core.process.spans import Span

Mode: TypeAlias = Literal["single", "any", "countersign", "sequential"]
Access: TypeAlias = Literal["read", "hidden", "write", "required"]
Verdict: TypeAlias = Literal["approved", "rejected"]

EMPTY_ASSIGNEE_WORDS = ("incident", "approve", "reject", "managers")
TimeoutAction: TypeAlias = Literal["remind", "approve", "reject", "escalate"]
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
    def spans(self) -> tuple[Span, ...]:
        """The lengths of time that the step counts."""
        return ()

    @property
    def target_formula(self) -> Formula | None:
        """The expression that gives the moment until which the step waits."""
        return None

    @property
    def calendar_name(self) -> str | None:
        return None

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


class Deadline(Struct, forbid_unknown_fields=True, frozen=True):
    """One rung of a ladder. `after` counts from when the step first asked its people."""

    after: Span
    action: TimeoutAction
    to: Rule | None = None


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
    timeout_minutes: Span | None = None
    timeout_action: TimeoutAction = "remind"
    escalate_to: Rule | None = None
    max_reminders: Annotated[int, Meta(ge=1, le=100)] = 1
    deadlines: Annotated[tuple[Deadline, ...], Meta(max_length=20)] = ()
    calendar: Name | None = None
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
        if not all(span.is_allowed(zero=False) for span in self.spans):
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
        return tuple(filter(None, (self.skip_when, self.eligible_when, *(span.formula for span in self.spans))))

    @property
    def ladder(self) -> tuple[Deadline, ...]:
        """`deadlines`, or the rungs that the timeout keys stand for. Each of those counts from the one before."""
        if self.timeout_minutes is None:
            return self.deadlines
        count = self.max_reminders if self.timeout_action == "remind" else 1
        return (Deadline(self.timeout_minutes, self.timeout_action, self.escalate_to),) * count

    @property
    def spans(self) -> tuple[Span, ...]:
        return (self.timeout_minutes,) if self.timeout_minutes else tuple(rung.after for rung in self.deadlines)

    @property
    def calendar_name(self) -> str | None:
        return self.calendar

    def times_out_to(self, action: TimeoutAction) -> bool:
        return any(rung.action == action for rung in self.ladder)

    def escalation_at(self, rung: int) -> Rule | None:
        """After a migration the ladder may be shorter, or escalate at another rung."""
        return next((each.to for each in (*self.ladder[rung::-1], *self.ladder) if each.to), None)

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
        escalations = (rung.to for rung in self.deadlines)
        return tuple(rule for rule in (*self.rules, self.fallback_rule, self.escalate_to, *escalations) if rule)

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
    delay_minutes: Span | None = None
    target_time: str | None = None
    calendar: Name | None = None

    def __post_init__(self) -> None:
        if self.delay_minutes is not None and not self.delay_minutes.is_allowed(zero=True):
            raise ValueError(msg("setting.delay"))

    @property
    def target_formula(self) -> Formula | None:
        """None for a literal time, which begins with a digit, and for text that is no expression."""
        if self.target_time and not self.target_time[0].isdigit():
            with suppress(ValueError):
                return Formula(self.target_time)
        return None

    @property
    def reads(self) -> tuple[Formula, ...]:
        return tuple(filter(None, (self.target_formula, *(span.formula for span in self.spans))))

    @property
    def spans(self) -> tuple[Span, ...]:
        return (self.delay_minutes,) if self.delay_minutes else ()

    @property
    def calendar_name(self) -> str | None:
        return self.calendar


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
