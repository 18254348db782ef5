"""The routes for a request's files. A file in a field is shown only to those who see that field."""

from signoff_core.engine.events.lifecycle import AttachmentAdded, AttachmentRemoved
from signoff_core.engine.events.tasks import ApprovalPending, SignersAdded, TaskApproved
from signoff_core.engine.run import Run
from signoff_core.engine.state import Request
from signoff_core.model import files
from signoff_core.model.errors import PermissionDenied, SignoffError, StateConflict
from signoff_core.model.messages import msg
from signoff_core.services import sifting, uploads
from signoff_core.services.call import Call
from signoff_core.services.requests import attaching, commands, slots, storage, views
from signoff_core.services.requests.attaching import attached_to, attachment_slot
from signoff_core.services.requests.sight import Sight
from signoff_core.services.uploads import StoredUpload
from signoff_core.store.session import Session
from signoff_core.store.slots import Slot
from signoff_core.wire.attachments import Attachment, AttachmentResult, Download, NewAttachment, Upload
from signoff_core.wire.common import Page, PageQuery
from signoff_core.wire.requests import InstanceResult

_DOWNLOAD_SECONDS = 300


def begin(call: Call, instance_id: str, body: NewAttachment) -> Upload:
    commands.require_voice(call, instance_id)

    def check() -> None:
        state = views.find(call, instance_id)[0].state
        if not state.running:
            raise StateConflict(msg("attachment.request_ended", status=state.status))
        attaching.require_room(state)

    return uploads.open_upload(call, body, "attachment.begin", instance_id, check)


def complete(call: Call, instance_id: str, attachment_id: str) -> AttachmentResult:
    commands.require_voice(call, instance_id)
    session = call.session

    def attach(run: Run) -> None:
        run.require_running()
        if session.get(attachment_slot(instance_id, attachment_id)):
            raise StateConflict(msg("attachment.already_complete"))
        found = session.get(uploads.slot(attachment_id)) or session.get(_early_upload_slot(instance_id, attachment_id))
        upload = uploads.require_own(call, attachment_id, found)
        attaching.require_room(run.state)
        if upload.sha256 and not upload.can_be_attached(session.now):
            raise StateConflict(msg("attachment.unusable", id=attachment_id))
        attaching.add(session, run, upload if upload.sha256 else uploads.sealed(session, upload))

    result = commands.apply(call, "attachment.complete", f"{instance_id}/{attachment_id}", attach)
    return AttachmentResult(_find(call, instance_id, attachment_id), result.deduplicated)


def page(call: Call, instance_id: str, query: PageQuery) -> Page[Attachment]:
    _, seen = views.find(call, instance_id)
    return Page(
        *sifting.sift(call.session, attached_to(instance_id), Attachment, query, lambda a: shows(seen, a.field))
    )


def download(call: Call, instance_id: str, attachment_id: str) -> Download:
    session, attachment = call.session, _find(call, instance_id, attachment_id)
    if session.get(uploads.slot(attachment.id)):
        key = uploads.content_key(session, attachment.id, attachment.sha256)
    else:
        key = _early_content_key(session, instance_id, attachment)
    return Download(attachment, session.runtime.blobs.download_url(key, attachment.name, _DOWNLOAD_SECONDS))


def remove(call: Call, instance_id: str, attachment_id: str) -> InstanceResult:
    commands.require_voice(call, instance_id)
    session = call.session

    def detach(run: Run) -> None:
        run.require_running()
        attachment = _find(call, instance_id, attachment_id)
        if refusal := _obstacle(call, run.request, attachment, _unapproved(session, instance_id)):
            raise refusal
        user, name, field = call.caller.user_id, attachment.name, attachment.field
        run.emit(AttachmentRemoved(actor=user, attachment_id=attachment_id, name=name, field=field))
        session.delete(attachment_slot(instance_id, attachment_id))
        if upload := session.get(uploads.slot(attachment_id)):
            uploads.release(session, upload)

    return commands.apply(call, "attachment.remove", f"{instance_id}/{attachment_id}", detach)


def removable(call: Call, request: Request, seen: Sight) -> list[str]:
    """The ids of the attachments that the caller could remove now."""
    instance_id = request.state.header.id
    if not request.state.attachments:
        return []
    attached = (row.record for row in call.session.walk(attached_to(instance_id), Attachment))
    own = [each for each in attached if each.added_by == call.caller.user_id and shows(seen, each.field)]
    unapproved = _unapproved(call.session, instance_id) if own else set()
    call.session.prefetch(uploads.slot(each.id) for each in own)
    return [each.id for each in own if _obstacle(call, request, each, unapproved) is None]


def shows(seen: Sight, field: str | None) -> bool:
    return field is None or seen.shows(field)


def _obstacle(call: Call, request: Request, attachment: Attachment, unapproved: set[str]) -> SignoffError | None:
    upload = call.session.get(uploads.slot(attachment.id))
    if attachment.added_by != call.caller.user_id or (upload and not upload.belongs_to(call.caller)):
        return PermissionDenied(msg("attachment.not_uploader"))
    if attachment.id not in unapproved:
        return StateConflict(msg("attachment.approved"))
    if field := files.field_holding(request.data, attachment.id):
        return StateConflict(msg("attachment.in_field", field=field), field=field)
    return None


def _unapproved(session: Session, instance_id: str) -> set[str]:
    """The files that were attached after the last approval by a person."""
    since: set[str] = set()
    for entry in storage.entries(session, instance_id):
        for event in entry.events:
            match event:
                case AttachmentAdded():
                    since.add(event.attachment_id)
                case TaskApproved() | ApprovalPending() | SignersAdded(position="after"):
                    since.clear()
    return since


def _find(call: Call, instance_id: str, attachment_id: str) -> Attachment:
    _, seen = views.find(call, instance_id)
    attachment = call.session.get(attachment_slot(instance_id, attachment_id))
    if attachment is None or not shows(seen, attachment.field):
        raise slots.missing("attachment", attachment_id)
    return attachment


# The first release kept uploads and their content under the request's id.


def _early_upload_slot(instance_id: str, attachment_id: str) -> Slot[StoredUpload]:
    return Slot(f"upload|{instance_id}", attachment_id, StoredUpload)


def _early_content_key(session: Session, instance_id: str, attachment: Attachment) -> str:
    return f"{session.namespace}/attachments/{instance_id}/{attachment.sha256}"
