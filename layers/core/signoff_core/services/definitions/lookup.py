"""Finding definitions. Nothing here checks who is asking."""

from collections.abc import Iterator
from itertools import chain

from signoff_core.model import limits
from signoff_core.model.errors import NotFound
from signoff_core.model.messages import msg
from signoff_core.ports.table import Range
from signoff_core.services.definitions.records import HIDDEN, LIVE, Definition, definition_slot, key_slot
from signoff_core.store.session import Session
from signoff_core.store.slots import Slot


def slots(ref: str) -> list[Slot[Definition]]:
    """What `find` reads, for callers that fetch it along with something else."""
    return [definition_slot(ref), key_slot(ref)] if 0 < len(ref) <= limits.ID_CHARACTERS else []


def match(session: Session, ref: str) -> Definition | None:
    """By id, else by key. A deleted one matches only by id."""
    return next(filter(None, session.get_many(slots(ref))), None)


def find(session: Session, ref: str) -> Definition:
    definition = match(session, ref)
    if definition is None or definition.deleted:
        raise missing(ref)
    return definition


def by_id(session: Session, definition_id: str) -> Definition | None:
    """Deleted ones too."""
    return session.get(definition_slot(definition_id))


def by_key(session: Session, key: str) -> Definition | None:
    return session.get(key_slot(key))


def live(session: Session) -> Iterator[Definition]:
    """In key order. The limit on definitions bounds it."""
    return (row.record for row in session.walk(Range(LIVE), Definition))


def every(session: Session) -> Iterator[Definition]:
    """Deleted ones too."""
    return chain(live(session), (row.record for row in session.walk(Range(HIDDEN), Definition)))


def missing(ref: str) -> NotFound:
    return NotFound(msg("common.gone", kind="definition", id=ref[: limits.ID_CHARACTERS]))
