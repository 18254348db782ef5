"""What an imported record makes of the stored one."""

from typing import Any

from msgspec import UNSET, Struct
from msgspec.structs import asdict, replace

from signoff_core.model.people import Department, Permission, User
from signoff_core.services.common import permissions
from signoff_core.wire.directory import DepartmentRecord, UserRecord


def merged_user(stored: User | None, record: UserRecord) -> User:
    stated = _stated(record)
    if "permissions" in stated:
        stated["permissions"] = permissions.named(stated["permissions"])
    user = stored or User(record.id, record.name)
    attributes = stated.get("attributes", user.attributes) | stated.pop("attribute_changes", {})
    stated["attributes"] = {name: value for name, value in attributes.items() if value not in (None, "")}
    return replace(user, **stated)


def merged_department(stored: Department | None, record: DepartmentRecord) -> Department:
    return replace(stored or Department(record.id, record.name), **_stated(record))


def gained(stored: User | None, user: User) -> set[Permission]:
    """Making someone active again gives them back all that their entry lists."""
    before = stored.permissions if stored and (stored.active or not user.active) else ()
    return set(user.permissions).difference(before)


def _stated(record: Struct) -> dict[str, Any]:
    return {name: _stored(value) for name, value in asdict(record).items() if value is not UNSET and name != "etag"}


def _stored(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(dict.fromkeys(value))
    return None if value == "" else value
