"""An instance's state. It is stored as it stands: add fields only at the end, and with defaults."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import Literal, TypeAlias

from msgspec import Struct, field

from signoff_core.engine.visits import PackedVisits, Visit
from signoff_core.model.exact import Json, Number
from signoff_core.model.messages import Message
from signoff_core.process.numbering import short_code

Status: TypeAlias = Literal["running", "approved", "rejected", "cancelled", "failed"]
TaskKind: TypeAlias = Literal["vote", "before", "after", "alongside", "loan", "resubmit"]

NO_VISIT = 0
NO_TASK = 0
CHILD = ""
"""Stands for a sub-process's approvers in `Visit.approved_at`."""
HOLDER_INACTIVE = "ASSIGNEE_INACTIVE"
"""The one incident at which a step keeps its tasks and its timer, so that its other people can go on."""
RECORD_COLUMNS = ("process_instance_id", "process_status")
"""What the engine keeps beside a record's data."""

_MOST_UNPACKED = 32
_LEFT_UNPACKED = 8
_ID, _NODE = attrgetter("id"), attrgetter("node")


class TableUse(Struct, frozen=True, array_like=True):
    version: int
    rows: tuple[int, ...]


class Reservation(Struct, frozen=True, array_like=True):
    """An instance's part of a total."""

    by: tuple[str, ...]
    amount: Number
    sum: Number | None
    """The total, with this amount, when it was reserved. None if only a later version has the total."""


class Task(Struct, array_like=True, omit_defaults=True, gc=False):
    number: int
    visit: int
    node: str
    assignee: str
    rule: str
    created_at: int
    place: tuple[int, ...]
    """Orders the seats of a sequential step."""
    open: bool = True
    kind: TaskKind = "vote"
    parent: int = NO_TASK
    """The task that waits for this one."""
    added_by: str | None = None
    claimed: bool = False
    approved_pending_signers: bool = False
    """Its owner has approved, and the vote counts once their added signers have."""


class Incident(Struct, frozen=True, array_like=True, omit_defaults=True):
    number: int
    code: str
    message: str
    at: int
    cause: Message | None = None


class WorkItem(Struct, frozen=True, array_like=True):
    queue: str
    attempts: int
    available_at: int
    lease: str | None = None


class Fill(Struct, frozen=True, array_like=True):
    """A step gave an empty field its value."""

    node: str
    seq: int
    """Approvals from this event on saw a value. It is 0 once the instance has gone back past the step."""

    @property
    def undone(self) -> bool:
        return not self.seq


class Token(Struct, omit_defaults=True):
    id: int
    visit: int
    edge: str | None = None
    """The edge that it is travelling, or waiting on at a join."""
    parked: bool = False
    entering: str | None = None
    """The node that it is going back to."""
    rejections: tuple[int, ...] = ()
    """Its latest decisions matter only for being rejections, so only those are kept, as visit ids."""
    superseded: tuple[int, ...] = ()
    """Rejections that other tokens still carry, but that a decision of this one follows."""
    due: int | None = None
    reminders: int = 0
    child: str | None = None
    work: WorkItem | None = None
    incident: Incident | None = None
    rung: int = 0
    """The deadline that `due` stands for."""

    @property
    def has_failed(self) -> bool:
        """Return whether an incident has stopped its step. One about an inactive holder has not."""
        return self.incident is not None and self.incident.code != HOLDER_INACTIVE

    @property
    def moving(self) -> bool:
        return self.entering is not None or (self.edge is not None and not self.parked)


class RecordLink(Struct, frozen=True, array_like=True):
    collection: str
    id: str


class Lineage(Struct, frozen=True, omit_defaults=True):
    """What a child inherits."""

    parent_id: str
    depth: int
    excluded: tuple[str, ...] = ()
    """Rules for the people who may not decide in it."""
    reports_deciders: bool = False


class Header(Struct, frozen=True, omit_defaults=True):
    id: str
    definition_id: str
    definition: str
    version: str
    title: str
    starter: str | None = None
    business_key: str | None = None
    templated_title: bool = False
    record: RecordLink | None = None
    lineage: Lineage | None = None
    retain_until: int | None = None
    assigned_number: str | None = None
    """None where the number is the short code of the id."""
    started_by_credential: str | None = None
    """Set when a program started it in its own name."""
    reviews_change: bool = False
    """Whether Signoff started it to review a change, which is stored under the same id."""

    @property
    def number(self) -> str:
        return self.assigned_number or short_code(self.id)


class State(Struct, omit_defaults=True):
    header: Header
    started_at: int
    status: Status = "running"
    ended_at: int | None = None
    deadline: int | None = None
    seq: int = 0
    data_seq: int = 0
    """The event that last changed the data, which is stored apart."""
    last_visit: int = NO_VISIT
    last_task: int = NO_TASK
    last_token: int = 0
    last_return: int = NO_VISIT
    """The newest visit at the time when the instance last went back."""
    unattended: int = 0
    """Visits since a person, worker or timer last moved the instance."""
    unpacked_visits: list[Visit] = field(default_factory=list, name="visits")
    """Those that follow `packed_visits`."""
    tokens: list[Token] = []
    tasks: dict[int, Task] = {}
    children: list[str] = []
    choices: dict[str, dict[str, tuple[str, ...]]] = {}
    """Users chosen for nodes, by `starter-choice` or `approver-choice`."""
    deciders: dict[str, tuple[str, ...]] = {}
    """By node, for the nodes that separation of duties watches. Going back does not clear it."""
    attachments: int = 0
    reason: str | None = None
    """Why it failed or was cancelled."""
    fills: dict[str, Fill] = {}
    """By top-level field."""
    restarted_by: tuple[str, ...] = ()
    """The workers and sub-processes whose latest output started the instance over."""
    failure: Message | None = None
    """The message whose English text is `reason`, when it failed."""
    tables: dict[str, TableUse] = {}
    totals: dict[str, Reservation] = {}
    packed_visits: PackedVisits | None = None

    @property
    def running(self) -> bool:
        return self.status == "running"

    @property
    def moving(self) -> Token | None:
        for token in self.tokens:
            if token.moving:
                return token
        return None

    @property
    def visits(self) -> list[Visit]:
        """All of them in id order, without those that going back has undone."""
        if self.packed_visits:
            self.unpacked_visits, self.packed_visits = self.packed_visits.unpacked() + self.unpacked_visits, None
        return self.unpacked_visits

    def pack_visits(self) -> None:
        """Make a long state quicker to store and to load. Packing changes nothing that it says."""
        if len(self.unpacked_visits) > _MOST_UNPACKED:
            visits = self.visits
            self.packed_visits, self.unpacked_visits = (
                PackedVisits.of(visits[:-_LEFT_UNPACKED]),
                visits[-_LEFT_UNPACKED:],
            )

    def visit(self, visit_id: int) -> Visit:
        last = self.unpacked_visits[-1]
        if last.id == visit_id:
            return last
        visits = self._visits_reaching(visit_id)
        return visits[bisect_left(visits, visit_id, key=_ID)]

    def has_visit(self, visit_id: int) -> bool:
        return visit_id in map(_ID, self._visits_reaching(visit_id))

    def has_visited(self, node_id: str) -> bool:
        may_be_packed = self.packed_visits and self.packed_visits.may_include(node_id)
        return node_id in map(_NODE, self.visits if may_be_packed else self.unpacked_visits)

    def _visits_reaching(self, visit_id: int) -> list[Visit]:
        return self.visits if self.packed_visits and visit_id < self.unpacked_visits[0].id else self.unpacked_visits

    def token(self, token_id: int) -> Token:
        first = self.tokens[0]
        return first if first.id == token_id else next(token for token in self.tokens if token.id == token_id)

    def resting_at(self, visit_id: int) -> Token | None:
        return next((t for t in self.tokens if t.visit == visit_id and not (t.edge or t.entering)), None)

    def path(self, visit_id: int) -> Iterator[Visit]:
        """From the visit back to the start."""
        while visit_id != NO_VISIT:
            visit = self.visit(visit_id)
            yield visit
            visit_id = visit.parent

    def descendants(self, visit_id: int) -> set[int]:
        """The visit and all that came from it."""
        found = {visit_id}
        for visit in self.visits:
            if visit.parent in found:
                found.add(visit.id)
        return found

    def tasks_at(self, visit_id: int) -> list[Task]:
        return [task for task in self.tasks.values() if task.visit == visit_id]

    def approvers_at(self, visit: Visit) -> list[str]:
        """Return those who approved at the visit in person, including signers and those who wait for signers."""
        pending = (task.assignee for task in self.tasks_at(visit.id) if task.approved_pending_signers)
        return [*(vote.user for vote in visit.votes if vote.approved and not vote.skip), *visit.signers, *pending]

    def note_passed(self, visit: Visit, approver: str | None = None) -> None:
        """Someone has finished their part of a step. What the step filled on an earlier pass has a value again."""
        for name, fill in self.fills.items():
            if fill.undone and fill.node == visit.node:
                self.fills[name] = Fill(fill.node, self.seq)
        if self.fills and approver is not None:
            visit.approved_at[approver] = self.seq


@dataclass(slots=True)
class Instance:
    state: State
    data: Json
