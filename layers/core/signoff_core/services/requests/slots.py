"""Where a request is kept. Its own items share a partition; its rows in people's lists are in theirs."""

import hashlib
import re

from msgspec import Struct

from signoff_core.engine.history import Entry
from signoff_core.engine.state import State, Status, TaskKind
from signoff_core.model.errors import NotFound
from signoff_core.model.exact import Json
from signoff_core.model.messages import Message, msg, verbatim
from signoff_core.model.times import sortable
from signoff_core.ports.table import Index, Key, Range
from signoff_core.store.slots import Slot

ID_LENGTH = 32
_PART_ID = re.compile(r"([0-9a-f]{32})-([1-9][0-9]{0,8})")

BY_DEFINITION: Index = "a"
BY_STARTER: Index = "b"
BY_AGE: Index = "c"
DONE: Index = "a"
WAITING: Index = "a"


class Data(Struct, frozen=True, array_like=True):
    seq: int
    """The state's `data_seq` that it goes with."""
    value: Json


class TaskRow(Struct, frozen=True, omit_defaults=True):
    """Enough for a list, so that a page is one read."""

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


class IncidentRow(Struct, frozen=True):
    id: str
    definition_id: str
    title: str
    node_id: str
    code: str
    message: str
    at: int
    node_title: str = ""
    cause: Message | None = None

    @property
    def msg(self) -> Message:
        return self.cause or verbatim(self.message)


class Stub(Struct, frozen=True, omit_defaults=True):
    """What stays in the table of an archived request."""

    definition_id: str
    starter: str | None
    restoring: bool = False


def part_id(instance_id: str, number: int) -> str:
    """The id of a task, an incident or a piece of work. It holds its request's, so finding it is one read."""
    return f"{instance_id}-{number}"


def split_id(text: str, what: str) -> tuple[str, int]:
    found = _PART_ID.fullmatch(text)
    if found is None:
        raise missing(what, text)
    return found[1], int(found[2])


def missing(what: str, text: str) -> NotFound:
    return NotFound(msg("common.gone", kind=what, id=text))


def partition(instance_id: str) -> str:
    return f"request|{instance_id}"


def state_slot(instance_id: str) -> Slot[State]:
    return Slot(partition(instance_id), "state", State)


def data_slot(instance_id: str) -> Slot[Data]:
    return Slot(partition(instance_id), "data", Data)


def input_slot(instance_id: str) -> Slot[Data]:
    """Written at the first edit. Until then the data is the input."""
    return Slot(partition(instance_id), "input", Data)


def stub_slot(instance_id: str) -> Slot[Stub]:
    return Slot(f"archived|{instance_id}", "-", Stub)


def restored_slot(instance_id: str) -> Slot[int]:
    """Until when a restored request stays out of the archive."""
    return Slot(partition(instance_id), "restored", int)


def retained_slot(instance_id: str, until: int) -> Slot[bool]:
    return Slot(RETAINED.pk, sortable(until) + instance_id, bool)


def entry_slot(instance_id: str, seq: int) -> Slot[Entry]:
    return Slot(partition(instance_id), f"history|{seq:010}", Entry)


def history_range(instance_id: str, after_seq: int = 0) -> Range:
    return Range(partition(instance_id), "history|", above=entry_slot(instance_id, after_seq).sk)


def state_indexes(state: State) -> dict[Index, Key]:
    header = state.header
    position = header.id if state.ended_at is None else sortable(state.ended_at) + header.id
    indexes: dict[Index, Key] = {
        BY_DEFINITION: Key(of_definition(header.definition_id, state.status).pk, position),
        BY_AGE: Key(EVERY_REQUEST.pk, header.id),
    }
    if header.starter:
        indexes[BY_STARTER] = Key(started_by(header.starter).pk, header.id)
    return indexes


EVERY_REQUEST = Range("requests", descending=True)
INCIDENTS = Range("incidents", descending=True)
RETAINED = Range("retained")
"""Finished requests that have their own date for archiving, by that date."""
ENDED: tuple[Status, ...] = ("approved", "rejected", "cancelled", "failed")


def of_definition(definition_id: str, status: Status) -> Range:
    """Running requests by when they started, the others by when they ended. A sort key ends with the id."""
    return Range(f"{status}|{definition_id}", descending=True)


def started_by(user: str) -> Range:
    return Range(f"started|{user}", descending=True)


def inbox(user: str) -> Range:
    """A person's open tasks."""
    return Range(f"inbox|{user}", descending=True)


def other_tasks(user: str) -> Range:
    """A person's waiting and closed tasks."""
    return Range(f"tasks|{user}", descending=True)


def waiting_tasks(user: str) -> Range:
    """In the index: their tasks that have had to wait and have not closed. Some may be open again."""
    return Range(f"waiting|{user}", descending=True)


def done_by(user: str) -> Range:
    """In the index: the closed tasks on which they acted, by when."""
    return Range(f"done|{user}", descending=True)


def copies(user: str) -> Range:
    """Each row holds the id of the node from which the request was copied to them."""
    return Range(f"copies|{user}", descending=True)


def task_slot(person: Range, instance_id: str, number: int) -> Slot[TaskRow]:
    return Slot(person.pk, f"{instance_id}-{number:09}", TaskRow)


def copy_slot(user: str, instance_id: str, node_id: str) -> Slot[str]:
    return Slot(copies(user).pk, f"{instance_id}-{node_id}", str)


def queued_work(queue: str) -> Range:
    """By when each becomes available. A row holds the work's id."""
    return Range(f"work|{queue}")


def with_business_key(business_key: str) -> Range:
    return Range(f"business|{_hashed(business_key)}", descending=True)


def business_slot(business_key: str, instance_id: str) -> Slot[bool]:
    return Slot(with_business_key(business_key).pk, instance_id, bool)


def business_lock(definition_id: str, business_key: str) -> Slot[str]:
    """It holds the id of the running request that has the key."""
    return Slot(f"business-lock|{definition_id}|{_hashed(business_key)}", "-", str)


def _hashed(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
