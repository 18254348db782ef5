"""The rows in people's lists that go into the archive with an instance."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from signoff_core.engine.events.lifecycle import InstanceCopied, InstanceStarted
from signoff_core.engine.events.tasks import TaskCreated
from signoff_core.engine.history import Entry
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances.bundles import Bundle
from signoff_core.services.instances.projections.base import ProjectedRow, by_key
from signoff_core.services.instances.projections.inbox import permanent_rows
from signoff_core.services.instances.repository import (
    BY_BUSINESS_KEY,
    COPIES,
    OTHER_TASKS,
    TaskRow,
    hashed,
)
from signoff_core.store.items import Items
from signoff_core.store.session import Session

Place: TypeAlias = tuple[Items[Any], tuple[object, ...]]
"""A kind of record and the ids of one."""


def participant_rows(session: Session, bundle: Bundle) -> list[ProjectedRow]:
    """Return the rows as they are stored. The history gives those that an effect has yet to write."""
    state = bundle.state
    found = by_key(permanent_rows(state, instances.process_of(session, state), bundle.stored_entries(), {}, {}))
    places = list(participant_keys(state.header.id, bundle.stored_entries()))
    for items, ids in places:
        items.prefetch(session, *ids)
    stored = (ProjectedRow.of(items, row, *ids) for items, ids in places if (row := items.get(session, *ids)))
    found |= by_key(row for row in stored if not isinstance(row.record, TaskRow) or row.record.outcome)
    return list(found.values())


def participant_keys(instance_id: str, entries: Iterable[Entry]) -> Iterator[Place]:
    for event in (event for entry in entries for event in entry.events):
        match event:
            case TaskCreated():
                yield OTHER_TASKS, (event.assignee, instance_id, event.task)
            case InstanceCopied():
                yield COPIES, (event.user, instance_id, event.node_id or "")
            case InstanceStarted() if event.header.business_key is not None:
                yield BY_BUSINESS_KEY, (hashed(event.header.business_key), instance_id)
