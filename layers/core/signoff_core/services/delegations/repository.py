"""Where out-of-office rules are found by id. The engine reads them from the user's own entry."""

from msgspec import Struct

from signoff_core.model.people import Absence
from signoff_core.store.items import Items


class Delegation(Struct, frozen=True):
    user: str
    absence: Absence


DELEGATIONS = Items(Delegation, "delegations", "{0}")
