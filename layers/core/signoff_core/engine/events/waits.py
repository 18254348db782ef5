"""Events of what a token waits for besides people: time, a child, a worker, or a manager."""

from typing import Literal

from msgspec.structs import replace

from signoff_core.engine.events.movement import TokenEvent
from signoff_core.engine.state import CHILD, Incident, Instance, Status, WorkItem
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import restored


class TimerSet(TokenEvent, frozen=True, kw_only=True, tag="timer.set"):
    due: int
    rung: int = 0
    is_due_date: bool = False
    """Whether it is the first deadline of the people who have just been asked."""

    def apply(self, instance: Instance, at: int) -> None:
        token = instance.state.token(self.token)
        token.due, token.rung = self.due, self.rung
        if self.is_due_date:
            visit = instance.state.visit(token.visit)
            visit.due_at = self.due
            if not (visit.escalated and visit.asked_at):
                visit.asked_at = at


class TimerFired(TokenEvent, frozen=True, kw_only=True, tag="timer.fired"):
    def apply(self, instance: Instance, at: int) -> None:
        token = instance.state.token(self.token)
        token.due, token.reminders = None, token.reminders + 1
        instance.state.unattended = 0


class ChildStarted(TokenEvent, frozen=True, kw_only=True, tag="child.started"):
    child_id: str

    def apply(self, instance: Instance, at: int) -> None:
        token = instance.state.token(self.token)
        token.child = self.child_id
        visit = instance.state.visit(token.visit)
        instance.state.children.append(self.child_id)
        visit.touched = True
        if instance.state.fills:
            visit.approved_at[CHILD] = instance.state.seq


class ChildEnded(TokenEvent, frozen=True, kw_only=True, tag="child.ended"):
    child_id: str
    status: Status

    def apply(self, instance: Instance, at: int) -> None:
        instance.state.token(self.token).child = None


class WorkQueued(TokenEvent, frozen=True, kw_only=True, tag="work.queued"):
    announced = True
    queue: str
    attempts: int = 0
    due: int

    def apply(self, instance: Instance, at: int) -> None:
        instance.state.token(self.token).work = WorkItem(self.queue, self.attempts, self.due)


class WorkLeased(TokenEvent, frozen=True, kw_only=True, tag="work.leased"):
    lease: str
    due: int

    def apply(self, instance: Instance, at: int) -> None:
        token = instance.state.token(self.token)
        if token.work:
            token.work = replace(token.work, attempts=token.work.attempts + 1, lease=self.lease)
        token.due = self.due
        instance.state.visit(token.visit).touched = True


class WorkExtended(TokenEvent, frozen=True, kw_only=True, tag="work.extended"):
    due: int

    def apply(self, instance: Instance, at: int) -> None:
        instance.state.token(self.token).due = self.due


class WorkReturned(TokenEvent, frozen=True, kw_only=True):
    announced = True

    def apply(self, instance: Instance, at: int) -> None:
        token = instance.state.token(self.token)
        token.work, token.due = None, None
        instance.state.unattended = 0


class WorkCompleted(WorkReturned, frozen=True, kw_only=True, tag="work.completed"):
    pass


class WorkFailed(WorkReturned, frozen=True, kw_only=True, tag="work.failed"):
    message: str
    message_id: str | None = None
    message_params: JsonObject | None = None


class IncidentOpened(TokenEvent, frozen=True, kw_only=True, tag="incident.opened"):
    announced = True
    code: str
    message: str
    message_id: str | None = None
    message_params: JsonObject | None = None

    def apply(self, instance: Instance, at: int) -> None:
        token = instance.state.token(self.token)
        token.incident = Incident(
            instance.state.seq, self.code, self.message, at, restored(self.message_id, self.message_params)
        )
        if token.has_failed:
            token.due = None


class IncidentClosed(TokenEvent, frozen=True, kw_only=True, tag="incident.closed"):
    announced = True
    resolution: Literal["retried", "assigned", "abandoned"]
    comment: str = ""

    def apply(self, instance: Instance, at: int) -> None:
        instance.state.token(self.token).incident = None
        instance.state.restarted_by = tuple(node for node in instance.state.restarted_by if node != self.node_id)
        instance.state.unattended = 0
