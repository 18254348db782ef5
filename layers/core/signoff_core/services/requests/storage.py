"""Reading a request."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from signoff_core.engine.history import Entry, replay
from signoff_core.engine.state import Request, State
from signoff_core.model.exact import Json
from signoff_core.ports.table import Contention
from signoff_core.process.graph import Process
from signoff_core.services.definitions import catalog
from signoff_core.services.requests import slots
from signoff_core.store.session import Session
from signoff_core.store.slots import Slot

_REREADS = 5
_ENTRIES_PER_READ = 50


def slots_of(instance_id: str) -> list[Slot[Any]]:
    """What `load` reads, given the id of a request or of a part of one."""
    instance_id = instance_id[: slots.ID_LENGTH]
    return [slots.state_slot(instance_id), slots.data_slot(instance_id)]


def load_state(session: Session, instance_id: str) -> State | None:
    return session.get(slots.state_slot(instance_id))


def load(session: Session, instance_id: str) -> Request | None:
    wanted: list[Slot[Any]] = [slots.state_slot(instance_id), slots.data_slot(instance_id)]
    for _ in range(_REREADS):
        session.prefetch(wanted)
        state, data = load_state(session, instance_id), session.get(slots.data_slot(instance_id))
        if state is None and data is None:
            return None
        if state and data and data.seq == state.data_seq:
            return Request(state, data.value)
        # The read saw half a transaction.
        session.forget(*wanted)
    raise Contention(f"The state and data of request {instance_id} do not match")


def load_input(session: Session, instance_id: str) -> Json:
    data = session.get(slots.data_slot(instance_id))
    if data and data.seq:
        data = session.get(slots.input_slot(instance_id))
    return data and data.value


def entries(session: Session, instance_id: str, after_seq: int = 0) -> Iterator[Entry]:
    span = slots.history_range(instance_id, after_seq)
    return (row.record for row in session.walk(span, Entry, page=_ENTRIES_PER_READ))


def load_at(session: Session, instance_id: str, seq: int) -> Request | None:
    """The request as the command that wrote event `seq` left it."""
    current = load(session, instance_id)
    if current is None or current.state.seq == seq:
        return current
    until = takewhile(lambda entry: entry.seq - len(entry.events) < seq, entries(session, instance_id))
    return replay(until, load_input(session, instance_id))


def process_of(session: Session, state: State) -> Process:
    return catalog.load(session, state.header.definition_id, state.header.version).process
