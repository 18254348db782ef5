"""Working calendars. A change applies to every time that is worked out after it."""

from msgspec.structs import asdict

from signoff_core.conditions import EvaluationError
from signoff_core.model import calendars, exact
from signoff_core.model.calendars import Calendar, CalendarRule
from signoff_core.model.times import to_datetime
from signoff_core.services.common import audit
from signoff_core.services.common.call import Call
from signoff_core.services.common.pagination import page_of_span
from signoff_core.services.common.preconditions import require_match
from signoff_core.services.common.runner import command
from signoff_core.services.resources import control
from signoff_core.services.resources.control import Proposal
from signoff_core.services.resources.repository import CALENDARS, StoredCalendar
from signoff_core.store.session import Session
from signoff_core.wire.calendars import CalendarView
from signoff_core.wire.common import Page, PageQuery
from signoff_core.wire.names import check_key


@command("calendar.save", "{name}")
def save(call: Call, name: str, rule: CalendarRule) -> CalendarView:
    return add(call, name, rule)


def add(call: Call, name: str, rule: CalendarRule) -> CalendarView:
    check_key(name)
    calendars.check(rule)
    session, stored = call.session, CALENDARS.get(call.session, name)
    new = StoredCalendar(name, rule, stored.definitions if stored else ())
    if stored:
        require_match(call, _view(session, stored))
    if stored != new:
        before = exact.to_json(stored.rule) if stored else None
        control.require_review(call, Proposal("calendar", name, "content", before, exact.to_json(rule)))
        changed = audit.difference(before, exact.to_json(rule))
        CALENDARS.change(call, name, new, "update" if stored else "create", **changed)
    return _view(session, new)


def get(session: Session, name: str) -> CalendarView:
    return _view(session, CALENDARS.find(session, name))


def page(session: Session, query: PageQuery) -> Page[CalendarView]:
    return page_of_span(session, CALENDARS.items.span(), query, lambda stored: _view(session, stored))


def load(session: Session, name: str) -> Calendar:
    """A published process names only calendars that exist, but a table's input or a search may not."""
    stored = CALENDARS.get(session, name)
    if stored is None:
        raise EvaluationError("MISSING_FIELD", CALENDARS.missing(name).msg)
    return Calendar(stored.rule)


def years_without_data(rule: CalendarRule, now: int) -> tuple[int, ...]:
    year = to_datetime(now).year
    return tuple(filter(Calendar(rule).lacks_data, (year, year + 1)))


def _view(session: Session, stored: StoredCalendar) -> CalendarView:
    missing = years_without_data(stored.rule, session.now)
    return CalendarView(name=stored.name, years_without_data=missing, **asdict(stored.rule))
