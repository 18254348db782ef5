"""An instance's history, and where it stands, as the API shows them."""

import re
from collections.abc import Iterator
from itertools import islice

from msgspec.structs import asdict

from signoff_core.engine.events import AnyEvent
from signoff_core.engine.events.controls import TotalReserved
from signoff_core.engine.events.lifecycle import DataChanged, InstanceStarted
from signoff_core.engine.events.tasks import TaskApproved
from signoff_core.engine.history import Entry
from signoff_core.engine.state import State
from signoff_core.engine.visits import Authority
from signoff_core.model.exact import JsonObject
from signoff_core.model.times import to_datetime
from signoff_core.process import shown_schemas
from signoff_core.services.common.call import Call
from signoff_core.services.common.pagination import as_stored, bad_cursor, paginate
from signoff_core.services.directory.lookups import sees_private
from signoff_core.services.instances import impartiality, views, visibility
from signoff_core.services.instances.ids import part_id
from signoff_core.services.instances.queries import files, totals
from signoff_core.services.instances.views import Opened
from signoff_core.services.instances.visibility import Visibility
from signoff_core.services.resources import binding
from signoff_core.wire.common import Page
from signoff_core.wire.instances import HistoryEvent, HistoryQuery, Progress, Step, VoteAuthority

_PUBLIC = frozenset(HistoryEvent.__struct_fields__)


def history(call: Call, instance_id: str, query: HistoryQuery) -> Page[HistoryEvent]:
    opened = views.open_to_read(call, instance_id, archived=query.archived)

    def events_after(position: str) -> Iterator[tuple[str, HistoryEvent]]:
        if not re.fullmatch(r"[0-9]{0,9}", position):
            raise bad_cursor()
        return ((str(event.seq), event) for event in _events(call, opened, int(position or 0)))

    return paginate(query, events_after, as_stored)


def progress(call: Call, instance_id: str, *, archived: bool) -> Progress:
    instance, seen, bundle = views.open_to_read(call, instance_id, archived=archived)
    state, process = instance.state, seen.process
    graph = process.specification.body.graph or {"nodes": [], "edges": []}
    active = {token.visit for token in state.tokens if state.resting_at(token.visit)}
    steps = [
        Step(visit.node, process.nodes[visit.node].title, "active" if visit.id in active else visit.verdict or "passed")
        for visit in state.visits
    ]
    drawing = {kind: [_without_settings(cell) for cell in cells] for kind, cells in graph.items()}
    shown = Progress(drawing, steps, _schema(call, state, seen), [])
    shown.totals = totals.standings(call, instance, seen)
    if bundle and visibility.manages(call, state.header.definition_id):
        shown.actions = ["restore"]
    if state.running:
        is_starter = visibility.is_starter(call, state.header.starter)
        manages = visibility.manages(call, state.header.definition_id)
        shown.actions += ["withdraw"] if visibility.has_started(call, state.header) else []
        shown.actions += ["urge"] if (is_starter or manages) and state.tasks else []
        shown.actions += ["cancel"] if manages else []
        is_own = impartiality.is_own(state, call.caller.user_id, call.caller.token_owner)
        shown.actions += ["reassign", "migrate"] if manages and not is_own else []
        shown.removable_attachments = files.removable(call, instance, seen)
    if not bundle and (call.caller.user or visibility.manages(call, state.header.definition_id)):
        shown.actions += ["comment", "attach"] if state.running else ["comment"]
    return shown


def _events(call: Call, opened: Opened, after_seq: int) -> Iterator[HistoryEvent]:
    state, seen, instance_id = opened.instance.state, opened.seen, opened.instance.state.header.id
    data: JsonObject | None = None
    for entry in opened.entries(call.session, after_seq):
        for seq, event in entry.numbered():
            if seq <= after_seq:
                continue
            fields = asdict(event)
            if isinstance(event, DataChanged):
                data = _data_after(call, opened, after_seq) if data is None else data
                fields["previous"] = {field: data[field] for field in (*event.values, *event.removed) if field in data}
                data = event.applied_to(data)
            elif isinstance(event, TaskApproved) and event.authority:
                fields["authority"] = shown_authority(call, event.authority)
            elif isinstance(event, TotalReserved) and not totals.is_visible(call, state, seen, event.total):
                fields |= {"amount": None, "sum": None}
            yield _shown_event(instance_id, entry, seq, event, fields, seen)


def shown_authority(call: Call, held: Authority) -> VoteAuthority:
    attributes = {
        name.removeprefix("attributes."): value for name, value in held.facts.items() if name.startswith("attributes.")
    }
    return VoteAuthority(held.rule, list(held.conditions), attributes if sees_private(call.caller, held.user) else None)


def _data_after(call: Call, opened: Opened, last_seq: int) -> JsonObject:
    """An edit stores only its new values, so the old ones are worked out from the input and the earlier edits."""
    data: JsonObject = opened.input(call.session)
    events = (pair for entry in opened.entries(call.session) for pair in entry.numbered())
    for _, event in islice(events, last_seq):
        if isinstance(event, DataChanged):
            data = event.applied_to(data)
    return data


def _shown_event(
    instance_id: str, entry: Entry, seq: int, event: AnyEvent, fields: JsonObject, seen: Visibility
) -> HistoryEvent:
    public = {name: value for name, value in fields.items() if name in _PUBLIC and value not in ("", (), {})}
    shown = HistoryEvent(seq=seq, type=event.type, at=to_datetime(entry.at), **public)
    if isinstance(event, InstanceStarted):
        shown.version = event.header.version
    if event.actor or seq == entry.seq - len(entry.events) + 1:
        shown.credential_id = entry.credential_id
    shown.task_id = part_id(instance_id, fields["task"]) if "task" in fields else None
    shown.follows_signer = shown.follows_signer or None
    shown.due = views.time_or_none(fields.get("due"))
    if seen.nodes is not None:
        shown.values = seen.filtered(shown.values)
        shown.removed = shown.removed and [field for field in shown.removed if seen.shows(field)]
        shown.previous = shown.previous and {f: v for f, v in shown.previous.items() if _shows(event, f, seen)}
        # A hash of an amount gives the amount away, and the row that it matched says much of it.
        shown.material = shown.rows = None
        if not files.shows(seen, shown.field):
            shown.attachment_id = shown.name = shown.size = shown.sha256 = shown.field = None
    return shown


def _shows(event: AnyEvent, name: str, seen: Visibility) -> bool:
    """An edit names top-level fields, which may hold a dot. Other events name dotted paths."""
    return seen.shows(name if isinstance(event, DataChanged) else name.split(".")[0])


def _without_settings(cell: JsonObject) -> JsonObject:
    data = cell.get("data") or {}
    return {**cell, "data": {key: data[key] for key in ("title", "description", "edgeType") if key in data}}


def _schema(call: Call, state: State, seen: Visibility) -> JsonObject | None:
    """Return the input's schema, with the fields that step forms add and without those hidden from the reader."""
    record, process = state.header.record, seen.process
    schema = (binding.schema_of(call.session, record.collection) if record else process.schema) or {}
    schema = shown_schemas.with_computed(schema, process.computed)
    shown = seen.schema(schema, filter(None, map(process.form_of, process.nodes.values())))
    return shown if shown["properties"] else None
