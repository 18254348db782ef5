"""Finding a person by their mail address. The rows are kept up only while sign-in by mail is on."""

import hashlib
from collections.abc import Iterable, Sequence
from itertools import islice

from signoff_core.model.people import User
from signoff_core.ports.table import TRANSACTION_ITEMS
from signoff_core.services.common.runner import repeatable
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.sessions.repository import ADDRESSES
from signoff_core.store.session import Session


def digest(address: str | None) -> str:
    """Addresses that differ only in case, or in the spaces around them, are the same."""
    return hashlib.sha256((address or "").strip().lower().encode()).hexdigest()


def holder(session: Session, address: str) -> User | None:
    """Return the active person who has the address. Of several, it is the one who has had it longest."""
    rows = sorted(ADDRESSES.span(digest(address)).rows(session), key=lambda row: row.record)
    users = DirectoryReader(session).users([row.position for row in rows])
    ordered = (users[row.position] for row in rows if row.position in users)
    return next((user for user in ordered if user.active and digest(user.email) == digest(address)), None)


def register(session: Session, users: Iterable[User]) -> None:
    reachable = (user for user in users if user.email)
    while batch := list(islice(reachable, TRANSACTION_ITEMS)):
        _add_missing(session, batch)


@repeatable
def _add_missing(session: Session, users: Sequence[User]) -> None:
    for user in users:
        ADDRESSES.prefetch(session, digest(user.email), user.id)
    for user in users:
        if ADDRESSES.get(session, digest(user.email), user.id) is None:
            ADDRESSES.put(session, session.now, digest(user.email), user.id)
