"""Random ids."""

import secrets

from signoff_core.model.times import sortable


def new_id() -> str:
    return secrets.token_hex(16)


def ordered_id(now: int) -> str:
    """Return 32 hex digits that sort by time."""
    return sortable(now) + secrets.token_hex(10)
