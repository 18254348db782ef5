"""Lists of instances. Each reads ids from the narrowest index that serves, and filters a bounded number of them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, get_args

from signoff_core.engine.state import State, Status
from signoff_core.model.errors import PermissionDenied
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.services.common.call import Call
from signoff_core.services.common.pagination import ENOUGH, paginate
from signoff_core.services.definitions import lookup
from signoff_core.services.definitions.grants import allows
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances import views, visibility
from signoff_core.services.instances.ids import ID_LENGTH
from signoff_core.services.instances.repository import (
    BY_AGE,
    BY_BUSINESS_KEY,
    BY_DEFINITION,
    BY_STARTER,
    COPIES,
    INBOX,
    OTHER_TASKS,
    hashed,
)
from signoff_core.store.session import Session
from signoff_core.store.spans import Row, Span
from signoff_core.wire import instances as wire
from signoff_core.wire.common import Page
from signoff_core.wire.grants import Right
from signoff_core.wire.instances import InstanceQuery

_MOST_READ = 500
_READ_TOGETHER = 20
_MOST_SOURCES = 15
_INDEX_PAGE = 2000
_MOST_INDEX_PAGES = 5


def page(call: Call, query: InstanceQuery) -> Page[wire.Instance]:
    session = call.session
    scope = query.view or ("involved" if call.caller.user else "managed")
    definition_ids = _definitions(call, query, scope)
    sources = _sources(call, query, scope, definition_ids)

    def wanted(state: State) -> bool:
        header = state.header
        in_definition = definition_ids is None or header.definition_id in definition_ids
        has_key = not query.business_key or header.business_key == query.business_key
        return in_definition and has_key and (not query.status or state.status == query.status)

    def view(instance_id: str) -> wire.Instance | None:
        instance = instances.load(session, instance_id)
        seen = instance and wanted(instance.state) and visibility.of(call, instance.state, takes_part=True)
        return views.shown(session, instance, seen) if instance and seen else None

    read = partial(_by_age, session, definition_ids) if sources is None else partial(_merged, session, sources)
    return paginate(query, lambda last: _prefetching(session, read(query.limit + 1, last)), view, _MOST_READ)


def definition_id(call: Call, ref: str) -> str:
    """A deleted definition's instances stay, and are found by its id."""
    definition = lookup.match(call.session, ref)
    if definition is None:
        raise lookup.missing(ref)
    return definition.id


def _definitions(call: Call, query: InstanceQuery, view: str) -> set[str] | None:
    """Return None where any definition will do."""
    asked = {definition_id(call, query.definition)} if query.definition else None
    if view != "managed" or visibility.reads_everything(call):
        return asked
    if call.caller.user is None:
        raise PermissionDenied(msg("auth.needs_permission", permission=Permission.INSTANCES_READ))
    managed = {each.id for each in lookup.every(call.session) if allows(call, each, Right.MANAGE)}
    return managed if asked is None else managed & asked


def _sources(call: Call, query: InstanceQuery, view: str, definition_ids: set[str] | None) -> list[Span[Any]] | None:
    """Return the lists to merge, or None where it is cheaper to filter the list of all instances."""
    if view != "managed":
        user = call.caller.person().id
        spans: list[Span[Any]] = [BY_STARTER.span(user), COPIES.span(user), INBOX.span(user), OTHER_TASKS.span(user)]
        return {"started": spans[:1], "copied": spans[1:2], "involved": spans}[view]
    if query.business_key:
        return [BY_BUSINESS_KEY.span(hashed(query.business_key))]
    if definition_ids is None and not query.status:
        return None
    ids = (
        {each.id for each in lookup.every(call.session) if each.versions} if definition_ids is None else definition_ids
    )
    statuses = [query.status] if query.status else get_args(Status)
    # Running instances are few among the others, so filtering the whole index for them would give empty pages.
    if len(ids) * len(statuses) > _MOST_SOURCES and query.status != "running":
        return None
    return [BY_DEFINITION.span(each, status) for each in ids for status in statuses]


def _by_age(session: Session, definition_ids: set[str] | None, count: int, last: str) -> Iterator[list[Row[str]]]:
    """One index holds every instance with its definition, so the cost does not grow with the number of definitions."""
    size = count if definition_ids is None else _INDEX_PAGE
    for _ in range(_MOST_READ if definition_ids is None else _MOST_INDEX_PAGES):
        positions = BY_AGE.span().after(last).positions(session, size)
        yield [
            Row(each, each[:ID_LENGTH])
            for each in positions
            if definition_ids is None or len(each) == ID_LENGTH or each[ID_LENGTH:] in definition_ids
        ]
        if len(positions) < size:
            return
        last = positions[-1]
    yield [Row(last, ENOUGH)]


def _merged(session: Session, sources: Sequence[Span[Any]], count: int, last: str) -> Iterator[list[Row[str]]]:
    """Yield the positions and ids of the instances in the sources, newest first."""
    while True:
        found: set[str] = set()
        horizon = ""
        for span in sources:
            # A position in an index ends with an instance's id, and one in the table starts with it.
            read = [each if span.index else each[:ID_LENGTH] for each in span.after(last).positions(session, count)]
            found.update(read)
            horizon = max(horizon, read[-1]) if len(read) == count else horizon
        yield [Row(each, each[-ID_LENGTH:]) for each in sorted(found, reverse=True) if each >= horizon]
        if not horizon:
            return
        last = horizon


def _prefetching(session: Session, batches: Iterable[list[Row[str]]]) -> Iterator[Row[str]]:
    """Have a few instances read together, and let go of those before them."""
    for rows in batches:
        for start in range(0, len(rows), _READ_TOGETHER):
            session.reset()
            for row in rows[start : start + _READ_TOGETHER]:
                if row.record is not ENOUGH:
                    instances.prefetch(session, row.record)
            yield from rows[start : start + _READ_TOGETHER]
