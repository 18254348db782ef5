"""Finding definitions. Nothing here checks rights, but a credential that is limited to some finds no others."""

from collections.abc import Iterator
from itertools import chain
from operator import attrgetter

from signoff_core.model import limits
from signoff_core.model.errors import InvalidArgument, NotFound
from signoff_core.model.messages import msg
from signoff_core.services.definitions.repository import DEFINITIONS, DELETED_BY_ID, LIVE_BY_KEY, Definition
from signoff_core.store.ids import ID_LENGTH
from signoff_core.store.session import Session


def prefetch(session: Session, *refs: str) -> None:
    for ref in filter(_could_be_ref, refs):
        if _could_be_id(ref):
            DEFINITIONS.prefetch(session, ref)
        LIVE_BY_KEY.prefetch(session, ref)


def match(session: Session, ref: str) -> Definition | None:
    """Find a definition by id, or else by key. A deleted one is found only by id."""
    if _could_be_id(ref):
        prefetch(session, ref)
        return by_id(session, ref) or by_key(session, ref)
    return by_key(session, ref) if _could_be_ref(ref) else None


def find(session: Session, ref: str) -> Definition:
    definition = match(session, ref)
    if definition is None or definition.deleted:
        raise missing(ref)
    return definition


def ever_existing(session: Session, ref: str) -> Definition:
    """A deleted definition's instances stay, and are found by its id."""
    definition = match(session, ref)
    if definition is None:
        raise missing(ref)
    return definition


def stated(session: Session, ref: str) -> Definition:
    """Like `find`, for a definition that a body names. An unknown one is bad input and not a missing page."""
    try:
        return find(session, ref)
    except NotFound as error:
        raise InvalidArgument(error.msg, field="definitions") from None


def by_id(session: Session, definition_id: str) -> Definition | None:
    """The definition may be a deleted one."""
    return DEFINITIONS.get(session, definition_id) if session.reaches(definition_id) else None


def by_key(session: Session, key: str) -> Definition | None:
    definition = LIVE_BY_KEY.get(session, key)
    return definition if definition and session.reaches(definition.id) else None


def live(session: Session) -> Iterator[Definition]:
    """Yield the definitions in key order. The limit on definitions bounds their number."""
    return (each for each in LIVE_BY_KEY.span().skipping_damaged().records(session) if session.reaches(each.id))


def every(session: Session) -> Iterator[Definition]:
    """Yield the live definitions, and then the deleted ones."""
    deleted = DELETED_BY_ID.span().skipping_damaged().records(session)
    return chain(live(session), (each for each in deleted if session.reaches(each.id)))


def last_deleted(session: Session, key: str) -> Definition | None:
    namesakes = (each for each in DELETED_BY_ID.span().skipping_damaged().records(session) if each.key == key)
    return max(namesakes, key=attrgetter("updated_at"), default=None)


def missing(ref: str) -> NotFound:
    return NotFound(msg("common.gone", kind="definition", id=ref[: limits.ID_CHARACTERS]))


def _could_be_id(ref: str) -> bool:
    return len(ref) == ID_LENGTH


def _could_be_ref(ref: str) -> bool:
    return 0 < len(ref) <= limits.ID_CHARACTERS
