"""Random ids."""

import secrets

from signoff_core.model.times import sortable

ID_LENGTH = 32
RANDOM_DIGITS = 20
"""What follows the time in an ordered id."""


def new_id() -> str:
    return secrets.token_bytes(ID_LENGTH // 2).hex()


def ordered_id(now: int) -> str:
    """Return 32 hex digits that sort by time."""
    return sortable(now) + secrets.token_bytes(RANDOM_DIGITS // 2).hex()
