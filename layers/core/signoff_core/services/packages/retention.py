"""Inspected payloads and exported archives are deleted once their time is up."""

from msgspec import Struct

from signoff_core.model.times import DAY
from signoff_core.packages.container import SUFFIX
from signoff_core.services.packages.records import payload_key
from signoff_core.store.session import Session
from signoff_core.store.slots import Slot

ARCHIVE_DAYS = 90


class DiscardPayload(Struct, frozen=True, tag="discard-payload", tag_field="kind"):
    inspection_id: str


class DiscardArchive(Struct, frozen=True, tag="discard-archive", tag_field="kind"):
    digest: str


def discard_payload(session: Session, errand: DiscardPayload) -> None:
    session.runtime.blobs.delete(payload_key(session.namespace, errand.inspection_id))


def archive_key(namespace: str, digest: str) -> str:
    return f"{namespace}/packages/{digest}{SUFFIX}"


def extend_archive(session: Session, digest: str) -> None:
    """In whole days, so that a script that exports every minute leaves one errand a day."""
    until = (session.now // DAY + 1 + ARCHIVE_DAYS) * DAY
    if (session.get(_kept_until(digest)) or 0) < until:
        session.save(_kept_until(digest), until, expires=until)
        session.dispatch(f"archive|{digest}|{until}", DiscardArchive(digest), until)


def discard_archive(session: Session, errand: DiscardArchive) -> None:
    if (session.get(_kept_until(errand.digest)) or 0) <= session.now:
        session.runtime.blobs.delete(archive_key(session.namespace, errand.digest))


def _kept_until(digest: str) -> Slot[int]:
    return Slot(f"package-archive|{digest}", "-", int)
