"""Archiving a request.

One transaction swaps the state for a stub, and an errand then clears the rest from the table. So a request is always
whole in one place, however many items it has and wherever the work is cut short.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from msgspec import Raw, Struct
from msgspec.structs import replace

from signoff_core.engine.events.lifecycle import InstanceCopied, InstanceStarted
from signoff_core.engine.events.tasks import TaskCreated
from signoff_core.engine.history import Entry
from signoff_core.engine.state import State
from signoff_core.ports.table import TRANSACTION_ITEMS, Contention, Key, Range
from signoff_core.services.archive import records
from signoff_core.services.insight import rollup
from signoff_core.services.requests import rows, slots, storage
from signoff_core.services.requests.rows import LastingRow
from signoff_core.store.retry import transact
from signoff_core.store.session import Session
from signoff_core.store.slots import Slot

_DELETES_PER_TRANSACTION = TRANSACTION_ITEMS - 1


class ClearArchived(Struct, frozen=True, tag="clear-archived", tag_field="kind"):
    instance_id: str


def retained_until(session: Session, state: State) -> int | None:
    """A restoration's date takes the place of the request's own."""
    restored = session.get(slots.restored_slot(state.header.id))
    return state.header.retain_until if restored is None else restored


def archive(session: Session, instance_id: str) -> None:
    """Write the blob, and queue the swap."""
    dossier = records.gather(session, instance_id)
    if dossier is None:
        return
    kept = _participant_rows(session, dossier)
    # Were another job clearing this request, what we read would be incomplete, and must not replace its blob.
    session.forget(slots.state_slot(instance_id))
    if storage.load_state(session, instance_id) is None:
        raise Contention(f"Request {instance_id} is being archived by another job")
    state = dossier.state
    rollup.count_early(session, state, dossier.entries)
    records.store(session, replace(dossier, rows=kept))
    session.create(slots.stub_slot(instance_id), slots.Stub(state.header.definition_id, state.header.starter))
    session.delete(slots.state_slot(instance_id), guarded=True)
    session.delete(slots.data_slot(instance_id))
    if (until := retained_until(session, state)) is not None:
        session.delete(slots.retained_slot(instance_id, until))
    session.dispatch(f"clear|{instance_id}|{session.now}", ClearArchived(instance_id))


def clear(session: Session, errand: ClearArchived) -> None:
    """The participants' rows go first, since it is the history that says where they are."""
    instance_id, stub_slot = errand.instance_id, slots.stub_slot(errand.instance_id)
    doomed = list(_participant_slots(instance_id, storage.entries(session, instance_id)))
    own = Range(slots.partition(instance_id))
    doomed += [Slot(own.pk, row.sk, Raw) for row in session.walk(own, Raw, page=20)]

    def delete(page: list[Slot[Any]]) -> bool:
        stub = session.get(stub_slot)
        if stub is None or stub.restoring:
            return False
        session.guard(stub_slot)
        for slot in page:
            session.delete(slot)
        return True

    for start in range(0, len(doomed), _DELETES_PER_TRANSACTION):
        page = doomed[start : start + _DELETES_PER_TRANSACTION]
        if not transact(session, partial(delete, page), repeatable=True):
            return


def _participant_rows(session: Session, dossier: records.Dossier) -> list[LastingRow]:
    """As stored. The history gives those that an errand has yet to write."""
    state = dossier.state
    found = {row.key: row for row in rows.lasting(state, storage.process_of(session, state), dossier.entries, {})}
    wanted = list(_participant_slots(state.header.id, dossier.entries))
    for slot, record in zip(wanted, session.get_many(wanted), strict=True):
        key = Key(slot.pk, slot.sk)
        if not isinstance(record, slots.TaskRow):
            found |= {key: LastingRow(key, record)} if record else {}
        elif record.outcome:
            found[key] = LastingRow(key, record, rows.done_index(slot, record))
    return list(found.values())


def _participant_slots(instance_id: str, entries: Iterable[Entry]) -> Iterator[Slot[Any]]:
    for event in (event for entry in entries for event in entry.events):
        match event:
            case TaskCreated():
                yield slots.task_slot(slots.other_tasks(event.assignee), instance_id, event.task)
            case InstanceCopied():
                yield slots.copy_slot(event.user, instance_id, event.node_id or "")
            case InstanceStarted() if event.header.business_key is not None:
                yield slots.business_slot(event.header.business_key, instance_id)
