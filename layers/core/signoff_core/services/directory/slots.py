"""Where the directory is kept."""

from signoff_core.model.people import User
from signoff_core.store.slots import Slot


def user_slot(user_id: str) -> Slot[User]:
    return Slot(f"user|{user_id}", "-", User)
