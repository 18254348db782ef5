"""Files attached to a request.

An upload address can be written more than once, so completing an attachment copies what is there to a key named for
its hash, which no upload can reach.
"""

import hashlib

from msgspec import Struct

from signoff_core.engine.events.lifecycle import AttachmentAdded
from signoff_core.engine.run import Run
from signoff_core.engine.state import State
from signoff_core.model import limits
from signoff_core.model.errors import InvalidArgument, StateConflict
from signoff_core.model.times import HOUR, SECOND, to_datetime
from signoff_core.ports.table import Range
from signoff_core.services.call import Call
from signoff_core.services.receipts import once
from signoff_core.services.requests import commands, slots, views
from signoff_core.store import paging
from signoff_core.store.session import Session
from signoff_core.store.slots import Slot, ordered_id
from signoff_core.wire.attachments import Attachment, AttachmentResult, Download, NewAttachment, Upload
from signoff_core.wire.common import Page, PageQuery

_UPLOAD_MS = HOUR
_DOWNLOAD_SECONDS = 300
_PREFIX = "attachment|"


class _Expected(Struct, frozen=True):
    id: str
    name: str
    size: int
    user_id: str | None
    until: int


class DiscardUpload(Struct, frozen=True, tag="discard-upload", tag_field="kind"):
    attachment_id: str


def begin(call: Call, instance_id: str, body: NewAttachment) -> Upload:
    commands.require_voice(call, instance_id)
    session, attachment_id = call.session, ordered_id(call.session.now)

    def work() -> _Expected:
        state = views.find(call, instance_id)[0].state
        if not state.running:
            raise StateConflict(f"The request has ended as {state.status}")
        _require_room(state)
        expected = _Expected(attachment_id, body.name, body.size, call.caller.user_id, session.now + _UPLOAD_MS)
        discard_at = expected.until + _UPLOAD_MS
        session.create(_expected_slot(instance_id, attachment_id), expected, expires=discard_at)
        session.dispatch(f"discard-upload|{attachment_id}", DiscardUpload(attachment_id), discard_at)
        return expected

    expected, replayed = once(call, "attachment.begin", instance_id, _Expected, work)
    seconds = (expected.until - session.now) // SECOND
    if seconds < 1:
        raise StateConflict("The time for this upload has run out. Begin again with a new Idempotency-Key")
    target = session.runtime.blobs.upload_target(_upload_key(session, expected.id), expected.size, seconds)
    return Upload(expected.id, target.url, target.fields, replayed)


def complete(call: Call, instance_id: str, attachment_id: str) -> AttachmentResult:
    commands.require_voice(call, instance_id)
    session, user = call.session, call.caller.user_id

    def attach(run: Run) -> None:
        run.require_running()
        if session.get(attachment_slot(instance_id, attachment_id)):
            raise StateConflict("The attachment is already complete")
        expected = session.get(_expected_slot(instance_id, attachment_id))
        if expected is None or expected.user_id != user:
            raise slots.missing("upload", attachment_id)
        _require_room(run.state)
        name, size, sha256 = expected.name, expected.size, _keep_upload(session, instance_id, expected)
        run.emit(AttachmentAdded(actor=user, attachment_id=attachment_id, name=name, size=size, sha256=sha256))
        attachment = Attachment(attachment_id, name, size, sha256, user, to_datetime(run.now))
        session.create(attachment_slot(instance_id, attachment_id), attachment)

    result = commands.apply(call, "attachment.complete", f"{instance_id}/{attachment_id}", attach)
    return AttachmentResult(_find(session, instance_id, attachment_id), result.deduplicated)


def page(call: Call, instance_id: str, query: PageQuery) -> Page[Attachment]:
    views.find(call, instance_id)
    return Page(*paging.page(call.session, attached_to(instance_id), Attachment, query.limit, query.cursor))


def download(call: Call, instance_id: str, attachment_id: str) -> Download:
    views.find(call, instance_id)
    attachment = _find(call.session, instance_id, attachment_id)
    key = _content_key(call.session, instance_id, attachment.sha256)
    return Download(attachment, call.session.runtime.blobs.download_url(key, attachment.name, _DOWNLOAD_SECONDS))


def discard_upload(session: Session, errand: DiscardUpload) -> None:
    session.runtime.blobs.delete(_upload_key(session, errand.attachment_id))


def _require_room(state: State) -> None:
    if state.attachments >= limits.ATTACHMENTS_PER_REQUEST:
        raise InvalidArgument(f"The request is at its limit of {limits.ATTACHMENTS_PER_REQUEST} attachments")


def _keep_upload(session: Session, instance_id: str, expected: _Expected) -> str:
    content = session.runtime.blobs.get(_upload_key(session, expected.id))
    if content is None:
        raise StateConflict("The file has not been uploaded")
    if len(content) != expected.size:
        raise InvalidArgument(f"The upload has {len(content)} bytes, but {expected.size} were announced")
    sha256 = hashlib.sha256(content).hexdigest()
    session.runtime.blobs.put(_content_key(session, instance_id, sha256), content)
    return sha256


def _find(session: Session, instance_id: str, attachment_id: str) -> Attachment:
    attachment = session.get(attachment_slot(instance_id, attachment_id))
    if attachment is None:
        raise slots.missing("attachment", attachment_id)
    return attachment


def attached_to(instance_id: str) -> Range:
    return Range(slots.partition(instance_id), _PREFIX)


def attachment_slot(instance_id: str, attachment_id: str) -> Slot[Attachment]:
    return Slot(slots.partition(instance_id), _PREFIX + attachment_id, Attachment)


def _expected_slot(instance_id: str, attachment_id: str) -> Slot[_Expected]:
    return Slot(f"upload|{instance_id}", attachment_id, _Expected)


def _upload_key(session: Session, attachment_id: str) -> str:
    return f"{session.namespace}/uploads/{attachment_id}"


def _content_key(session: Session, instance_id: str, sha256: str) -> str:
    return f"{session.namespace}/attachments/{instance_id}/{sha256}"
