"""Lists of requests. Each reads ids from the narrowest index that serves, and filters a bounded number of them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, get_args

from signoff_core.engine.state import State, Status
from signoff_core.model import exact
from signoff_core.model.errors import PermissionDenied
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.ports.table import Index, Range
from signoff_core.services.access.grants import Right, allows
from signoff_core.services.call import Call
from signoff_core.services.definitions import lookup
from signoff_core.services.requests import sight, slots, storage, views
from signoff_core.store import paging
from signoff_core.store.session import Session, after
from signoff_core.wire.common import Page
from signoff_core.wire.requests import Instance, InstanceQuery

_MOST_READ = 500
_READ_TOGETHER = 20
_PAGE_BYTES = 2 * 1024 * 1024


class Source(NamedTuple):
    """A sort key in an index ends with a request's id; one in the table starts with it."""

    by: Index | None
    span: Range


class Found(NamedTuple):
    position: str
    instance_id: str


def page(call: Call, query: InstanceQuery) -> Page[Instance]:
    session = call.session
    view = query.view or ("involved" if call.caller.user else "managed")
    definition_ids = _definitions(call, query, view)
    sources = _sources(call, query, view, definition_ids)

    def wanted(state: State) -> bool:
        header = state.header
        in_definition = definition_ids is None or header.definition_id in definition_ids
        has_key = not query.business_key or header.business_key == query.business_key
        return in_definition and has_key and (not query.status or state.status == query.status)

    items: list[Instance] = []
    position, read, size = paging.read_cursor(query.cursor) if query.cursor else "", 0, 0
    while True:
        candidates, more = _next(session, sources, position, query.limit + 1)
        for number, found in enumerate(candidates):
            if len(items) == query.limit or read >= _MOST_READ or size > _PAGE_BYTES:
                return Page(items, paging.write_cursor(position))
            if number % _READ_TOGETHER == 0:
                session.reset()
                together = candidates[number : number + _READ_TOGETHER]
                session.prefetch(slot for each in together for slot in storage.slots_of(each.instance_id))
            position, read = found.position, read + 1
            request = storage.load(session, found.instance_id)
            if request and wanted(request.state) and (seen := sight.of(call, request.state, takes_part=True)):
                items.append(views.instance(session, request, seen))
                size += len(exact.dumps(items[-1]))
        if not more:
            return Page(items, None)


def definition_id(call: Call, ref: str) -> str:
    """A deleted definition's requests stay, and are found by its id."""
    definition = lookup.match(call.session, ref)
    if definition is None:
        raise lookup.missing(ref)
    return definition.id


def _definitions(call: Call, query: InstanceQuery, view: str) -> set[str] | None:
    """None for any."""
    asked = {definition_id(call, query.definition)} if query.definition else None
    if view != "managed" or sight.reads_everything(call):
        return asked
    if call.caller.user is None:
        raise PermissionDenied(msg("auth.needs_permission", permission=Permission.INSTANCES_READ))
    managed = {each.id for each in lookup.every(call.session) if allows(call, each, Right.MANAGE)}
    return managed if asked is None else managed & asked


def _sources(call: Call, query: InstanceQuery, view: str, definition_ids: set[str] | None) -> list[Source]:
    if view != "managed":
        user = call.caller.person().id
        started, copied = Source(slots.BY_STARTER, slots.started_by(user)), Source(None, slots.copies(user))
        tasks = [Source(None, slots.inbox(user)), Source(None, slots.other_tasks(user))]
        return {"started": [started], "copied": [copied], "involved": [started, copied, *tasks]}[view]
    if query.business_key:
        return [Source(None, slots.with_business_key(query.business_key))]
    if definition_ids is None and not query.status:
        return [Source(slots.BY_AGE, slots.EVERY_REQUEST)]
    ids: Iterable[str] = (each.id for each in lookup.every(call.session)) if definition_ids is None else definition_ids
    statuses = [query.status] if query.status else get_args(Status)
    return [Source(slots.BY_DEFINITION, slots.of_definition(each, status)) for each in ids for status in statuses]


def _next(session: Session, sources: Sequence[Source], position: str, count: int) -> tuple[list[Found], bool]:
    """The sources merged, newest first, as far as all of them have been read; and whether there may be more."""
    found: set[Found] = set()
    horizon = ""
    for index, span in sources:
        span = after(span, position) if position else span
        if index:
            read = [Found(sk, sk[-slots.ID_LENGTH :]) for sk, _ in session.query_index(index, span, count)]
        else:
            read = [Found(sk[: slots.ID_LENGTH], sk[: slots.ID_LENGTH]) for sk, _ in session.query(span, object, count)]
        found.update(read)
        if len(read) == count:
            horizon = max(horizon, read[-1].position)
    return sorted((each for each in found if each.position >= horizon), reverse=True), bool(horizon)
