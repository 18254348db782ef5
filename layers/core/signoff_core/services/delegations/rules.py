"""Creating, listing and deleting out-of-office rules."""

from collections.abc import Sequence

from msgspec import UNSET, Struct
from msgspec.structs import replace

from signoff_core.model.errors import InvalidArgument, NotFound, StateConflict
from signoff_core.model.messages import msg
from signoff_core.model.people import Absence, Permission, User
from signoff_core.model.times import to_datetime, to_ms
from signoff_core.services.common import audit
from signoff_core.services.common.call import Call
from signoff_core.services.common.pagination import page_of, page_of_span
from signoff_core.services.common.runner import command
from signoff_core.services.definitions import lookup
from signoff_core.services.delegations.repository import DELEGATIONS, Delegation
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.directory.repository import USERS
from signoff_core.store.ids import ordered_id
from signoff_core.store.session import Session
from signoff_core.wire.common import Empty, Page
from signoff_core.wire.directory import DelegationQuery, DelegationRequest, DelegationResult, DelegationView

MOST_RULES = 20


class MoveTasks(Struct, frozen=True, tag="move-tasks", tag_field="kind"):
    user_id: str
    rule_id: str
    after: str = ""
    """The position of the last task that was looked at."""

    def dispatch(self, session: Session, due: int | None = None) -> None:
        session.dispatch(f"away|{self.rule_id}|{self.after}", self, due)


def create(call: Call, request: DelegationRequest) -> DelegationResult:
    session = call.session
    if request.user is UNSET and call.caller.user is None:
        call.caller.require(Permission.DIRECTORY_WRITE)
        raise InvalidArgument(msg("delegation.no_user"), field="user")
    user_id = request.user or call.caller.person().id
    _require_say_over(call, user_id)
    return DelegationResult(*_create(call, ordered_id(session.now), user_id, request))


@command("delegation.create")
def _create(call: Call, rule_id: str, user_id: str, request: DelegationRequest) -> DelegationView:
    session = call.session
    user = DirectoryReader(session).require_active(user_id)
    absence = _absence(session, rule_id, user, request)
    current = _current(session, user)
    if len(current) >= MOST_RULES:
        raise StateConflict(msg("delegation.too_many", user=user_id, most=MOST_RULES))
    if clash := next((other for other in current if _overlap(absence, other)), None):
        raise StateConflict(msg("delegation.overlap", user=clash.deputy), delegation_id=clash.id)
    USERS.save(session, replace(user, absences=(*current, absence)), user_id)
    DELEGATIONS.create(session, Delegation(user_id, absence), rule_id, expires=absence.ends_at)
    if request.move_tasks:
        MoveTasks(user_id, rule_id).dispatch(session, max(absence.starts_at, session.now))
    period = {"starts_at": to_datetime(absence.starts_at), "ends_at": to_datetime(absence.ends_at)}
    audit.record(call, "delegation", "create", f"delegation/{rule_id}", user=user_id, deputy=absence.deputy, **period)
    return _view(user_id, absence)


def listed(call: Call, query: DelegationQuery) -> Page[DelegationView]:
    session, user_id = call.session, query.user or call.caller.user_id
    if query.everyone and query.user:
        raise InvalidArgument(msg("delegation.user_and_everyone"))
    if query.everyone or user_id is None:
        call.caller.require(Permission.DIRECTORY_WRITE)
        return page_of_span(
            session,
            DELEGATIONS.span(),
            query,
            lambda d: _view(d.user, d.absence),
            lambda d: d.absence.ends_at > session.now,
        )
    _require_say_over(call, user_id)
    user = DirectoryReader(session).user(user_id)
    if user is None:
        raise InvalidArgument(msg("directory.unknown_user", user=user_id))
    return page_of({absence.id: _view(user_id, absence) for absence in _current(session, user)}, query)


@command("delegation.delete", "{rule_id}")
def delete(call: Call, rule_id: str) -> Empty:
    session, caller = call.session, call.caller
    found = DELEGATIONS.get(session, rule_id)
    user = DirectoryReader(session).user(found.user) if found else None
    if user is None or not (user.id == caller.user_id or caller.holds(Permission.DIRECTORY_WRITE)):
        raise NotFound(msg("common.gone", kind="delegation", id=rule_id))
    USERS.save(session, replace(user, absences=tuple(each for each in user.absences if each.id != rule_id)), user.id)
    DELEGATIONS.delete(session, rule_id, guarded=True)
    audit.record(call, "delegation", "delete", f"delegation/{rule_id}", user=user.id)
    return Empty()


def _require_say_over(call: Call, user_id: str) -> None:
    if user_id != call.caller.user_id:
        call.caller.require(Permission.DIRECTORY_WRITE)


def _absence(session: Session, rule_id: str, user: User, request: DelegationRequest) -> Absence:
    if request.deputy == user.id:
        raise InvalidArgument(msg("delegation.own_deputy", user=user.id), field="deputy")
    DirectoryReader(session).require_active(request.deputy)
    starts_at = session.now if request.starts_at is UNSET else to_ms(request.starts_at)
    ends_at = to_ms(request.ends_at)
    if ends_at <= max(starts_at, session.now):
        raise InvalidArgument(msg("delegation.bad_end"), field="ends_at")
    return Absence(rule_id, request.deputy, starts_at, ends_at, _definition_ids(session, request.definitions))


def _definition_ids(session: Session, refs: Sequence[str]) -> tuple[str, ...]:
    lookup.prefetch(session, *refs)
    ids = []
    for ref in refs:
        definition = lookup.match(session, ref)
        if definition is None or definition.deleted:
            raise InvalidArgument(msg("delegation.unknown_process", ref=ref), field="definitions")
        ids.append(definition.id)
    return tuple(dict.fromkeys(ids))


def _current(session: Session, user: User) -> list[Absence]:
    return [absence for absence in user.absences if absence.ends_at > session.now]


def _overlap(one: Absence, other: Absence) -> bool:
    """Return whether one task could match both rules, so that one of them would be ignored."""
    apart = one.definitions and other.definitions and set(one.definitions).isdisjoint(other.definitions)
    return not apart and one.starts_at < other.ends_at and other.starts_at < one.ends_at


def _view(user_id: str, absence: Absence) -> DelegationView:
    starts_at, ends_at = to_datetime(absence.starts_at), to_datetime(absence.ends_at)
    return DelegationView(absence.id, user_id, absence.deputy, starts_at, ends_at, list(absence.definitions))
