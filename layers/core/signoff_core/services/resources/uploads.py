"""Files that are uploaded first and attached to a request afterwards.

An upload address can be written more than once, so completing an upload copies what is there to a key named for its
hash, which no upload can reach. Attaching it is then only a write to the table, in the command's own transaction.
"""

import hashlib

from msgspec import Struct
from msgspec.structs import replace

from signoff_core.model import limits
from signoff_core.model.errors import InvalidArgument, NotFound, StateConflict
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.model.times import DAY, HOUR, SECOND, to_datetime
from signoff_core.services.common.call import Call
from signoff_core.services.common.runner import Outcome, command, repeatable
from signoff_core.services.resources.repository import UPLOADS, StoredUpload
from signoff_core.store.ids import ordered_id
from signoff_core.store.session import Session
from signoff_core.wire.attachments import NewAttachment, Upload, UploadedFile

_UPLOAD_MS = HOUR


class DiscardUpload(Struct, frozen=True, tag="discard-upload", tag_field="kind"):
    attachment_id: str


class DiscardFile(Struct, frozen=True, tag="discard-file", tag_field="kind"):
    upload_id: str
    sha256: str


def begin(call: Call, body: NewAttachment) -> Upload:
    caller = call.caller
    if caller.user is None and not (caller.holds(Permission.INSTANCES_MANAGE) or caller.holds(Permission.WORK_LEASE)):
        caller.require(Permission.INSTANCES_START)
    return address_for(call.session, _begin(call, body))


@command("upload.begin")
def _begin(call: Call, body: NewAttachment) -> StoredUpload:
    return add(call, body)


def add(call: Call, body: NewAttachment) -> StoredUpload:
    """Queue a new upload, and the effect that discards whatever is sent for it."""
    session, caller, upload_id = call.session, call.caller, ordered_id(call.session.now)
    credential_id = None if caller.user else caller.credential_id
    upload = StoredUpload(upload_id, body.name, body.size, caller.user_id, session.now + _UPLOAD_MS, credential_id)
    discard_at = upload.until + _UPLOAD_MS
    UPLOADS.create(session, upload, upload_id, expires=discard_at)
    session.dispatch(f"discard-upload|{upload_id}", DiscardUpload(upload_id), discard_at)
    return upload


def address_for(session: Session, begun: Outcome[StoredUpload]) -> Upload:
    """Return the address to which the file is to be sent."""
    upload, replayed = begun
    seconds = (upload.until - session.now) // SECOND
    if seconds < 1:
        raise StateConflict(msg("upload.too_late"))
    place = session.runtime.blobs.upload_target(_incoming_key(session, upload.id), upload.size, seconds)
    return Upload(upload.id, place.url, place.fields, replayed)


def complete(call: Call, upload_id: str) -> UploadedFile:
    upload, replayed = _complete(call, upload_id)
    return UploadedFile(upload.id, upload.name, upload.size, upload.sha256, to_datetime(upload.until), replayed)


@command("upload.complete", "{upload_id}")
def _complete(call: Call, upload_id: str) -> StoredUpload:
    session = call.session
    upload = require_own(call, upload_id, UPLOADS.get(session, upload_id))
    if not upload.sha256:
        upload = replace(sealed(session, upload), until=session.now + limits.UNATTACHED_UPLOAD_DAYS * DAY)
        _keep_until_expiry(session, upload)
    return upload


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
    UPLOADS.save(session, replace(upload, holders=upload.holders + 1), upload.id)


def release(session: Session, upload: StoredUpload) -> None:
    """The content is erased once no request holds it."""
    if upload.holders > 1:
        UPLOADS.save(session, replace(upload, holders=upload.holders - 1), upload.id)
    else:
        _keep_until_expiry(session, replace(upload, holders=0, until=session.now))


def discard_upload(session: Session, effect: DiscardUpload) -> None:
    session.runtime.blobs.delete(_incoming_key(session, effect.attachment_id))


def discard_file(session: Session, effect: DiscardFile) -> None:
    # The record goes first, so that nothing can attach a file whose content is gone.
    if _forget(session, effect.upload_id):
        session.runtime.blobs.delete(content_key(session, effect.upload_id, effect.sha256))


@repeatable
def _forget(session: Session, upload_id: str) -> bool:
    """Delete the record unless an instance holds the file, and return whether it is gone."""
    upload = UPLOADS.get(session, upload_id)
    if upload and not upload.holders:
        UPLOADS.delete(session, upload_id, guarded=True)
    return not (upload and upload.holders)


def content_key(session: Session, upload_id: str, sha256: str) -> str:
    return f"{session.namespace}/files/{upload_id}/{sha256}"


def _keep_until_expiry(session: Session, upload: StoredUpload) -> None:
    UPLOADS.save(session, upload, upload.id)
    session.dispatch(f"discard-file|{upload.id}|{upload.until}", DiscardFile(upload.id, upload.sha256), upload.until)


def _incoming_key(session: Session, upload_id: str) -> str:
    return f"{session.namespace}/uploads/{upload_id}"
