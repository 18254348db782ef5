"""Inboxes, queues, records and events, worked out from the history alone and held against what is stored."""

from signoff_core.engine.events.lifecycle import Ending
from signoff_core.engine.events.tasks import TaskClosed
from signoff_core.engine.history import replay
from signoff_core.ports.table import Range
from signoff_core.services.instances import bundles
from signoff_core.services.instances.ids import part_id
from signoff_core.services.instances.repository import INBOX, STUBS, IncidentRow, TaskRow
from signoff_core.store.ids import ID_LENGTH
from signoff_core.store.spans import Span
from signoff_core.wire.collections import Record
from tests.simulation.ledger import require

_RECORD_STATUS = {"running": 1, "approved": 2, "rejected": 3, "cancelled": 4, "failed": 5}


def rows_agree(world):
    session, expected = world.session(), set()
    for instance_id, entries in world.ledger.histories.items():
        if STUBS.get(session, instance_id) is None:
            expected.update(_rows_of(instance_id, entries))
    stored = set(_stored_rows(world))
    missing, stale = sorted(expected - stored), sorted(stored - expected)
    require(expected == stored, "rows", len(missing), "missing:", missing[:5], len(stale), "stale:", stale[:5])


def _rows_of(instance_id, entries):
    rows, header = {}, entries[0].events[0].header
    if header.business_key:
        rows["business key"] = ("business key", instance_id)
    for seq, event in (numbered for entry in entries for numbered in entry.numbered()):
        match event.type:
            case "task.created" | "task.opened" | "task.suspended":
                is_open = event.open if event.type == "task.created" else event.type == "task.opened"
                rows[event.task] = ("open" if is_open else "waiting", event.assignee, part_id(instance_id, event.task))
            case name if isinstance(event, TaskClosed):
                rows[event.task] = (name.removeprefix("task."), event.assignee, part_id(instance_id, event.task))
            case "instance.copied":
                rows[event.user, event.node_id] = ("copy", event.user, instance_id)
            case "incident.opened":
                rows["incident", event.token] = ("incident", part_id(instance_id, seq))
            case "incident.closed":
                del rows["incident", event.token]
            case _ if isinstance(event, Ending):
                rows.pop("business key", None)
    # Going back drops queued work with no event of its own, so that takes the fold.
    for token in replay(entries, {}).state.tokens:
        if token.work and not token.work.lease:
            yield "work", part_id(instance_id, token.visit)
    yield from rows.values()


def _stored_rows(world):
    session = world.session()
    for partition in world.ledger.partitions:
        (kind, _, owner), span = partition.partition("|"), Range(partition)
        match kind:
            case "inbox":
                yield from (("open", owner, task.id) for _, task in Span(span, TaskRow).rows(session))
            case "tasks":
                # The row of a task that once waited stays, to show that its person takes part.
                opened = {task.id for _, task in INBOX.span(owner).rows(session)}
                tasks = (task for _, task in Span(span, TaskRow).rows(session) if task.outcome or task.id not in opened)
                yield from ((task.outcome or "waiting", owner, task.id) for task in tasks)
            case "copies":
                yield from (("copy", owner, sk[:ID_LENGTH]) for sk, _ in Span(span, str).rows(session))
            case "incidents":
                yield from (("incident", incident.id) for _, incident in Span(span, IncidentRow).rows(session))
            case "work":
                yield from (("work", work_id) for _, work_id in Span(span, str).rows(session))
            case "business-lock":
                yield from (("business key", holder) for _, holder in Span(span, str).rows(session))


def records_agree(world):
    session = world.session()
    holders = {state.header.record.id: id_ for id_, state in world.ledger.states.items() if state.header.record}
    held = {record_id: bundles.anywhere(session, id_) for record_id, id_ in holders.items()}
    expected = {id_: (each.state.header.id, _RECORD_STATUS[each.state.status], each.data) for id_, each in held.items()}
    rows = Span(Range("records|orders"), Record).rows(session)
    stored = {id_: (record.process_instance_id, record.process_status, record.data) for id_, record in rows}
    require(stored == expected, "records", "stored:", stored, "expected:", expected)


def events_agree(world):
    """Each announced event reached the bus, every copy of it is the same, and nothing else did."""
    heard = {}
    for event in world.bus.events:
        place = event.detail["instance_id"], event.detail["seq"], event.type
        require(heard.setdefault(place, event.detail) == event.detail, "events", "copies differ:", event)
    happened = {
        (instance_id, seq, event.type)
        for instance_id, entry in world.ledger.entries
        for seq, event in entry.numbered()
        if event.announced
    }
    require(happened == heard.keys(), "events", "not in both history and bus:", sorted(happened ^ heard.keys())[:5])
    require(len({detail["id"] for detail in heard.values()}) == len(heard), "events", "two events share an id")
