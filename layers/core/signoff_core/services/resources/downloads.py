"""Files that are too large for a reply. They wait in the blob store for a while, behind a signed address."""

from typing import IO

from msgspec import Struct

from signoff_core.model.times import HOUR
from signoff_core.services.common.runner import repeatable
from signoff_core.store.ids import new_id
from signoff_core.store.session import Session

REPLY_BYTES = 4 * 1024 * 1024
"""In base64, this still fits in a Lambda reply."""
LINK_SECONDS = 300


class DiscardDownload(Struct, frozen=True, tag="discard-download", tag_field="kind"):
    key: str


def content_or_link(session: Session, file: IO[bytes], filename: str) -> bytes | str:
    """`file` has just been written."""
    size = file.tell()
    file.seek(0)
    if size <= REPLY_BYTES:
        return file.read()
    key = key_of(session, new_id())
    # The effect that deletes the blob is committed first, so that no failure can leave one behind.
    repeatable(discard_later)(session, key, session.now + HOUR)
    session.runtime.blobs.put(key, file)
    return session.runtime.blobs.download_url(key, filename, LINK_SECONDS)


def key_of(session: Session, name: str) -> str:
    return f"{session.namespace}/downloads/{name}"


def discard_later(session: Session, key: str, due: int) -> None:
    session.dispatch(key, DiscardDownload(key), due)


def discard(session: Session, effect: DiscardDownload) -> None:
    session.runtime.blobs.delete(effect.key)
