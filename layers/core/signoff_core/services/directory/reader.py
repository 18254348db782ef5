"""Looking people up. Ids may be any text, since some come from request data."""

from collections.abc import Iterator, Sequence

from signoff_core.model import limits
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg
from signoff_core.model.people import Department, Membership, User
from signoff_core.services.directory import search
from signoff_core.services.directory.repository import DEPARTMENTS, MEMBERS, USERS
from signoff_core.store.session import Session


class DirectoryReader:
    def __init__(self, session: Session) -> None:
        self._session = session

    def users(self, ids: Sequence[str]) -> dict[str, User]:
        """Return the users that exist, active or not, in one read."""
        return {user.id: user for user in USERS.get_many(self._session, _possible(ids))}

    def user(self, user_id: str) -> User | None:
        return self.users([user_id]).get(user_id)

    def require_active(self, user_id: str) -> User:
        user = self.user(user_id)
        if user is None or not user.active:
            raise InvalidArgument(msg("directory.inactive_user" if user else "directory.unknown_user", user=user_id))
        return user

    def members(self, kind: Membership, name: str, /) -> Iterator[str]:
        """Yield the ids of the active members, in order. Those of a department's sub-departments are left out."""
        if _could_be_id(name):
            yield from (row.position for row in MEMBERS.span(kind, name).rows(self._session))

    def departments(self, ids: Sequence[str]) -> dict[str, Department]:
        return {each.id: each for each in DEPARTMENTS.get_many(self._session, _possible(ids))}

    def department(self, department_id: str, /) -> Department | None:
        return self.departments([department_id]).get(department_id)

    def subtrees(self, department_ids: Sequence[str], /) -> list[str]:
        """Return these departments and all those below them. A department lists no children, so all are read."""
        children: dict[str | None, list[str]] = {}
        for department in search.all_departments(self._session):
            children.setdefault(department.parent, []).append(department.id)
        found = list(dict.fromkeys(department_ids))
        for department_id in found:
            found += [child for child in children.pop(department_id, ()) if child not in department_ids]
        return found


def _could_be_id(text: str) -> bool:
    return 0 < len(text) <= limits.ID_CHARACTERS


def _possible(ids: Sequence[str]) -> list[str]:
    return list(filter(_could_be_id, ids))
