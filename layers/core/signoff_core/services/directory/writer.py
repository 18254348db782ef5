"""Writing entries a transaction at a time. A page compares with what is stored, so it is safe to repeat."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import asdict

from signoff_core.model.errors import StateConflict
from signoff_core.model.messages import Message, msg
from signoff_core.model.people import Department, Membership, User
from signoff_core.ports.table import TRANSACTION_ITEMS
from signoff_core.services.common import audit
from signoff_core.services.common.call import Call
from signoff_core.services.directory import tree
from signoff_core.services.directory.merging import gained, merged_department, merged_user
from signoff_core.services.directory.repository import (
    DEPARTMENTS,
    MEMBER_BACKLOGS,
    MEMBERS,
    REPORTING_LINES,
    TREE,
    USERS,
)
from signoff_core.store.ids import ordered_id
from signoff_core.wire.directory import DepartmentRecord, UserRecord

# Besides member rows, a user may need their entry, a backlog, the reporting lines, two audit entries and an effect.
_USER_ITEMS = 6


class UserLeft(Struct, frozen=True, tag="user-left", tag_field="kind"):
    """Someone was deactivated, so their tasks must be handed over."""

    user_id: str
    job_id: str


def department_page(call: Call, records: Sequence[DepartmentRecord]) -> int:
    """Queue as many of the records as fit, and say how many that was."""
    session, page = call.session, records[: (TRANSACTION_ITEMS - 1) // 2]
    if cycles := tree.cycles(tree.parents_after(session, page)):
        raise _overtaken(msg("directory.now_cycle", departments=cycles[0][:10]))
    for record in page:
        stored = DEPARTMENTS.get(session, record.id)
        department = merged_department(stored, record)
        if department != stored:
            DEPARTMENTS.save(session, department, record.id)
            _audit_change(call, f"department/{record.id}", stored, department)
        if stored is None or department.parent != stored.parent:
            TREE.save(session, session.now)
    return len(page)


def user_page(call: Call, records: Sequence[UserRecord]) -> int:
    """Queue as many of the records as fit, and say how many of them that finishes."""
    page = records[:TRANSACTION_ITEMS]
    for record in page:
        USERS.prefetch(call.session, record.id)
        MEMBER_BACKLOGS.prefetch(call.session, record.id)
    if cycles := tree.cycles(tree.managers_after(call.session, page)):
        raise _overtaken(msg("directory.now_manager_cycle", users=cycles[0][:10]))
    return next((done for done, record in enumerate(page) if not _queue_user(call, record)), len(page))


def _queue_user(call: Call, record: UserRecord) -> bool:
    session = call.session
    stored = USERS.get(session, record.id)
    backlog = MEMBER_BACKLOGS.get(session, record.id) or []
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
    USERS.save(session, user, user.id)
    _audit_change(call, f"user/{user.id}", stored, user)
    _audit_access(call, stored, user)
    if user.manager != (stored and stored.manager):
        REPORTING_LINES.save(session, session.now)
    if stored and stored.active and not user.active:
        job_id = ordered_id(session.now)
        session.dispatch(f"left|{job_id}", UserLeft(user.id, job_id))
    for kind, name in rows[:room]:
        if (kind, name) in wanted:
            MEMBERS.put(session, True, kind, name, user.id)
        else:
            MEMBERS.delete(session, kind, name, user.id)
    if rows[room:]:
        MEMBER_BACKLOGS.put(session, rows[room:], user.id)
    elif backlog:
        MEMBER_BACKLOGS.delete(session, user.id)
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


def _audit_change(call: Call, resource: str, stored: User | Department | None, entry: User | Department) -> None:
    """Record the fields that changed, with their values before and after."""
    if changed := audit.difference(asdict(stored) if stored else None, asdict(entry)):
        audit.record(call, "directory", "update" if stored else "create", resource, name=entry.name, **changed)


def _audit_access(call: Call, stored: User | None, user: User) -> None:
    before = (set(stored.permissions), stored.active) if stored else (set(), user.active)
    if before != (set(user.permissions), user.active):
        audit.record(call, "directory", "access", f"user/{user.id}", permissions=user.permissions, active=user.active)


def _overtaken(reason: Message) -> StateConflict:
    return StateConflict(msg("directory.overtaken", reason=reason))
