"""The running instances: the work that waits now, and the visits that they have already ended."""

import time
from collections import defaultdict
from contextlib import suppress

from signoff_core.engine import tally
from signoff_core.engine.state import State
from signoff_core.engine.tally import Tallies, Tally
from signoff_core.model.times import MINUTE
from signoff_core.services.common.runner import repeatable
from signoff_core.services.insight.repository import SURVEYS, Queue, Survey
from signoff_core.services.instances.repository import BY_DEFINITION, HISTORY, STATES
from signoff_core.store.codec import Damaged
from signoff_core.store.session import Session

SECONDS_PER_CALL = 10
_STATES_PER_READ = 50
_RESUMED_WITHIN_MS = 30 * MINUTE


@repeatable
def survey(session: Session, definition_id: str, version: str | None) -> Survey:
    """Count all of them. If that takes too long, return what has been counted, and let the next call go on."""
    stored = SURVEYS.get(session, definition_id, version or "")
    is_resumed = stored and stored.after and session.now < stored.began_at + _RESUMED_WITHIN_MS
    found = stored if stored and is_resumed else Survey(session.now)
    stop_at = time.monotonic() + SECONDS_PER_CALL
    running = BY_DEFINITION.span(definition_id, "running").ascending().after(found.after or "").skipping_damaged()
    found.after = None
    for position, state in running.rows(session, _STATES_PER_READ):
        if state.running and version in (None, state.header.version):
            _add_queues(found, state)
        if state.running:
            _add_ended_visits(session, found, state, version)
        STATES.forget(session, state.header.id)
        if time.monotonic() > stop_at:
            found.after = position
            break
    if found.after or is_resumed:
        SURVEYS.save(session, found, definition_id, version or "", expires=session.now + _RESUMED_WITHIN_MS)
    return found


def _add_ended_visits(session: Session, found: Survey, state: State, version: str | None) -> None:
    tallies: Tallies = defaultdict(Tally)
    with suppress(Damaged):
        tally.count(tallies, state, HISTORY.span(state.header.id).records(session))
    for name, figures in tallies.items():
        if version in (None, name):
            found.ended_visits.add(figures)


def _add_queues(found: Survey, state: State) -> None:
    found.running[state.header.version] = found.running.get(state.header.version, 0) + 1
    for token in state.tokens:
        if token.edge or token.entering:
            continue
        queue, tasks = found.queues.setdefault(state.visit(token.visit).node, Queue()), state.tasks_at(token.visit)
        queue.waiting += 1
        queue.open_tasks += sum(task.open for task in tasks)
        queue.incidents += token.incident is not None
        moments = [queue.since, *(task.created_at for task in tasks)]
        moments += [token.incident.at if token.incident else None, token.work.available_at if token.work else None]
        queue.since = min((moment for moment in moments if moment is not None), default=None)
