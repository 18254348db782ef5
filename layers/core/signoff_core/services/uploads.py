"""Files that are uploaded first and attached to a request afterwards.

An upload address can be written more than once, so completing an upload copies what is there to a key named for its
hash, which no upload can reach. Attaching it is then only a write to the table, in the command's own transaction.
"""

import hashlib
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from signoff_core.model import limits
from signoff_core.model.errors import InvalidArgument, NotFound, StateConflict
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.model.times import DAY, HOUR, SECOND, to_datetime
from signoff_core.services.call import Call, Caller
from signoff_core.services.receipts import once
from signoff_core.store.retry import transact
from signoff_core.store.session import Session
from signoff_core.store.slots import Slot, ordered_id
from signoff_core.wire.attachments import NewAttachment, Upload, UploadedFile

_UPLOAD_MS = HOUR


class StoredUpload(Struct, frozen=True):
    id: str
    name: str
    size: int
    user_id: str | None
    until: int
    """When it expires, unless a request holds it."""
    credential_id: str | None = None
    """The uploader, where that is not a person."""
    sha256: str = ""
    """Empty until the upload is complete."""
    holders: int = 0
    """How many requests it is attached to."""

    def belongs_to(self, caller: Caller) -> bool:
        return self.user_id == caller.user_id and self.credential_id in (None, caller.credential_id)

    def can_be_attached(self, now: int) -> bool:
        return bool(self.sha256) and (self.holders > 0 or now < self.until)


class DiscardUpload(Struct, frozen=True, tag="discard-upload", tag_field="kind"):
    attachment_id: str


class DiscardFile(Struct, frozen=True, tag="discard-file", tag_field="kind"):
    upload_id: str
    sha256: str


def begin(call: Call, body: NewAttachment) -> Upload:
    caller = call.caller
    if caller.user is None and not (caller.holds(Permission.INSTANCES_MANAGE) or caller.holds(Permission.WORK_LEASE)):
        caller.require(Permission.INSTANCES_START)
    return open_upload(call, body, "upload.begin", "", lambda: None)


def open_upload(call: Call, body: NewAttachment, operation: str, target: str, check: Callable[[], None]) -> Upload:
    """Give an address to send the file to. `check` may refuse a call that is not a repeat."""
    session, caller, upload_id = call.session, call.caller, ordered_id(call.session.now)

    def work() -> StoredUpload:
        check()
        credential_id = None if caller.user else caller.credential_id
        upload = StoredUpload(upload_id, body.name, body.size, caller.user_id, session.now + _UPLOAD_MS, credential_id)
        discard_at = upload.until + _UPLOAD_MS
        session.create(slot(upload_id), upload, expires=discard_at)
        session.dispatch(f"discard-upload|{upload_id}", DiscardUpload(upload_id), discard_at)
        return upload

    upload, replayed = once(call, operation, target, StoredUpload, work)
    seconds = (upload.until - session.now) // SECOND
    if seconds < 1:
        raise StateConflict(msg("upload.too_late"))
    place = session.runtime.blobs.upload_target(_incoming_key(session, upload.id), upload.size, seconds)
    return Upload(upload.id, place.url, place.fields, replayed)


def complete(call: Call, upload_id: str) -> UploadedFile:
    session = call.session

    def work() -> StoredUpload:
        upload = require_own(call, upload_id, session.get(slot(upload_id)))
        if not upload.sha256:
            upload = replace(sealed(session, upload), until=session.now + limits.UNATTACHED_UPLOAD_DAYS * DAY)
            _keep_until_expiry(session, upload)
        return upload

    upload, replayed = once(call, "upload.complete", upload_id, StoredUpload, work)
    return UploadedFile(upload.id, upload.name, upload.size, upload.sha256, to_datetime(upload.until), replayed)


def require_own(call: Call, upload_id: str, upload: StoredUpload | None) -> StoredUpload:
    if upload is None or not upload.belongs_to(call.caller):
        raise NotFound(msg("upload.missing", id=upload_id))
    return upload


def sealed(session: Session, upload: StoredUpload) -> StoredUpload:
    """Copy the uploaded content to where it cannot be replaced, and return the upload with its hash."""
    content = session.runtime.blobs.get(_incoming_key(session, upload.id))
    if content is None:
        raise StateConflict(msg("upload.not_sent"))
    if len(content) != upload.size:
        raise InvalidArgument(msg("upload.wrong_size", sent=len(content), announced=upload.size))
    sha256 = hashlib.sha256(content).hexdigest()
    session.runtime.blobs.put(content_key(session, upload.id, sha256), content)
    return replace(upload, sha256=sha256)


def hold(session: Session, upload: StoredUpload) -> None:
    session.save(slot(upload.id), replace(upload, holders=upload.holders + 1))


def release(session: Session, upload: StoredUpload) -> None:
    """The content is erased once no request holds it."""
    if upload.holders > 1:
        session.save(slot(upload.id), replace(upload, holders=upload.holders - 1))
    else:
        _keep_until_expiry(session, replace(upload, holders=0, until=session.now))


def discard_upload(session: Session, errand: DiscardUpload) -> None:
    session.runtime.blobs.delete(_incoming_key(session, errand.attachment_id))


def discard_file(session: Session, errand: DiscardFile) -> None:
    def forget() -> bool:
        upload = session.get(slot(errand.upload_id))
        if upload and upload.holders:
            return False
        if upload:
            session.delete(slot(upload.id), guarded=True)
        return True

    # The record goes first, so that nothing can attach a file whose content is gone.
    if transact(session, forget, repeatable=True):
        session.runtime.blobs.delete(content_key(session, errand.upload_id, errand.sha256))


def slot(upload_id: str) -> Slot[StoredUpload]:
    return Slot(f"file|{upload_id}", "-", StoredUpload)


def content_key(session: Session, upload_id: str, sha256: str) -> str:
    return f"{session.namespace}/files/{upload_id}/{sha256}"


def _keep_until_expiry(session: Session, upload: StoredUpload) -> None:
    session.save(slot(upload.id), upload)
    session.dispatch(f"discard-file|{upload.id}|{upload.until}", DiscardFile(upload.id, upload.sha256), upload.until)


def _incoming_key(session: Session, upload_id: str) -> str:
    return f"{session.namespace}/uploads/{upload_id}"
