"""A person's lists of tasks. Each row holds all that is shown, filtered or sorted by."""

import heapq
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import partial
from operator import itemgetter

from signoff_core.model import limits, words
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg
from signoff_core.model.times import sortable
from signoff_core.process import summaries
from signoff_core.services.common.call import Call
from signoff_core.services.common.pagination import as_stored, page_of_span, paginate
from signoff_core.services.definitions import catalog, lookup
from signoff_core.services.instances import numbers, terms
from signoff_core.services.instances.ids import split_id
from signoff_core.services.instances.queries import tasks
from signoff_core.services.instances.repository import DONE_TASKS, INBOX, SEARCH_ROWS, STATES, WAITING_TASKS, TaskRow
from signoff_core.store.codec import Damaged
from signoff_core.store.ids import ID_LENGTH
from signoff_core.store.session import Session
from signoff_core.wire.common import Page
from signoff_core.wire.tasks import Task, TaskQuery

_ROWS_PER_READ = 1000
_MOST_WITH_ONE_KEY = 1000


def page(call: Call, query: TaskQuery) -> Page[Task]:
    session, user = call.session, call.caller.person().id
    wanted, view = _filter(session, query), partial(tasks.view, session)
    if query.sort not in ("newest", "oldest"):
        if query.state != "open":
            raise InvalidArgument(msg("search.sort_needs_open", sort=query.sort), field="sort")
        return _ranked(session, user, query, wanted)
    span = {"open": INBOX.span, "waiting": WAITING_TASKS.span, "done": DONE_TASKS.span}[query.state](user)
    span = span.ascending() if query.sort == "oldest" else span
    if query.state != "waiting":
        return page_of_span(session, span, query, view, wanted)
    found = page_of_span(session, span, query, as_stored, wanted)
    # A waiting row stays when its task opens again, which saves that command a write, and until its closed row comes.
    for row in found.items:
        STATES.prefetch(session, row.id[:ID_LENGTH])
    waiting = [row for row in found.items if _still_waits(session, row)]
    return Page([view(row) for row in waiting], found.next_cursor)


def _still_waits(session: Session, row: TaskRow) -> bool:
    instance_id, number = split_id(row.id, "task")
    try:
        state = STATES.get(session, instance_id)
    except Damaged:
        return not row.outcome
    return state is not None and number in state.tasks and not state.tasks[number].open


def _filter(session: Session, query: TaskQuery) -> Callable[[TaskRow], bool] | None:
    q = query.q.strip()
    if not (q or query.definition or query.starter or session.definitions is not None):
        return None
    definition_id = lookup.ever_existing(session, query.definition).id if query.definition else None
    wanted, named = words.words_in(q), _named_by(session, q) if q else set()

    def matches(row: TaskRow) -> bool:
        if not session.reaches(row.definition_id) or definition_id not in (None, row.definition_id):
            return False
        if query.starter and query.starter != row.starter:
            return False
        if not q or row.id[:ID_LENGTH] in named:
            return True
        values = row.summary and summaries.texts(
            catalog.load(session, row.definition_id, row.version).process, row.summary
        )
        return bool(wanted) and words.has_all(terms.searched_texts(row.title, row.assigned_number, values), wanted)

    return matches


def _named_by(session: Session, q: str) -> set[str | None]:
    """Return the ids of the instances whose number or business key is the text."""
    with_key = SEARCH_ROWS.span(terms.of_business_key(q)).positions(session, _MOST_WITH_ONE_KEY)
    return {numbers.instance_with(session, q[: limits.ID_CHARACTERS]), *(position[:ID_LENGTH] for position in with_key)}


def _ranked(session: Session, user: str, query: TaskQuery, wanted: Callable[[TaskRow], bool] | None) -> Page[Task]:
    """This order is in no index, so the whole inbox is read. A position is a row's rank and its id."""

    rank = _by_due_time if query.sort == "due" else _by_amount

    def rows_after(position: str) -> list[tuple[str, TaskRow]]:
        rows = filter(wanted, INBOX.span(user).skipping_damaged().records(session, _ROWS_PER_READ))
        placed = ((f"{rank(row)}|{row.id}", row) for row in rows)
        return heapq.nsmallest(query.limit + 1, (each for each in placed if each[0] > position), key=itemgetter(0))

    return paginate(query, rows_after, partial(tasks.view, session))


def _by_due_time(row: TaskRow) -> str:
    return "~" if row.due_at is None else sortable(row.due_at)


def _by_amount(row: TaskRow) -> str:
    """Return text that sorts larger amounts first, and rows with no amount last."""
    amount = next((value for value in row.summary.values() if type(value) in (int, Decimal)), None)
    scale = 10**limits.NUMBER_DIGITS
    return "~" if amount is None else f"{scale**2 - int(Fraction(amount) * scale):0{2 * limits.NUMBER_DIGITS + 1}}"
