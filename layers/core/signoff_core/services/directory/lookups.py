"""Reading the directory, as pickers and profile pages do."""

from typing import Literal

from msgspec import UNSET

from signoff_core.model import limits
from signoff_core.model.errors import InvalidArgument, NotFound, PermissionDenied
from signoff_core.model.messages import msg
from signoff_core.model.people import Department, Membership, Permission, User
from signoff_core.ports.table import Range
from signoff_core.services.access.grants import Right, allows
from signoff_core.services.call import Call, Caller
from signoff_core.services.definitions import lookup
from signoff_core.services.directory import slots
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.directory.search import search
from signoff_core.store.paging import resume, write_cursor
from signoff_core.store.session import after
from signoff_core.wire.common import Page, PageQuery
from signoff_core.wire.directory import DepartmentView, LabelView, Me, SearchQuery, UserQuery, UserView

_CATALOGUE_READ = 200


def me(call: Call) -> Me:
    caller = call.caller
    return Me(
        user=_user_view(caller, caller.user) if caller.user else None,
        permissions=sorted(caller.permissions),
        namespace_id=call.session.namespace,
        credential_id=caller.credential_id,
        queues=None if caller.queues is None else sorted(caller.queues),
        rights=_rights(call),
    )


def _rights(call: Call) -> list[Literal["design", "manage"]]:
    definitions = list(lookup.live(call.session)) if call.caller.user else []
    names: dict[Right, Literal["design", "manage"]] = {Right.DESIGN: "design", Right.MANAGE: "manage"}
    return [name for right, name in names.items() if any(allows(call, each, right) for each in definitions)]


def user(call: Call, user_id: str) -> UserView:
    _require_reader(call.caller)
    found = DirectoryReader(call.session).user(user_id)
    if found is None:
        raise NotFound(msg("common.no_such", kind="user", name=user_id))
    return _user_view(call.caller, found)


def users(call: Call, query: UserQuery) -> Page[UserView]:
    _require_reader(call.caller)

    def wanted(entry: User) -> bool:
        return query.active is UNSET or entry.active == query.active

    if query.ids:
        ids = query.ids.split(",")
        if len(ids) > limits.PAGE_ITEMS or query.q or query.cursor:
            raise InvalidArgument(msg("directory.ids_query", most=limits.PAGE_ITEMS))
        found, cursor = list(filter(wanted, DirectoryReader(call.session).users(ids).values())), None
    else:
        found, cursor = search(call.session, User, query, wanted)
    return Page([_user_view(call.caller, entry) for entry in found], cursor)


def department(call: Call, department_id: str) -> DepartmentView:
    _require_reader(call.caller)
    found = DirectoryReader(call.session).department(department_id)
    if found is None:
        raise NotFound(msg("common.no_such", kind="department", name=department_id))
    return _department_view(found)


def departments(call: Call, query: SearchQuery) -> Page[DepartmentView]:
    _require_reader(call.caller)
    found, cursor = search(call.session, Department, query)
    return Page([_department_view(entry) for entry in found], cursor)


def labels(call: Call, kind: Membership, query: SearchQuery) -> Page[LabelView]:
    """The index has an entry for each member, so each read jumps past the rest of the last name that it met."""
    _require_reader(call.caller)
    span = resume(Range(slots.catalogue(kind), query.q), query.cursor)
    names: list[str] = []
    while len(names) <= query.limit:
        entries = call.session.query_index("a", span, _CATALOGUE_READ)
        names.extend(dict.fromkeys(entry.sk for entry in entries))
        if len(entries) < _CATALOGUE_READ:
            break
        span = after(span, names[-1])
    return Page([LabelView(name) for name in names[: query.limit]], _cursor(names, query.limit))


def members(call: Call, kind: Membership, name: str, query: PageQuery) -> Page[UserView]:
    _require_reader(call.caller)
    rows = call.session.query(resume(slots.member_range(kind, name), query.cursor), bool, query.limit + 1)
    ids = [row.sk for row in rows]
    if not ids and not query.cursor and not (kind == "dept" and DirectoryReader(call.session).department(name)):
        raise NotFound(msg("common.no_such", kind="department" if kind == "dept" else kind, name=name))
    found = DirectoryReader(call.session).users(ids[: query.limit])
    return Page([_user_view(call.caller, entry) for entry in found.values()], _cursor(ids, query.limit))


def _cursor(positions: list[str], limit: int) -> str | None:
    return write_cursor(positions[limit - 1]) if len(positions) > limit else None


def _require_reader(caller: Caller) -> None:
    if caller.user is None and caller.permissions <= {Permission.WORK_LEASE}:
        raise PermissionDenied(msg("directory.needs_reader", permission=Permission.WORK_LEASE))


def _user_view(caller: Caller, entry: User) -> UserView:
    whole = entry.id == caller.user_id or caller.holds(Permission.DIRECTORY_WRITE) or caller.holds(Permission.ADMIN)
    return UserView(
        id=entry.id,
        name=entry.name,
        email=entry.email if whole else None,
        department=entry.department,
        roles=list(entry.roles),
        posts=list(entry.posts),
        groups=list(entry.groups),
        permissions=list(entry.permissions) if whole else None,
        active=entry.active,
    )


def _department_view(entry: Department) -> DepartmentView:
    return DepartmentView(entry.id, entry.name, entry.parent, list(entry.leaders))
