"""Attaching a file to a running instance, and removing one."""

from signoff_core.engine.events.lifecycle import AttachmentRemoved
from signoff_core.engine.state import Instance
from signoff_core.model.errors import StateConflict
from signoff_core.model.messages import msg
from signoff_core.services.common.call import Call
from signoff_core.services.common.runner import command
from signoff_core.services.instances import attaching, views
from signoff_core.services.instances.commands.base import instance_command
from signoff_core.services.instances.commands.lifecycle import require_comment_access
from signoff_core.services.instances.queries import files
from signoff_core.services.instances.repository import ATTACHMENTS, EARLY_UPLOADS
from signoff_core.services.instances.transaction import InstanceTransaction
from signoff_core.services.resources import uploads
from signoff_core.services.resources.repository import UPLOADS, StoredUpload
from signoff_core.wire.attachments import AttachmentResult, NewAttachment, Upload


def begin(call: Call, instance_id: str, body: NewAttachment) -> Upload:
    require_comment_access(call, instance_id)
    return uploads.address_for(call.session, _begin(call, instance_id, body))


@command("attachment.begin", "{instance_id}")
def _begin(call: Call, instance_id: str, body: NewAttachment) -> StoredUpload:
    state = views.find(call, instance_id)[0].state
    if not state.running:
        raise StateConflict(msg("attachment.request_ended", status=state.status))
    attaching.require_room(state)
    return uploads.add(call, body)


def complete(call: Call, instance_id: str, attachment_id: str) -> AttachmentResult:
    result = _complete(call, instance_id, attachment_id)
    return AttachmentResult(files.find(call, instance_id, attachment_id), result.deduplicated)


@instance_command("attachment.complete", "{instance_id}/{attachment_id}", authorise=require_comment_access)
def _complete(call: Call, instance_id: str, attachment_id: str) -> Instance:
    session, transaction = call.session, InstanceTransaction.load(call.session, instance_id)
    transaction.run.require_running()
    if ATTACHMENTS.get(session, instance_id, attachment_id):
        raise StateConflict(msg("attachment.already_complete"))
    found = UPLOADS.get(session, attachment_id) or EARLY_UPLOADS.get(session, instance_id, attachment_id)
    upload = uploads.require_own(call, attachment_id, found)
    attaching.require_room(transaction.state)
    if upload.sha256 and not upload.can_be_attached(session.now):
        raise StateConflict(msg("attachment.unusable", id=attachment_id))
    attaching.add(session, transaction.run, upload if upload.sha256 else uploads.sealed(session, upload))
    return transaction.save(call.caller.credential_id)


@instance_command("attachment.remove", "{instance_id}/{attachment_id}", authorise=require_comment_access)
def remove(call: Call, instance_id: str, attachment_id: str) -> Instance:
    session, transaction = call.session, InstanceTransaction.load(call.session, instance_id)
    run = transaction.run
    run.require_running()
    attachment = files.find(call, instance_id, attachment_id)
    if refusal := files.removal_refusal(call, run.instance, attachment, files.unapproved_files(session, instance_id)):
        raise refusal
    user, name, field = call.caller.user_id, attachment.name, attachment.field
    run.emit(AttachmentRemoved(actor=user, attachment_id=attachment_id, name=name, field=field))
    ATTACHMENTS.delete(session, instance_id, attachment_id)
    if upload := UPLOADS.get(session, attachment_id):
        uploads.release(session, upload)
    return transaction.save(call.caller.credential_id)
