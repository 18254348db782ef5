"""The work that is waiting now, read from the running instances."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from signoff_core.engine.state import State
from signoff_core.services.instances.repository import BY_DEFINITION, STATES
from signoff_core.store.session import Session

MOST_RUNNING = 2000
_STATES_PER_READ = 50


@dataclass
class Queue:
    """At one step. A timer, a child and a join wait for nobody in particular, and so have no `since`."""

    waiting: int = 0
    open_tasks: int = 0
    incidents: int = 0
    since: int | None = None


@dataclass
class Backlog:
    running: Counter[str] = field(default_factory=Counter)
    """By version."""
    steps: defaultdict[str, Queue] = field(default_factory=lambda: defaultdict(Queue))
    cut: bool = False


def backlog(session: Session, definition_id: str, version: str | None) -> Backlog:
    running, found = BY_DEFINITION.span(definition_id, "running").ascending().skipping_damaged(), Backlog()
    for number, state in enumerate(running.records(session, _STATES_PER_READ)):
        if number == MOST_RUNNING:
            found.cut = True
            break
        if state.running and version in (None, state.header.version):
            _add(found, state)
        STATES.forget(session, state.header.id)
    return found


def _add(found: Backlog, state: State) -> None:
    found.running[state.header.version] += 1
    for token in state.tokens:
        if token.edge or token.entering:
            continue
        queue, tasks = found.steps[state.visit(token.visit).node], state.tasks_at(token.visit)
        queue.waiting += 1
        queue.open_tasks += sum(task.open for task in tasks)
        queue.incidents += token.incident is not None
        moments = [queue.since, *(task.created_at for task in tasks)]
        moments += [token.incident.at if token.incident else None, token.work.available_at if token.work else None]
        queue.since = min((moment for moment in moments if moment is not None), default=None)
