"""A migration must not show people a field that their step hid.

Rows of closed tasks and of copies keep the node ids that they were written with. In the new version such an id may
name another step, or none.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from signoff_core.engine.events import AnyEvent
from signoff_core.engine.events.lifecycle import DataChanged, InstanceCopied
from signoff_core.engine.events.migration import InstanceMigrated
from signoff_core.engine.events.tasks import TaskClosed, TaskCreated, TaskOpened, TaskSuspended
from signoff_core.engine.run import Run
from signoff_core.model.messages import msg
from signoff_core.model.problems import Problem
from signoff_core.process.graph import Process
from signoff_core.services.instances.visibility import Visibility


def disclosures(
    run: Run, before: Run, counterparts: Mapping[str, str], history: Sequence[AnyEvent]
) -> Iterator[Problem]:
    """For an old version that hides fields. `history` ends before the migration."""
    old, new, submitted = before.process, run.process, before.submitted()
    fields = {field for event in history if isinstance(event, DataChanged) for field in event.values}
    fields |= {field for node in old.nodes.values() for field in old.permissions_at(node)}
    fields |= set(submitted if isinstance(submitted, dict) else ())
    earlier = _rows(history)
    for user, past in _rows([*history, *run.events]).items():
        moved = {node_id for node_id in past - _held(run, user) if counterparts.get(node_id) != node_id}
        if not moved or user == run.state.header.starter:
            continue
        steps = past | _held(run, user)
        was, rightly = _at(old, earlier[user] | _held(before, user)), _at(new, steps - moved)
        shown = {f for f in fields if was.shows(f) or rightly.shows(f)}
        if found := sorted(f for f in fields - shown if not new.hides_fields or _at(new, steps).shows(f)):
            message = msg("migration.disclosure", user=user, step=min(moved), fields=found)
            yield Problem.of("HIDDEN_FIELD", message, min(moved))


def _at(process: Process, node_ids: set[str]) -> Visibility:
    return Visibility(process, tuple(process.nodes[node_id] for node_id in node_ids if node_id in process.nodes))


def _held(run: Run, user: str) -> set[str]:
    return {task.node for task in run.state.tasks.values() if task.assignee == user}


def _rows(history: Iterable[AnyEvent]) -> defaultdict[str, set[str]]:
    """By person, the node ids in their rows of copies and of tasks that have waited or closed."""
    found: defaultdict[str, set[str]] = defaultdict(set)
    tasks: dict[int, tuple[str, str]] = {}
    waiting: set[int] = set()
    for event in history:
        match event:
            case InstanceCopied():
                found[event.user].add(event.node_id or "")
            case TaskCreated(open=False) | TaskSuspended():
                tasks[event.task] = event.assignee, event.node_id or ""
                waiting.add(event.task)
            case TaskClosed():
                tasks[event.task] = event.assignee, event.node_id or ""
                waiting.discard(event.task)
            case TaskOpened():
                waiting.discard(event.task)
            case InstanceMigrated():
                tasks |= {task: (tasks[task][0], event.renamed(tasks[task][1])) for task in waiting}
    for user, node_id in tasks.values():
        found[user].add(node_id)
    return found
