"""Listing and downloading an instance's files. A file in a field is shown only to those who see that field."""

from signoff_core.engine.events.lifecycle import AttachmentAdded
from signoff_core.engine.events.tasks import ApprovalPending, SignersAdded, TaskApproved
from signoff_core.engine.state import Instance
from signoff_core.model.errors import PermissionDenied, SignoffError, StateConflict
from signoff_core.model.files import field_holding
from signoff_core.model.messages import msg
from signoff_core.services.common.call import Call
from signoff_core.services.common.pagination import as_stored, page_of, page_of_span
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances import views
from signoff_core.services.instances.ids import missing
from signoff_core.services.instances.repository import ATTACHMENTS
from signoff_core.services.instances.visibility import Visibility
from signoff_core.services.resources import uploads
from signoff_core.services.resources.repository import UPLOADS
from signoff_core.store.session import Session
from signoff_core.wire.attachments import Attachment, Download
from signoff_core.wire.common import Page
from signoff_core.wire.instances import ReadPageQuery

_DOWNLOAD_SECONDS = 300


def page(call: Call, instance_id: str, query: ReadPageQuery) -> Page[Attachment]:
    _, seen, bundle = views.open_to_read(call, instance_id, archived=query.archived)
    if bundle:
        return page_of({each.id: each for each in bundle.attachments}, query)
    return page_of_span(call.session, ATTACHMENTS.span(instance_id), query, as_stored, lambda a: shows(seen, a.field))


def download(call: Call, instance_id: str, attachment_id: str, *, archived: bool) -> Download:
    session, attachment = call.session, find(call, instance_id, attachment_id, archived=archived)
    if UPLOADS.get(session, attachment.id):
        key = uploads.content_key(session, attachment.id, attachment.sha256)
    else:
        key = _early_content_key(session, instance_id, attachment)
    return Download(attachment, session.runtime.blobs.download_url(key, attachment.name, _DOWNLOAD_SECONDS))


def removable(call: Call, instance: Instance, seen: Visibility) -> list[str]:
    """Return the ids of the attachments that the caller could remove now."""
    instance_id = instance.state.header.id
    if not instance.state.attachments:
        return []
    attached = ATTACHMENTS.span(instance_id).records(call.session)
    own = [each for each in attached if each.added_by == call.caller.user_id and shows(seen, each.field)]
    unapproved = unapproved_files(call.session, instance_id) if own else set()
    UPLOADS.get_many(call.session, [each.id for each in own])
    return [each.id for each in own if removal_refusal(call, instance, each, unapproved) is None]


def shows(seen: Visibility, field: str | None) -> bool:
    return field is None or seen.shows(field)


def removal_refusal(
    call: Call, instance: Instance, attachment: Attachment, unapproved: set[str]
) -> SignoffError | None:
    upload = UPLOADS.get(call.session, attachment.id)
    if attachment.added_by != call.caller.user_id or (upload and not upload.belongs_to(call.caller)):
        return PermissionDenied(msg("attachment.not_uploader"))
    if attachment.id not in unapproved:
        return StateConflict(msg("attachment.approved"))
    if field := field_holding(instance.data, attachment.id):
        return StateConflict(msg("attachment.in_field", field=field), field=field)
    return None


def unapproved_files(session: Session, instance_id: str) -> set[str]:
    """Return the files that were attached after the last approval by a person."""
    since: set[str] = set()
    for entry in instances.entries(session, instance_id):
        for event in entry.events:
            match event:
                case AttachmentAdded():
                    since.add(event.attachment_id)
                case TaskApproved() | ApprovalPending() | SignersAdded(position="after"):
                    since.clear()
    return since


def find(call: Call, instance_id: str, attachment_id: str, *, archived: bool = False) -> Attachment:
    _, seen, bundle = views.open_to_read(call, instance_id, archived=archived)
    if bundle:
        attachment = next((each for each in bundle.attachments if each.id == attachment_id), None)
    else:
        attachment = ATTACHMENTS.get(call.session, instance_id, attachment_id)
    if attachment is None or not shows(seen, attachment.field):
        raise missing("attachment", attachment_id)
    return attachment


def _early_content_key(session: Session, instance_id: str, attachment: Attachment) -> str:
    """The first release kept the content under the instance's id."""
    return f"{session.namespace}/attachments/{instance_id}/{attachment.sha256}"
