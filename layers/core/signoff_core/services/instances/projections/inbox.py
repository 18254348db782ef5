"""An instance's rows in people's lists: their open, waiting and closed tasks, and their copies."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from msgspec.structs import replace

from signoff_core.engine.events.lifecycle import InstanceCopied
from signoff_core.engine.events.tasks import TaskApproved, TaskCancelled, TaskClosed, TaskCreated
from signoff_core.engine.history import Entry
from signoff_core.engine.run import Run
from signoff_core.engine.state import Instance, State, Task
from signoff_core.model.exact import JsonObject
from signoff_core.process import summaries
from signoff_core.process.graph import Process
from signoff_core.services.instances.ids import part_id
from signoff_core.services.instances.projections.base import Changes, Deferrable, ProjectedRow, by_key, key_in
from signoff_core.services.instances.repository import COPIES, INBOX, OTHER_TASKS, TaskRow


class Inbox(Deferrable):
    """It compares tasks and not rows, so that one vote among 500 builds no rows for the other 499."""

    keeps = (key_in(OTHER_TASKS, "", "", 0).pk,)
    """A waiting task's row shows that the person takes part, so it stays until the closed row replaces it."""

    def __init__(self, before: Run) -> None:
        self._header, self._tasks = before.state.header, dict(before.state.tasks)
        self._summary = summaries.of(before.process, before.instance.data)
        self._open = {number: task.open for number, task in self._tasks.items()}

    @staticmethod
    def rows(instance: Instance, process: Process) -> list[ProjectedRow]:
        return _rows_of(instance.state, process, instance.state.tasks.values(), summaries.of(process, instance.data))

    def changes(self, run: Run, entry: Entry) -> Changes:
        state, now = run.state, run.state.tasks
        summary = summaries.of(run.process, run.instance.data)
        # Apart from opening and closing, only a new title, version or summary changes a task's row.
        was_open = self._open if state.header == self._header and summary == self._summary else {}
        changed = [task for number, task in now.items() if was_open.get(number) != task.open]
        current = by_key(_rows_of(state, run.process, changed, summary))
        left_inbox = [
            key_in(INBOX, task.assignee, state.header.id, number)
            for number, task in self._tasks.items()
            if self._open[number] and not (number in now and task.open)
        ]
        permanent = list(permanent_rows(state, run.process, [entry], self._tasks, summary))
        return Changes([*left_inbox, *current], current, permanent)

    def may_lag(self, run: Run) -> bool:
        """A vote that the state holds shows that its voter takes part, until the row is there to show it."""
        first = next(event for event in run.events if isinstance(event, (TaskClosed, InstanceCopied)))
        task = self._tasks.get(first.task) if isinstance(first, TaskApproved) else None
        return task is not None and task.kind == "vote" and run.state.has_visit(task.visit)


def task_row(state: State, process: Process, task: Task, summary: JsonObject) -> TaskRow:
    header, node = state.header, process.nodes.get(task.node)
    shown = summaries.visible(summary, partial(process.shows, node)) if node and summary else {}
    return TaskRow(
        id=part_id(header.id, task.number),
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
        assigned_number=header.assigned_number,
        summary=shown,
        version=header.version if shown else "",
        due_at=state.visit(task.visit).due_at if task.number in state.tasks else None,
    )


def closed(row: TaskRow, event: TaskClosed, at: int) -> TaskRow:
    reason = event.reason if isinstance(event, TaskCancelled) else None
    outcome = event.type.removeprefix("task.")
    return replace(row, open=False, outcome=outcome, closed_at=at, closed_by=event.actor, reason=reason, due_at=None)


def permanent_rows(
    state: State, process: Process, entries: Iterable[Entry], earlier_tasks: Mapping[int, Task], summary: JsonObject
) -> Iterator[ProjectedRow]:
    """Yield the rows of the tasks that these entries close and the copies that they send."""
    instance_id, tasks = state.header.id, dict(earlier_tasks)
    for entry in entries:
        for event in entry.events:
            if isinstance(event, TaskCreated):
                tasks[event.task] = event.as_task(entry.at)
            elif isinstance(event, InstanceCopied):
                yield ProjectedRow.of(COPIES, event.node_id, event.user, instance_id, event.node_id or "")
            elif isinstance(event, TaskClosed):
                task = tasks[event.task]
                # A migration may have renamed the step since the task was made.
                task.node = event.node_id or ""
                row = closed(task_row(state, process, task, summary), event, entry.at)
                yield ProjectedRow.of(OTHER_TASKS, row, event.assignee, instance_id, event.task)


def _rows_of(state: State, process: Process, tasks: Iterable[Task], summary: JsonObject) -> list[ProjectedRow]:
    return [
        ProjectedRow.of(
            INBOX if task.open else OTHER_TASKS,
            task_row(state, process, task, summary),
            task.assignee,
            state.header.id,
            task.number,
        )
        for task in tasks
    ]
