"""Events of people's tasks."""

from typing import ClassVar, Literal, TypeAlias, TypedDict

from msgspec import field

from signoff_core.engine.events.base import Event
from signoff_core.engine.origin import Origin
from signoff_core.engine.state import NO_TASK, Instance, State, Task, TaskKind
from signoff_core.engine.visits import Authority, Candidate, SkipReason, Vote

Position: TypeAlias = Literal["before", "after", "alongside"]
CancelReason: TypeAlias = Literal[
    "decided", "timeout", "escalated", "returned", "removed", "handover", "signer-rejected", "replaced", "ended"
]
LeftOutReason: TypeAlias = Literal["inactive", "starter", "separation", "ineligible", "holder"]


class Subject(TypedDict):
    actor: str | None
    task: int
    assignee: str
    node_id: str
    comment: str


def about(task: Task, actor: str | None = None, comment: str = "") -> Subject:
    """Return the fields that every event of a task has."""
    return Subject(actor=actor, task=task.number, assignee=task.assignee, node_id=task.node, comment=comment)


class VoteSubject(Subject):
    sign_in: str | None
    channel: str | None


def about_vote(task: Task, comment: str, origin: Origin) -> VoteSubject:
    """Return the fields of an event in which the task's holder decides."""
    return VoteSubject(**about(task, task.assignee, comment), sign_in=origin.sign_in, channel=origin.channel)


class TaskEvent(Event, frozen=True, kw_only=True):
    announced = True
    task: int
    assignee: str
    comment: str = ""
    sign_in: str | None = None
    """On a vote, how the person had signed in."""
    channel: str | None = None
    """On a vote, the chat service in which it was cast."""


class TaskCreated(TaskEvent, frozen=True, kw_only=True, tag="task.created"):
    visit: int
    rule: str = ""
    """Why this person: the rule that chose them, or nothing if they were named by hand."""
    deputy_for: str | None = None
    open: bool = True
    kind: TaskKind = "vote"
    parent: int = NO_TASK
    place: tuple[int, ...] = ()
    added_by: str | None = None
    claimed: bool = False
    replaces: int = NO_TASK

    def as_task(self, at: int) -> Task:
        return Task(
            number=self.task,
            visit=self.visit,
            node=self.node_id or "",
            assignee=self.assignee,
            rule=self.rule,
            created_at=at,
            place=self.place or (self.task,),
            open=self.open,
            kind=self.kind,
            parent=self.parent,
            added_by=self.added_by,
            claimed=self.claimed,
        )

    def apply(self, instance: Instance, at: int) -> None:
        state = instance.state
        state.last_task = self.task
        state.tasks[self.task] = self.as_task(at)
        if self.replaces:
            for task in state.tasks.values():
                if task.parent == self.replaces:
                    task.parent = self.task


class TaskOpened(TaskEvent, frozen=True, kw_only=True, tag="task.opened"):
    def apply(self, instance: Instance, at: int) -> None:
        instance.state.tasks[self.task].open = True


class TaskSuspended(TaskEvent, frozen=True, kw_only=True, tag="task.suspended"):
    def apply(self, instance: Instance, at: int) -> None:
        instance.state.tasks[self.task].open = False


class TaskClaimed(TaskEvent, frozen=True, kw_only=True, tag="task.claimed"):
    def apply(self, instance: Instance, at: int) -> None:
        task = instance.state.tasks[self.task]
        task.claimed = True
        _touch(instance.state, task.visit)


class TaskReleased(TaskEvent, frozen=True, kw_only=True, tag="task.released"):
    def apply(self, instance: Instance, at: int) -> None:
        instance.state.tasks[self.task].claimed = False


class TaskDelegated(TaskEvent, frozen=True, kw_only=True, tag="task.delegated"):
    user: str

    def apply(self, instance: Instance, at: int) -> None:
        _touch(instance.state, instance.state.tasks[self.task].visit)


class SignersAdded(TaskEvent, frozen=True, kw_only=True, tag="task.signers_added"):
    users: tuple[str, ...]
    position: Position

    def apply(self, instance: Instance, at: int) -> None:
        task = instance.state.tasks[self.task]
        if self.position == "after":
            _hold_approval(instance.state, task)
        _touch(instance.state, task.visit)


class ApprovalPending(TaskEvent, frozen=True, kw_only=True, tag="task.approval_pending"):
    """The holder has approved, and the vote counts once the signers alongside them have."""

    def apply(self, instance: Instance, at: int) -> None:
        _hold_approval(instance.state, instance.state.tasks[self.task])


class SignersRemoved(TaskEvent, frozen=True, kw_only=True, tag="task.signers_removed"):
    users: tuple[str, ...]


class TaskReminded(TaskEvent, frozen=True, kw_only=True, tag="task.reminded"):
    pass


class TaskUrged(TaskEvent, frozen=True, kw_only=True, tag="task.urged"):
    pass


class TaskClosed(TaskEvent, frozen=True, kw_only=True):
    def apply(self, instance: Instance, at: int) -> None:
        _touch(instance.state, instance.state.tasks.pop(self.task).visit)


class Voted(TaskClosed, frozen=True, kw_only=True):
    approves: ClassVar[bool]
    material: str | None = None
    """SHA-256 of the material fields as this person saw them."""
    follows_signer: bool = False
    """Nobody acted on this task now: an added signer's decision completed or rejected it."""

    def apply(self, instance: Instance, at: int) -> None:
        task = instance.state.tasks[self.task]
        visit = instance.state.visit(task.visit)
        if task.kind == "vote":
            visit.votes += (Vote(task.assignee, task.number, task.rule, self.approves),)
        else:
            visit.signers += (task.assignee,)
        if not self.follows_signer:
            instance.state.note_passed(visit, task.assignee)
        TaskClosed.apply(self, instance, at)


class TaskApproved(Voted, frozen=True, kw_only=True, tag="task.approved"):
    approves = True
    authority: Authority | None = None

    def apply(self, instance: Instance, at: int) -> None:
        if self.authority:
            instance.state.visit(instance.state.tasks[self.task].visit).authorities += (self.authority,)
        Voted.apply(self, instance, at)


class TaskRejected(Voted, frozen=True, kw_only=True, tag="task.rejected"):
    approves = False


class TaskTransferred(TaskClosed, frozen=True, kw_only=True, tag="task.transferred"):
    user: str


class TaskReassigned(TaskClosed, frozen=True, kw_only=True, tag="task.reassigned"):
    user: str


class TaskResolved(TaskClosed, frozen=True, kw_only=True, tag="task.resolved"):
    pass


class TaskReturned(TaskClosed, frozen=True, kw_only=True, tag="task.returned"):
    target: str


class TaskResubmitted(TaskClosed, frozen=True, kw_only=True, tag="task.resubmitted"):
    def apply(self, instance: Instance, at: int) -> None:
        for token in instance.state.tokens:
            token.rejections = token.superseded = ()
        instance.state.restarted_by = ()
        TaskClosed.apply(self, instance, at)


class TaskCancelled(TaskClosed, frozen=True, kw_only=True, tag="task.cancelled"):
    reason: CancelReason

    def apply(self, instance: Instance, at: int) -> None:
        task = instance.state.tasks.pop(self.task)
        if task.kind == "vote" and self.reason in ("decided", "timeout"):
            instance.state.visit(task.visit).unvoted += (Candidate(task.assignee, task.rule),)


class TaskRecalled(TaskEvent, frozen=True, kw_only=True, tag="task.recalled"):
    visit: int

    def apply(self, instance: Instance, at: int) -> None:
        visit = instance.state.visit(self.visit)
        visit.votes = tuple(vote for vote in visit.votes if vote.task != self.task)
        visit.authorities = tuple(each for each in visit.authorities if each.task != self.task)


class VoteSkipped(Event, frozen=True, kw_only=True, tag="task.skipped"):
    """One person's vote is filled in for them."""

    visit: int
    assignee: str
    rule: str
    reason: SkipReason

    def apply(self, instance: Instance, at: int) -> None:
        instance.state.visit(self.visit).votes += (Vote(self.assignee, NO_TASK, self.rule, skip=self.reason),)


class VotesKept(Event, frozen=True, kw_only=True, tag="votes.kept"):
    """After a recall, the fresh visit keeps what the others decided."""

    visit: int
    votes: tuple[Vote, ...]
    signers: tuple[str, ...] = ()
    escalated: bool = False
    overrides: tuple[str, ...] = ()
    approved_at: dict[str, int] = field(default_factory=dict)
    authorities: tuple[Authority, ...] = ()
    escalation: int = 0

    def apply(self, instance: Instance, at: int) -> None:
        visit = instance.state.visit(self.visit)
        visit.votes, visit.signers, visit.escalated = self.votes, self.signers, self.escalated
        visit.overrides, visit.approved_at, visit.authorities = self.overrides, dict(self.approved_at), self.authorities
        visit.escalation = self.escalation


class AssigneeLeftOut(Event, frozen=True, kw_only=True, tag="assignee.left_out"):
    user: str
    rule: str
    reason: LeftOutReason


class StepEscalated(Event, frozen=True, kw_only=True, tag="node.escalated"):
    announced = True
    visit: int
    rung: int = 0
    holders: tuple[str, ...] = ()

    def apply(self, instance: Instance, at: int) -> None:
        visit = instance.state.visit(self.visit)
        visit.escalated, visit.escalation, visit.passed_over, visit.due_at = True, self.rung, self.holders, None


class StepSequenced(Event, frozen=True, kw_only=True, tag="node.sequenced"):
    """A step that states no mode asks its levels of leaders in turn."""

    visit: int

    def apply(self, instance: Instance, at: int) -> None:
        instance.state.visit(self.visit).sequenced = True


class EligibilityOverridden(Event, frozen=True, kw_only=True, tag="eligibility.overridden"):
    """A manager let someone who is not eligible vote at one visit."""

    announced = True
    visit: int
    user: str
    reason: str

    def apply(self, instance: Instance, at: int) -> None:
        instance.state.visit(self.visit).overrides += (self.user,)


def _hold_approval(state: State, task: Task) -> None:
    task.approved_pending_signers = True
    state.note_passed(state.visit(task.visit), task.assignee)


def _touch(state: State, visit_id: int) -> None:
    state.unattended = 0
    visit = state.visit(visit_id)
    visit.touched = True
    for earlier in state.path(visit.parent):
        earlier.unvoted = ()
        if earlier.touched:
            break
