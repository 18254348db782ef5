"""Where the directory is kept."""

from signoff_core.model.people import Department, Membership, User
from signoff_core.ports.table import Range
from signoff_core.store.slots import Slot

TREE = Slot("department-tree", "-", int)
"""Written with every change of a parent, so that two imports cannot close a cycle between them."""


def user_slot(user_id: str) -> Slot[User]:
    return Slot(f"user|{user_id}", "-", User)


def department_slot(department_id: str) -> Slot[Department]:
    return Slot(f"department|{department_id}", "-", Department)


def member_range(kind: Membership, name: str) -> Range:
    """One row for each active member, keyed by the user's id."""
    return Range(f"members|{kind}|{name}")


def member_slot(kind: Membership, name: str, user_id: str) -> Slot[bool]:
    return Slot(member_range(kind, name).pk, user_id, bool)


def catalogue(kind: Membership) -> str:
    """The index partition that has every member row of a kind, under the name of its role, post or group."""
    return f"catalogue|{kind}"


def backlog_slot(user_id: str) -> Slot[list[tuple[Membership, str]]]:
    """The member rows still to be put right, when a user's change did not fit one transaction."""
    return Slot(user_slot(user_id).pk, "backlog", list[tuple[Membership, str]])
