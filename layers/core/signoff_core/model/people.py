"""The directory's entries."""

import re
from enum import StrEnum
from typing import Literal, TypeAlias

from msgspec import Struct

from signoff_core.model.exact import Json

Membership: TypeAlias = Literal["role", "post", "group", "dept"]


class Permission(StrEnum):
    DEFINITIONS_READ = "workflows:definitions:read"
    DEFINITIONS_PUBLISH = "workflows:definitions:publish"
    INSTANCES_START = "instances:start"
    INSTANCES_READ = "instances:read"
    INSTANCES_MANAGE = "instances:manage"
    WORK_LEASE = "work:lease"
    DIRECTORY_WRITE = "directory:write"
    ACT_AS = "users:act-as"
    AUDIT_READ = "audit:read"
    ADMIN = "admin"


PERMISSION_ALIASES = {
    "workflow:read": Permission.DEFINITIONS_READ,
    "workflow:write": Permission.DEFINITIONS_PUBLISH,
}


class Absence(Struct, omit_defaults=True, frozen=True):
    """An out-of-office rule: between the two times, new tasks go to the deputy."""

    id: str
    deputy: str
    starts_at: int
    ends_at: int
    definitions: tuple[str, ...] = ()
    """Definition ids; empty means all."""


LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8}){0,4}")


class User(Struct, omit_defaults=True, frozen=True):
    id: str
    name: str
    email: str | None = None
    department: str | None = None
    roles: tuple[str, ...] = ()
    posts: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    permissions: tuple[Permission, ...] = ()
    active: bool = True
    absences: tuple[Absence, ...] = ()
    manager: str | None = None
    attributes: dict[str, Json] = {}
    """Text, numbers and booleans by name, such as a signing limit."""
    locale: str | None = None
    timezone: str | None = None


class Department(Struct, omit_defaults=True, frozen=True):
    id: str
    name: str
    parent: str | None = None
    leaders: tuple[str, ...] = ()
