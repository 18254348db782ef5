"""Writing entries a transaction at a time. A page compares with what is stored, so it is safe to repeat."""

from collections.abc import Sequence

from msgspec import Struct

from signoff_core.model.errors import StateConflict
from signoff_core.model.messages import Message, msg
from signoff_core.model.people import Membership, User
from signoff_core.ports.table import TRANSACTION_ITEMS, Key
from signoff_core.services import audit
from signoff_core.services.call import Call
from signoff_core.services.directory import slots, tree
from signoff_core.services.directory.records import gained, merged_department, merged_user
from signoff_core.services.directory.search import index_keys
from signoff_core.store.session import Session
from signoff_core.store.slots import ordered_id
from signoff_core.wire.directory import DepartmentRecord, UserRecord

# Besides member rows, a user may need their entry, a backlog, an audit entry and an outbox entry.
_USER_ITEMS = 4


class UserLeft(Struct, frozen=True, tag="user-left", tag_field="kind"):
    """Someone was deactivated, so their tasks must be handed over."""

    user_id: str
    job_id: str


def save_user(session: Session, user: User) -> None:
    session.save(slots.user_slot(user.id), user, indexes=index_keys(user))


def department_page(call: Call, records: Sequence[DepartmentRecord]) -> int:
    """Queue as many of the records as fit, and say how many that was."""
    session, page = call.session, records[: TRANSACTION_ITEMS - 1]
    if cycles := tree.cycles(tree.parents_after(session, page)):
        raise _overtaken(msg("directory.now_cycle", departments=cycles[0][:10]))
    for record in page:
        slot = slots.department_slot(record.id)
        stored = session.get(slot)
        department = merged_department(stored, record)
        if department != stored:
            session.save(slot, department, indexes=index_keys(department))
        if stored is None or department.parent != stored.parent:
            session.save(slots.TREE, session.now)
    return len(page)


def user_page(call: Call, records: Sequence[UserRecord]) -> int:
    """Queue as many of the records as fit, and say how many of them that finishes."""
    page = records[:TRANSACTION_ITEMS]
    call.session.prefetch(slot for each in page for slot in (slots.user_slot(each.id), slots.backlog_slot(each.id)))
    return next((done for done, record in enumerate(page) if not _queue_user(call, record)), len(page))


def _queue_user(call: Call, record: UserRecord) -> bool:
    session = call.session
    stored = session.get(slots.user_slot(record.id))
    backlog = session.get(slots.backlog_slot(record.id)) or []
    user = merged_user(stored, record)
    if user == stored and not backlog:
        return True
    if not gained(stored, user) <= call.caller.permissions:
        raise _overtaken(msg("directory.now_withheld", user=user.id))
    wanted = _memberships(user)
    rows = sorted((wanted ^ _memberships(stored)).union(backlog))
    room = TRANSACTION_ITEMS - _USER_ITEMS - session.queued
    if len(rows) > room and session.queued:
        return False
    save_user(session, user)
    _audit_access(call, stored, user)
    if stored and stored.active and not user.active:
        job_id = ordered_id(session.now)
        session.dispatch(f"left|{job_id}", UserLeft(user.id, job_id))
    for kind, name in rows[:room]:
        slot = slots.member_slot(kind, name, user.id)
        if (kind, name) in wanted:
            session.put(slot, True, indexes=None if kind == "dept" else {"a": Key(slots.catalogue(kind), name)})
        else:
            session.delete(slot)
    if rows[room:]:
        session.put(slots.backlog_slot(user.id), rows[room:])
    elif backlog:
        session.delete(slots.backlog_slot(user.id))
    return not rows[room:]


def _memberships(user: User | None) -> set[tuple[Membership, str]]:
    if user is None or not user.active:
        return set()
    names: dict[Membership, Sequence[str]] = {
        "role": user.roles,
        "post": user.posts,
        "group": user.groups,
        "dept": [user.department] if user.department else [],
    }
    return {(kind, name) for kind, held in names.items() for name in held}


def _audit_access(call: Call, stored: User | None, user: User) -> None:
    before = (set(stored.permissions), stored.active) if stored else (set(), user.active)
    if before != (set(user.permissions), user.active):
        audit.record(call, "directory", "access", f"user/{user.id}", permissions=user.permissions, active=user.active)


def _overtaken(reason: Message) -> StateConflict:
    return StateConflict(msg("directory.overtaken", reason=reason))
