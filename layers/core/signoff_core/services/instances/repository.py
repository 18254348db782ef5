"""Where instances are kept. An instance's own items share a partition, and its rows in people's lists are in theirs."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile

from msgspec import Struct

from signoff_core.engine import deltas
from signoff_core.engine.history import Entry, replay
from signoff_core.engine.keys import Claim
from signoff_core.engine.state import Instance, State, Status, TaskKind
from signoff_core.engine.visits import Visit
from signoff_core.model import exact, words
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import Message, verbatim
from signoff_core.model.times import sortable
from signoff_core.ports.table import Contention
from signoff_core.process.graph import Process
from signoff_core.services.definitions import catalog
from signoff_core.services.resources.repository import StoredUpload
from signoff_core.store import codec
from signoff_core.store.codec import Damaged
from signoff_core.store.ids import ID_LENGTH
from signoff_core.store.items import Items, NamedIndex
from signoff_core.store.keys import IndexEntries
from signoff_core.store.session import Session
from signoff_core.wire.attachments import Attachment

ENDED: tuple[Status, ...] = ("approved", "rejected", "cancelled", "failed")
_REREAD_PAUSES = (0, 0.01, 0.1, 0.5, 0)
"""The seconds to wait after each read of an instance whose state and data do not match."""
_ENTRIES_PER_READ = 50


class Data(Struct, frozen=True, array_like=True):
    seq: int
    """The `data_seq` of the state that was written with this data."""
    value: Json


class TaskRow(Struct, frozen=True, omit_defaults=True):
    """A task with all that a list shows, so that a page is one read."""

    id: str
    node_id: str
    node_title: str
    assignee: str
    title: str
    definition_id: str
    definition: str
    starter: str | None
    created_at: int
    kind: TaskKind = "vote"
    open: bool = True
    outcome: str | None = None
    closed_at: int | None = None
    closed_by: str | None = None
    reason: str | None = None
    assigned_number: str | None = None
    summary: JsonObject = {}
    """The summary fields that the task's step shows."""
    version: str = ""
    """Only beside a summary, whose labels it gives."""
    due_at: int | None = None


class IncidentRow(Struct, frozen=True):
    id: str
    definition_id: str
    title: str
    node_id: str
    code: str
    at: int
    node_title: str
    cause: Message
    assigned_number: str | None = None


@codec.upgrade(IncidentRow, to=2)
def _with_cause(row: Json) -> Json:
    """Format 1 could lack the step's title, and could hold the message only as English text."""
    text = row.pop("message")
    return row | {"node_title": row.get("node_title") or row["node_id"], "cause": row.get("cause") or verbatim(text)}


@codec.upgrade(State, to=2)
def _with_named_visits(state: Json) -> Json:
    """Format 1 held a visit as the list of all its fields."""
    names = Visit.__struct_encode_fields__
    return state | {"visits": [dict(zip(names, visit, strict=False)) for visit in state.get("visits", ())]}


class Stub(Struct, frozen=True, omit_defaults=True):
    """What stays in the table of an archived instance."""

    definition_id: str
    starter: str | None
    restoring: bool = False
    status: Status | None = None
    """None if the first release archived it."""
    outline: State | None = None
    """Its header, status and times, which is what lists filter by. The index job adds it to the first release's."""
    summary: JsonObject = {}


BY_DEFINITION = NamedIndex(State, "a", "{1}|{0}", descending=True)
"""By definition id and status. Running instances are in order of starting, and the others in order of ending."""
BY_STARTER = NamedIndex(State, "b", "started|{0}", descending=True)
BY_AGE = NamedIndex(State, "c", "requests", descending=True)
"""A position is the instance's id and then its definition's. The first release left the definition out."""
ARCHIVED_BY_DEFINITION = NamedIndex(Stub, "a", "archived|{0}", descending=True)
ARCHIVED_BY_STARTER = NamedIndex(Stub, "b", "archived-started|{0}", descending=True)
ARCHIVED_BY_AGE = NamedIndex(Stub, "c", "archived-requests", descending=True)
BY_CHARACTER = NamedIndex(bool, "a", "character|{0}", descending=True)
"""The search rows of Chinese terms, by their first character."""
DONE_TASKS = NamedIndex(TaskRow, "a", "done|{0}", descending=True)
"""The closed tasks on which a person acted, in order of closing."""
WAITING_TASKS = NamedIndex(TaskRow, "a", "waiting|{0}", descending=True)
"""A person's tasks that have had to wait and have no closed row. Only the state says which of them still wait."""


def position_in_definition(state: State) -> str:
    """The position ends with the instance's id."""
    return state.header.id if state.ended_at is None else sortable(state.ended_at) + state.header.id


def _state_entries(state: State, instance_id: str) -> IndexEntries:
    header = state.header
    entries = BY_DEFINITION.entry(position_in_definition(state), header.definition_id, state.status)
    entries |= BY_AGE.entry(instance_id + header.definition_id)
    if header.starter:
        entries |= BY_STARTER.entry(instance_id, header.starter)
    return entries


def _stub_entries(stub: Stub, instance_id: str) -> IndexEntries:
    if stub.outline is None:
        return {}
    return (
        ARCHIVED_BY_DEFINITION.entry(position_in_definition(stub.outline), stub.definition_id)
        | ARCHIVED_BY_AGE.entry(instance_id + stub.definition_id)
        | (ARCHIVED_BY_STARTER.entry(instance_id, stub.starter) if stub.starter else {})
    )


def _search_entries(_: bool, term: str, instance_id: str, definition_id: str) -> IndexEntries:
    return BY_CHARACTER.entry(instance_id + definition_id + term, term[0]) if words.is_unspaced(term) else {}


def _task_entries(row: TaskRow, user: str, instance_id: str, number: int) -> IndexEntries:
    position = f"{instance_id}-{number:09}"
    if row.closed_at is None:
        return WAITING_TASKS.entry(position, user)
    return (
        {} if row.outcome in ("cancelled", "reassigned") else DONE_TASKS.entry(sortable(row.closed_at) + position, user)
    )


STATES = Items(State, "request|{0}", "state", indexed=_state_entries)
DATA = Items(Data, "request|{0}", "data")
INPUTS = Items(Data, "request|{0}", "input")
"""Written at the first edit. Until then the data is the input."""
HISTORY = Items(Entry, "request|{0}", "history|{1:010}")
ATTACHMENTS = Items(Attachment, "request|{0}", "attachment|{1}")
RESTORED_UNTIL = Items(int, "request|{0}", "restored")
OWN_ITEMS = Items(object, "request|{0}", "{1}")
"""All of the above, for deleting them."""
STUBS = Items(Stub, "archived|{0}", indexed=_stub_entries)
RETAINED = Items(bool, "retained", "{0}{1}")
"""Finished instances that have their own date for archiving, by that date in sortable form and the id."""
EARLY_UPLOADS = Items(StoredUpload, "upload|{0}", "{1}")
"""The first release kept uploads under the instance's id."""

INBOX = Items(TaskRow, "inbox|{0}", "{1}-{2:09}", descending=True)
"""A person's open tasks, by user id, instance id and task number."""
OTHER_TASKS = Items(TaskRow, "tasks|{0}", "{1}-{2:09}", descending=True, indexed=_task_entries)
"""A person's waiting and closed tasks."""
COPIES = Items(str, "copies|{0}", "{1}-{2}", descending=True)
"""Each row holds the id of the node from which an instance was copied to the person."""
QUEUED_WORK = Items(str, "work|{0}", "{1}|{2}")
"""By queue, in the order in which the work becomes available. Each row holds the work's id."""
INCIDENTS = Items(IncidentRow, "incidents", "{0}", descending=True)
BY_BUSINESS_KEY = Items(bool, "business|{0}", "{1}", descending=True)
"""The first release listed instances here by their `hashed` business key."""
SEARCH_ROWS = Items(bool, "search|{0}", "{1}{2}", descending=True, indexed=_search_entries)
"""By term, instance id and definition id. A row only says where to look, so one that is out of date can stay."""
NUMBERS = Items(str, "number|{0}")
"""By folded number, the id of the instance that has it. A start also takes the short code that its key gives."""
COUNTERS = Items(int, "counter|{0}", "|{1}")
"""By the folded text before and after the sequence, the last one given out."""
BUSINESS_LOCKS = Items(str, "business-lock|{0}|{1}")
"""By definition id and `hashed` business key, the id of the running instance that has the key."""


CLAIMS = Items(str, "claim|{0}|{1}")
"""By definition id and `claim_key`, the ids of the last instances to have some unique values, with spaces between."""


def claim_key(claim: Claim) -> str:
    return hashlib.sha256(exact.dumps(claim)).hexdigest()


def hashed(business_key: str) -> str:
    return hashlib.sha256(business_key.encode()).hexdigest()


def prefetch(session: Session, instance_id: str, **_: str) -> None:
    """Prefetch what `load` reads, given the id of an instance or of one of its parts. Routes can name this."""
    STATES.prefetch(session, instance_id[:ID_LENGTH])
    DATA.prefetch(session, instance_id[:ID_LENGTH])


def load(session: Session, instance_id: str) -> Instance | None:
    mismatches = []
    for pause in _REREAD_PAUSES:
        session.prefetch([data_key := DATA.key(instance_id)])
        state, data = STATES.get(session, instance_id), session.get(data_key)
        if state is None and data is None:
            return None
        if state and data and data.seq == state.data_seq:
            return Instance(state, data.value)
        # The read saw half a transaction, unless every read sees the same.
        mismatches.append((state and state.seq, data and data.seq))
        STATES.forget(session, instance_id)
        DATA.forget(session, instance_id)
        session.runtime.pause(pause)
    if len(set(mismatches)) == 1:
        raise session.damaged(data_key if state else STATES.key(instance_id))
    raise Contention(f"The state and data of instance {instance_id} do not match")


def salvage(session: Session, instance_id: str) -> Instance | None:
    """Load an instance for cancelling it. A damaged state is rebuilt from history, and damaged data counts as empty."""
    with suppress(Damaged):
        return load(session, instance_id)
    state, data = None, None
    with suppress(Damaged):
        state = STATES.get(session, instance_id)
    with suppress(Damaged):
        data = DATA.get(session, instance_id)
    return Instance(state or replay(HISTORY.span(instance_id).records(session), {}).state, data.value if data else {})


def load_input(session: Session, instance_id: str) -> Json:
    data = DATA.get(session, instance_id)
    if data and data.seq:
        data = INPUTS.get(session, instance_id)
    return data and data.value


def entries(session: Session, instance_id: str, after_seq: int = 0) -> Iterator[Entry]:
    """Yield the history entries that end after an event."""

    def stored(after: int) -> Iterator[Entry]:
        return HISTORY.span(instance_id).above(HISTORY.key(instance_id, after).sk).records(session, _ENTRIES_PER_READ)

    return deltas.expanded(stored(after_seq), lambda: stored(0), lambda: load_input(session, instance_id))


def load_at(session: Session, instance_id: str, seq: int) -> Instance | None:
    """Return the instance as it was after the command that wrote event `seq`."""
    current = load(session, instance_id)
    if current is None or current.state.seq == seq:
        return current
    until = takewhile(lambda entry: entry.seq - len(entry.events) < seq, entries(session, instance_id))
    return replay(until, load_input(session, instance_id))


def process_of(session: Session, state: State) -> Process:
    return catalog.load(session, state.header.definition_id, state.header.version).process
