"""One command being applied to one instance."""

from operator import attrgetter
from typing import Generic

from typing_extensions import TypeVar

from signoff_core.conditions import EvaluationError, Scope, holds, tree
from signoff_core.conditions.scope import fact_of
from signoff_core.engine import totals
from signoff_core.engine.effects import AnyEffect, CancelChild, Continue, FireTimer, ResumeParent, StartChild, Waits
from signoff_core.engine.events import AnyEvent
from signoff_core.engine.events.waits import ChildEnded, ChildStarted
from signoff_core.engine.facts import Facts
from signoff_core.engine.history import Entry, fold
from signoff_core.engine.origin import Origin
from signoff_core.engine.state import Instance, Reservation, Task, Token
from signoff_core.model.calendars import Calendar
from signoff_core.model.errors import InvalidArgument, StateConflict
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import Message, msg
from signoff_core.model.people import User
from signoff_core.process.graph import Edge, Node, Process

F = TypeVar("F", bound=Facts, default=Facts, covariant=True)

_NO_ORIGIN = Origin()


class Failure(Exception):
    """A step cannot go on. It becomes an incident, or fails the instance."""

    def __init__(self, code: str, message: Message) -> None:
        super().__init__(message)
        self.code = code
        self.msg = message


FAILURES = (Failure, EvaluationError)


class failure_as_error:  # noqa: N801
    """Where a person asked for the very thing that fails, they are refused and no incident is opened."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, failure: BaseException | None, traceback: object) -> None:
        if isinstance(failure, FAILURES):
            raise InvalidArgument(failure.msg, cause=failure.code) from None


class Run(Generic[F]):
    """It changes `instance` in place. After a refusal, throw both away."""

    def __init__(self, process: Process, instance: Instance, now: int, facts: F) -> None:
        self.process = process
        self.instance = instance
        self.state = instance.state
        self.now = now
        self.facts = facts
        self.events: list[AnyEvent] = []
        self.is_full: Message | None = None
        """Set when the instance cannot be stored if it grows. It says why, and no further step runs."""
        self.origin = _NO_ORIGIN
        self.child_reason = ""
        """Why a sub-process was not approved. It is for the starter's message, and stays out of this history."""
        self._was_running = instance.state.running
        self._waited = Waits.of(instance.state)
        self._unedited = None if instance.state.data_seq else (instance.data,)

    def emit(self, event: AnyEvent) -> None:
        self.events.append(event)
        fold(self.instance, event, self.now)

    @property
    def has_just_ended(self) -> bool:
        return self._was_running and not self.state.running

    def require_running(self) -> None:
        if not self.state.running:
            raise StateConflict(msg("request.ended", status=self.state.status), status=self.state.status)

    def require_room(self) -> None:
        if self.is_full:
            raise Failure("TOO_LARGE", self.is_full)

    def node_at(self, token: Token) -> Node:
        return self.process.nodes[self.state.visit(token.visit).node]

    def token_of(self, task: Task) -> Token:
        return next(token for token in self.state.tokens if token.visit == task.visit)

    def user(self, user_id: str | None) -> User | None:
        return self.facts.users([user_id]).get(user_id) if user_id else None

    def schema(self) -> JsonObject | None:
        """An instance keeps the collection that it started with, and that collection's form stays live."""
        record = self.state.header.record
        return self.facts.collection_schema(record.collection) if record else self.process.schema

    def scope(self) -> Scope:
        return Scope(self.instance.data, self._outside, self.schema(), self.process.zone, calendar=self._calendar)

    def with_data(self, data: Json) -> "Run":
        """Return a run for asking what would be so with other data. It shares the state, so it must emit nothing."""
        return Run(self.process, Instance(self.state, data), self.now, self.facts)

    def table_version(self, name: str) -> int:
        used = self.state.tables.get(name)
        return used.version if used else self.facts.table_version(name, self.state.started_at)

    def look_up(self, name: str, output: str) -> Json:
        table = self.facts.table(name, self.table_version(name))
        return table.output(table.match(self.scope()), output)

    def reservation(self, name: str) -> Reservation:
        return totals.reservation(name, self.process.totals[name], self.state, self.scope(), self.facts)

    def branch_at(self, gateway: Node) -> Edge | None:
        """Return the first edge of the gateway whose condition holds on the data."""
        scope = self.scope()
        return next((e for e in gateway.outgoing if not e.data.condition or holds(e.data.condition.tree, scope)), None)

    def submitted(self) -> Json:
        return self._unedited[0] if self._unedited else self.facts.submitted()

    def entry(self, credential_id: str | None = None, receipt: tuple[str, str, str] | None = None) -> Entry:
        return Entry(self.state.seq, self.now, self.events, credential_id, (), receipt)

    def effects(self) -> list[AnyEffect]:
        state, header = self.state, self.state.header
        waits = Waits.of(state)
        effects: list[AnyEffect] = []
        if waits.timers:
            effects += sorted(waits.timers - self._waited.timers, key=attrgetter("visit"))
        if left := self._waited.children - waits.children:
            ended = {event.child_id for event in self.events if isinstance(event, ChildEnded)}
            effects += [CancelChild(child) for child in sorted(left - ended)]
        for seq, event in self.entry().numbered() if state.children else ():
            if isinstance(event, ChildStarted):
                effects.append(StartChild(header.id, event.child_id, event.node_id or "", seq))
        if state.moving:
            effects.append(Continue(header.id, state.seq))
        if header.lineage and self.has_just_ended:
            effects.append(ResumeParent(header.lineage.parent_id, header.id))
        return effects

    def dropped_timers(self) -> list[FireTimer]:
        """Those that are no longer needed and have not come due."""
        if not self._waited.timers:
            return []
        dropped = self._waited.timers - Waits.of(self.state).timers
        return sorted((timer for timer in dropped if timer.due > self.now), key=attrgetter("visit"))

    def _calendar(self, name: str) -> Calendar:
        return self.facts.calendar(name)

    def _outside(self, value: tree.Outside) -> Json:
        if isinstance(value, tree.Lookup):
            return self.look_up(value.table, value.output)
        if value.subject == "total":
            return self.reservation(value.name).sum
        return fact_of(self.user(self.state.header.starter), value.name) if value.subject == "starter" else None
