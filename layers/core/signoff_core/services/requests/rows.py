"""A request's rows in inboxes, queues and the list of incidents."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from signoff_core.engine.events.lifecycle import InstanceCopied
from signoff_core.engine.events.tasks import TaskCancelled, TaskClosed, TaskCreated
from signoff_core.engine.history import Entry
from signoff_core.engine.state import State, Task
from signoff_core.model.times import sortable
from signoff_core.ports.table import TRANSACTION_ITEMS, Index, Key
from signoff_core.process.graph import Process
from signoff_core.services.requests import slots, storage
from signoff_core.services.requests.slots import IncidentRow, TaskRow
from signoff_core.store.retry import transact
from signoff_core.store.session import Session
from signoff_core.store.slots import Slot

Mirror: TypeAlias = dict[Key, Any]

_KEPT_FREE = 4
"""For the receipt, the outbox entry and whatever else the command adds."""
_ROWS_PER_PAGE = TRANSACTION_ITEMS - 1


class LastingRow(Struct, frozen=True, array_like=True):
    """A closed task or a copy. Once written it never changes, so it can be written at any time."""

    key: Key
    record: Any
    indexes: dict[Index, Key] = {}


class Reconcile(Struct, frozen=True, tag="reconcile", tag_field="kind"):
    """The rows that did not fit in a command's transaction."""

    instance_id: str
    lasting: list[LastingRow]
    mirrored: list[Key]


class Snapshot:
    """The rows that a command finds, kept so that one vote of 500 builds no rows for the other 499."""

    def __init__(self, state: State, process: Process) -> None:
        self._header, self._tasks = state.header, dict(state.tasks)
        self._open = {number: task.open for number, task in self._tasks.items()}
        self._others = mirror(state, process, ())

    def write_changes(self, session: Session, state: State, process: Process, entry: Entry) -> None:
        """Queue what fits in the transaction, and leave the rest to `reconcile`."""
        # Besides its being open, only a new title or version changes a task's row.
        was_open = self._open if state.header == self._header else {}
        now, changed = state.tasks, []
        after = mirror(state, process, [task for number, task in now.items() if was_open.get(number) != task.open])
        for number, task in self._tasks.items():
            if self._open[number] and not (number in now and task.open):
                changed.append(_task_key(state, task, True))
        changed += [key for key in self._others if key not in after]
        changed += [key for key, row in after.items() if self._others.get(key) != row]
        _write(session, state, changed, after, list(lasting(state, process, [entry], self._tasks)))


def mirror(state: State, process: Process, tasks: Iterable[Task]) -> Mirror:
    """The rows of these tasks, and of the work and incidents, as the state stands."""
    instance_id = state.header.id
    rows: Mirror = {_task_key(state, task, task.open): task_row(state, process, task) for task in tasks}
    for token in state.tokens:
        if token.work and not token.work.lease:
            work_id = slots.part_id(instance_id, token.visit)
            rows[Key(slots.queued_work(token.work.queue).pk, f"{sortable(token.work.available_at)}|{work_id}")] = (
                work_id
            )
    return rows | {Key(slots.INCIDENTS.pk, row.id): row for row in incident_rows(state, process)}


def task_row(state: State, process: Process, task: Task) -> TaskRow:
    header, node = state.header, process.nodes.get(task.node)
    return TaskRow(
        id=slots.part_id(header.id, task.number),
        node_id=task.node,
        node_title=node.title if node else task.node,
        assignee=task.assignee,
        title=header.title,
        definition_id=header.definition_id,
        definition=header.definition,
        starter=header.starter,
        created_at=task.created_at,
        kind=task.kind,
        open=task.open,
    )


def closed(row: TaskRow, event: TaskClosed, at: int) -> TaskRow:
    reason = event.reason if isinstance(event, TaskCancelled) else None
    outcome = event.type.removeprefix("task.")
    return replace(row, open=False, outcome=outcome, closed_at=at, closed_by=event.actor, reason=reason)


def incident_rows(state: State, process: Process) -> list[IncidentRow]:
    header = state.header
    return [
        IncidentRow(
            id=slots.part_id(header.id, incident.number),
            definition_id=header.definition_id,
            title=header.title,
            node_id=state.visit(token.visit).node,
            code=incident.code,
            message=incident.message,
            cause=incident.cause,
            at=incident.at,
            node_title=process.nodes[state.visit(token.visit).node].title,
        )
        for token in state.tokens
        if (incident := token.incident)
    ]


def lasting(
    state: State, process: Process, entries: Iterable[Entry], earlier_tasks: Mapping[int, Task]
) -> Iterator[LastingRow]:
    """The rows that follow from commands' events, given the tasks that the first of them found."""
    instance_id, tasks = state.header.id, dict(earlier_tasks)
    for entry in entries:
        for event in entry.events:
            if isinstance(event, TaskCreated):
                tasks[event.task] = event.as_task(entry.at)
            elif isinstance(event, InstanceCopied):
                yield LastingRow(_key(slots.copy_slot(event.user, instance_id, event.node_id or "")), event.node_id)
            elif isinstance(event, TaskClosed):
                task = tasks[event.task]
                # A migration may have renamed the step since the task was made.
                task.node = event.node_id or ""
                slot = slots.task_slot(slots.other_tasks(event.assignee), instance_id, event.task)
                row = closed(task_row(state, process, task), event, entry.at)
                yield LastingRow(_key(slot), row, done_index(slot, row))


def done_index(slot: Slot[TaskRow], row: TaskRow) -> dict[Index, Key]:
    if row.closed_at is None or row.outcome in ("cancelled", "reassigned"):
        return {}
    return {slots.DONE: Key(slots.done_by(row.assignee).pk, sortable(row.closed_at) + slot.sk)}


def _waiting_index(key: Key, row: object) -> dict[Index, Key]:
    if isinstance(row, TaskRow) and not row.open:
        return {slots.WAITING: Key(slots.waiting_tasks(row.assignee).pk, key.sk)}
    return {}


def _write(session: Session, state: State, changed: list[Key], after: Mirror, kept: list[LastingRow]) -> None:
    room = TRANSACTION_ITEMS - _KEPT_FREE - session.queued
    # The actor's own task comes first among those that close, and stale inbox rows matter more than missing ones.
    kept_now = max(min(len(kept), room // 2), room - len(changed))
    changed_now = room - min(kept_now, len(kept))
    _queue(session, kept[:kept_now], changed[:changed_now], after)
    if kept[kept_now:] or changed[changed_now:]:
        errand = Reconcile(state.header.id, kept[kept_now:], changed[changed_now:])
        session.dispatch(f"reconcile|{state.header.id}|{state.seq}", errand)


def reconcile(session: Session, errand: Reconcile) -> None:
    """Mirrored rows come from the current state, under its guard, so a late or repeated run writes nothing stale."""

    def write_page(kept: list[LastingRow], keys: list[Key]) -> None:
        if state := storage.load_state(session, errand.instance_id):
            current = mirror(state, storage.process_of(session, state), state.tasks.values()) if keys else {}
            _queue(session, kept, keys, current)
            session.guard(slots.state_slot(errand.instance_id))
        else:
            # The archive came first. It took the lasting rows from the history, and knows nothing of these.
            _queue(session, [], keys, {})

    pages: list[tuple[list[LastingRow], list[Key]]] = [([], keys) for keys in _pages(errand.mirrored)]
    for kept, keys in pages + [(kept, []) for kept in _pages(errand.lasting)]:
        transact(session, partial(write_page, kept, keys), repeatable=True)


def _queue(session: Session, kept: list[LastingRow], keys: list[Key], current: Mirror) -> None:
    for key in keys:
        if key in current:
            session.put(Slot(*key, object), current[key], indexes=_waiting_index(key, current[key]))
        elif not _lasts(key):
            session.delete(Slot(*key, object))
    for row in kept:
        session.put(Slot(*row.key, object), row.record, indexes=row.indexes)


def _lasts(key: Key) -> bool:
    """A waiting task's row is never removed: it shows that the person takes part, until the closed row replaces it."""
    return key.pk.startswith(slots.other_tasks("").pk)


def _pages(rows: list[Any]) -> list[list[Any]]:
    return [rows[start : start + _ROWS_PER_PAGE] for start in range(0, len(rows), _ROWS_PER_PAGE)]


def _task_key(state: State, task: Task, is_open: bool) -> Key:
    person = slots.inbox(task.assignee) if is_open else slots.other_tasks(task.assignee)
    return _key(slots.task_slot(person, state.header.id, task.number))


def _key(slot: Slot[Any]) -> Key:
    return Key(slot.pk, slot.sk)
