"""Reading the directory, as pickers and profile pages do."""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import UNSET

from signoff_core.model import limits
from signoff_core.model.errors import InvalidArgument, NotFound, PermissionDenied
from signoff_core.model.messages import msg
from signoff_core.model.people import Department, Membership, Permission, User
from signoff_core.services.common.call import Call, Caller
from signoff_core.services.common.pagination import paginate
from signoff_core.services.directory import search
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.directory.repository import BY_LABEL, MEMBERS
from signoff_core.wire.common import Page, PageQuery
from signoff_core.wire.directory import DepartmentView, LabelView, Me, SearchQuery, UserQuery, UserView

_CATALOGUE_READ = 200


def me(call: Call, rights: list[Literal["design", "manage"]]) -> Me:
    caller = call.caller
    return Me(
        user=_user_view(caller, caller.user) if caller.user else None,
        permissions=sorted(caller.permissions),
        namespace_id=call.session.namespace,
        credential_id=caller.credential_id,
        queues=None if caller.queues is None else sorted(caller.queues),
        rights=rights,
    )


def user(call: Call, user_id: str) -> UserView:
    _require_reader(call.caller)
    found = DirectoryReader(call.session).user(user_id)
    if found is None:
        raise NotFound(msg("common.no_such", kind="user", name=user_id))
    return _user_view(call.caller, found)


def users(call: Call, query: UserQuery) -> Page[UserView]:
    _require_reader(call.caller)

    def view(entry: User) -> UserView | None:
        return _user_view(call.caller, entry) if query.active in (UNSET, entry.active) else None

    if query.ids:
        ids = query.ids.split(",")
        if len(ids) > limits.PAGE_ITEMS or query.q or query.cursor:
            raise InvalidArgument(msg("directory.ids_query", most=limits.PAGE_ITEMS))
        return Page(list(filter(None, map(view, DirectoryReader(call.session).users(ids).values()))), None)
    return search.page(call.session, User, query, view)


def department(call: Call, department_id: str) -> DepartmentView:
    _require_reader(call.caller)
    found = DirectoryReader(call.session).department(department_id)
    if found is None:
        raise NotFound(msg("common.no_such", kind="department", name=department_id))
    return _department_view(found)


def departments(call: Call, query: SearchQuery) -> Page[DepartmentView]:
    _require_reader(call.caller)
    return search.page(call.session, Department, query, _department_view)


def labels(call: Call, kind: Membership, query: SearchQuery) -> Page[LabelView]:
    """The index has an entry for each member, so each read jumps past the rest of the last name that it met."""
    _require_reader(call.caller)

    def names_after(last: str) -> Iterator[tuple[str, str]]:
        while True:
            names = BY_LABEL.span(kind).starting_with(query.q).after(last).positions(call.session, _CATALOGUE_READ)
            yield from ((name, name) for name in dict.fromkeys(names))
            if len(names) < _CATALOGUE_READ:
                return
            last = names[-1]

    return paginate(query, names_after, LabelView)


def members(call: Call, kind: Membership, name: str, query: PageQuery) -> Page[UserView]:
    _require_reader(call.caller)
    reader = DirectoryReader(call.session)

    def members_after(last: str) -> Iterable[tuple[str, User | None]]:
        ids = MEMBERS.span(kind, name).after(last).positions(call.session, query.limit + 1)
        if not ids and not last and not (kind == "dept" and reader.department(name)):
            raise NotFound(msg("common.no_such", kind="department" if kind == "dept" else kind, name=name))
        return zip(ids, map(reader.users(ids).get, ids), strict=True)

    return paginate(query, members_after, lambda entry: _user_view(call.caller, entry) if entry else None)


def _require_reader(caller: Caller) -> None:
    if caller.user is None and caller.permissions <= {Permission.WORK_LEASE}:
        raise PermissionDenied(msg("directory.needs_reader", permission=Permission.WORK_LEASE))


def sees_private(caller: Caller, user_id: str) -> bool:
    """Return whether the caller may see the user's email address, permissions and attributes."""
    keepers = (Permission.DIRECTORY_WRITE, Permission.AUDIT_READ, Permission.ADMIN)
    return user_id == caller.user_id or not caller.permissions.isdisjoint(keepers)


def _user_view(caller: Caller, entry: User) -> UserView:
    whole = sees_private(caller, entry.id)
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
        manager=entry.manager,
        locale=entry.locale,
        timezone=entry.timezone,
        attributes=entry.attributes if whole else None,
    )


def _department_view(entry: Department) -> DepartmentView:
    return DepartmentView(entry.id, entry.name, entry.parent, list(entry.leaders))
