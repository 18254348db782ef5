"""Inspected payloads and exported archives are deleted once their time is up."""

from msgspec import Struct

from signoff_core.model.times import DAY
from signoff_core.packages.container import SUFFIX
from signoff_core.services.common.runner import repeatable
from signoff_core.services.packages.repository import ARCHIVES_KEPT_UNTIL, payload_key
from signoff_core.store.session import Session

ARCHIVE_DAYS = 90


class DiscardPayload(Struct, frozen=True, tag="discard-payload", tag_field="kind"):
    inspection_id: str


class DiscardArchive(Struct, frozen=True, tag="discard-archive", tag_field="kind"):
    digest: str


def discard_payload(session: Session, effect: DiscardPayload) -> None:
    session.runtime.blobs.delete(payload_key(session.namespace, effect.inspection_id))


def archive_key(namespace: str, digest: str) -> str:
    return f"{namespace}/packages/{digest}{SUFFIX}"


@repeatable
def extend_archive(session: Session, digest: str) -> None:
    """Keep the archive until a later whole day, so that a script that exports every minute leaves one effect a day."""
    until = (session.now // DAY + 1 + ARCHIVE_DAYS) * DAY
    if (ARCHIVES_KEPT_UNTIL.get(session, digest) or 0) < until:
        ARCHIVES_KEPT_UNTIL.save(session, until, digest, expires=until)
        session.dispatch(f"archive|{digest}|{until}", DiscardArchive(digest), until)


def discard_archive(session: Session, effect: DiscardArchive) -> None:
    if (ARCHIVES_KEPT_UNTIL.get(session, effect.digest) or 0) <= session.now:
        session.runtime.blobs.delete(archive_key(session.namespace, effect.digest))
