"""How a repeated command on an instance finds its first result.

A receipt holds only the instance's id and the last event's number, since history gives the instance as the command
left it. A start or a vote keeps its receipt in its own history entry, which saves an item.
"""

import msgspec
from msgspec import Raw

from signoff_core.engine.events.tasks import TaskCreated
from signoff_core.engine.history import Entry
from signoff_core.engine.state import Instance
from signoff_core.model import exact
from signoff_core.model.actions import Action
from signoff_core.model.times import sortable
from signoff_core.ports.table import Contention
from signoff_core.process.numbering import short_code
from signoff_core.services.common.call import Call, Ticket
from signoff_core.services.common.repository import RECEIPTS, Receipt
from signoff_core.services.common.runner import RECEIPT_KEPT_MS, StoredResult
from signoff_core.services.instances import numbers
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances.ids import missing, split_id
from signoff_core.services.instances.repository import HISTORY, STATES
from signoff_core.store.ids import RANDOM_DIGITS, ordered_id
from signoff_core.store.session import Session

ONCE_ON_A_TASK: frozenset[Action] = frozenset({"approve", "reject", "transfer", "resolve", "return", "resubmit"})
"""After one of these, the task refuses the same action for good."""
_ENTRIES_PER_READ = 10


def new_instance_id(call: Call) -> tuple[str, Ticket | None]:
    """Return the id for a start, and the ticket if its first history entry is to hold the receipt.

    The id then ends with digits of the receipt's id. A repeat gets the same short code, which only one can have.
    """
    session, ticket = call.session, call.ticket
    if ticket:
        RECEIPTS.prefetch(session, ticket.receipt_id)
        instance_id = sortable(session.now) + ticket.receipt_id[:RANDOM_DIGITS]
        if not numbers.instance_with(session, short_code(instance_id)):
            if not RECEIPTS.get(session, ticket.receipt_id):
                return instance_id, ticket
        elif _started_under(session, ticket.receipt_id):
            raise Contention("The key has already started an instance")
    return ordered_id(session.now), None


def _started_under(session: Session, receipt_id: str) -> str | None:
    """Return the id of the instance that a key started, for as long as keys are remembered."""
    digits = receipt_id[:RANDOM_DIGITS]
    holder = numbers.instance_with(session, short_code(digits))
    return holder if holder and holder.endswith(digits) and holder >= sortable(session.now - RECEIPT_KEPT_MS) else None


def _of_start(session: Session, _: str, receipt_id: str) -> Receipt | None:
    instance_id = _started_under(session, receipt_id)
    if instance_id is None:
        return None
    if STATES.get(session, instance_id) is None:
        raise missing("request", instance_id)
    return _held_in(next(HISTORY.span(instance_id).records(session, 1), None), instance_id, receipt_id)


def _of_action(session: Session, task_id: str, receipt_id: str) -> Receipt | None:
    instance_id, number = split_id(task_id, "task")
    state = STATES.get(session, instance_id)
    task = state and state.tasks.get(number)
    if state is None or number > state.last_task or (task and not task.approved_pending_signers):
        return None
    for entry in HISTORY.span(instance_id).descending().records(session, _ENTRIES_PER_READ):
        if found := _held_in(entry, instance_id, receipt_id):
            return found
        if any(isinstance(event, TaskCreated) and event.task == number for event in entry.events):
            break
    return None


def _held_in(entry: Entry | None, instance_id: str, receipt_id: str) -> Receipt | None:
    if entry is None or entry.receipt is None or entry.receipt[0] != receipt_id:
        return None
    return Receipt(entry.receipt[1], entry.receipt[2], Raw(exact.dumps((instance_id, entry.seq))))


def _from_history(session: Session, result: Raw) -> Instance:
    instance_id, seq = msgspec.json.decode(result, type=tuple[str, int])
    instance = instances.load_at(session, instance_id, seq)
    if instance is None:
        raise missing("request", instance_id)
    return instance


BY_EVENT = StoredResult(_from_history, lambda instance: (instance.state.header.id, instance.state.seq))
ON_START = StoredResult(BY_EVENT.read, BY_EVENT.write, _of_start)
ON_TASK = StoredResult(BY_EVENT.read, BY_EVENT.write, _of_action)
"""For a command whose target is a task's id."""
