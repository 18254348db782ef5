"""Out-of-office rules. The engine reads them on the user's entry; a second row finds each by its id."""

from collections.abc import Sequence

from msgspec import UNSET, Struct
from msgspec.structs import replace

from signoff_core.model.errors import InvalidArgument, NotFound, StateConflict
from signoff_core.model.messages import msg
from signoff_core.model.people import Absence, Permission, User
from signoff_core.model.times import to_datetime, to_ms
from signoff_core.ports.table import Range
from signoff_core.services import audit
from signoff_core.services.call import Call
from signoff_core.services.definitions import lookup
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.directory.writer import save_user
from signoff_core.services.receipts import once
from signoff_core.services.sifting import page_of, sift
from signoff_core.store.session import Session
from signoff_core.store.slots import Slot, ordered_id
from signoff_core.wire.common import Empty, Page
from signoff_core.wire.directory import DelegationQuery, DelegationRequest, DelegationResult, DelegationView

MOST_RULES = 20
_ALL = Range("delegations")


class _Delegation(Struct, frozen=True):
    user: str
    absence: Absence


def create(call: Call, request: DelegationRequest) -> DelegationResult:
    session = call.session
    if request.user is UNSET and call.caller.user is None:
        call.caller.require(Permission.DIRECTORY_WRITE)
        raise InvalidArgument(msg("delegation.no_user"), field="user")
    user_id = request.user or call.caller.person().id
    _require_say_over(call, user_id)
    rule_id = ordered_id(session.now)

    def work() -> DelegationView:
        user = DirectoryReader(session).require_active(user_id)
        absence = _absence(session, rule_id, user, request)
        current = _current(session, user)
        if len(current) >= MOST_RULES:
            raise StateConflict(msg("delegation.too_many", user=user_id, most=MOST_RULES))
        if clash := next((other for other in current if _overlap(absence, other)), None):
            raise StateConflict(msg("delegation.overlap", user=clash.deputy), delegation_id=clash.id)
        save_user(session, replace(user, absences=(*current, absence)))
        session.create(_slot(rule_id), _Delegation(user_id, absence), expires=absence.ends_at)
        audit.record(call, "delegation", "create", f"delegation/{rule_id}", user=user_id, deputy=absence.deputy)
        return _view(user_id, absence)

    return DelegationResult(*once(call, "delegation.create", "", DelegationView, work))


def listed(call: Call, query: DelegationQuery) -> Page[DelegationView]:
    session, user_id = call.session, query.user or call.caller.user_id
    if query.everyone and query.user:
        raise InvalidArgument(msg("delegation.user_and_everyone"))
    if query.everyone or user_id is None:
        call.caller.require(Permission.DIRECTORY_WRITE)
        found, cursor = sift(session, _ALL, _Delegation, query, lambda each: each.absence.ends_at > session.now)
        return Page([_view(each.user, each.absence) for each in found], cursor)
    _require_say_over(call, user_id)
    user = DirectoryReader(session).user(user_id)
    if user is None:
        raise InvalidArgument(msg("directory.unknown_user", user=user_id))
    return page_of({absence.id: _view(user_id, absence) for absence in _current(session, user)}, query)


def delete(call: Call, rule_id: str) -> Empty:
    session, caller = call.session, call.caller

    def work() -> Empty:
        found = session.get(_slot(rule_id))
        user = DirectoryReader(session).user(found.user) if found else None
        if user is None or not (user.id == caller.user_id or caller.holds(Permission.DIRECTORY_WRITE)):
            raise NotFound(msg("common.gone", kind="delegation", id=rule_id))
        save_user(session, replace(user, absences=tuple(each for each in user.absences if each.id != rule_id)))
        session.delete(_slot(rule_id), guarded=True)
        audit.record(call, "delegation", "delete", f"delegation/{rule_id}", user=user.id)
        return Empty()

    return once(call, "delegation.delete", rule_id, Empty, work).result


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
    session.prefetch(slot for ref in refs for slot in lookup.slots(ref))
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
    """Then a task could match both, and one of them would be ignored."""
    apart = one.definitions and other.definitions and set(one.definitions).isdisjoint(other.definitions)
    return not apart and one.starts_at < other.ends_at and other.starts_at < one.ends_at


def _slot(rule_id: str) -> Slot[_Delegation]:
    return Slot(_ALL.pk, rule_id, _Delegation)


def _view(user_id: str, absence: Absence) -> DelegationView:
    starts_at, ends_at = to_datetime(absence.starts_at), to_datetime(absence.ends_at)
    return DelegationView(absence.id, user_id, absence.deputy, starts_at, ends_at, list(absence.definitions))
