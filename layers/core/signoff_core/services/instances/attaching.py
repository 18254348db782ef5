"""Attaching uploads to an instance, as part of the command that names them."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from signoff_core.engine.events.lifecycle import AttachmentAdded
from signoff_core.engine.run import Run
from signoff_core.engine.state import State
from signoff_core.model import exact, files, limits
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.times import to_datetime
from signoff_core.services.common.call import Call
from signoff_core.services.instances.repository import ATTACHMENTS
from signoff_core.services.resources import uploads
from signoff_core.services.resources.repository import UPLOADS, StoredUpload
from signoff_core.store.session import Session
from signoff_core.wire.attachments import Attachment

Wanted: TypeAlias = dict[str, str | None]
"""Upload ids, each with the top-level field that holds it. A file that is attached to the whole instance has none."""


def attach_input(call: Call, run: Run, others: Sequence[str], record: Json = None) -> None:
    """Attach the files of a start. Those that its `record` already held need not be the caller's own."""
    wanted, recorded = files_in(run, run.instance.data), files_in(run, record)
    wanted |= {upload_id: None for upload_id in others if upload_id not in wanted}
    _attach(call.session, run, wanted, lambda upload: upload.id in recorded or upload.belongs_to(call.caller))


def attach_patch(call: Call, run: Run, patch: JsonObject) -> None:
    """Attach the files that a merge patch is about to put in the data."""
    if patch:
        attach_edit(call, run, run.instance.data, exact.merge_patch(run.instance.data, patch))


def attach_edit(call: Call, run: Run, before: Json, after: Json) -> None:
    _attach(call.session, run, _added(run, before, after), lambda upload: upload.belongs_to(call.caller))


def inherit(session: Session, run: Run, source_id: str, before: Json, after: Json) -> None:
    """Attach the files that come into the data from a parent or a child, which must hold them itself."""
    added = _added(run, before, after)
    held = {attachment.id for attachment in ATTACHMENTS.get_many(session, added, source_id)}
    _attach(session, run, added, lambda upload: upload.id in held)


def files_in(run: Run, data: Json) -> Wanted:
    """Return the files that the data names, by the input's schema and the steps' forms."""
    if not data:
        return {}
    forms = [run.schema(), *map(run.process.form_of, run.process.nodes.values())]
    return {upload_id: field for form in forms if form for upload_id, field in files.named_in(form, data).items()}


def add(session: Session, run: Run, upload: StoredUpload, field: str | None = None) -> None:
    name, size, sha256, user = upload.name, upload.size, upload.sha256, upload.user_id
    run.emit(AttachmentAdded(actor=user, attachment_id=upload.id, name=name, size=size, sha256=sha256, field=field))
    attachment = Attachment(upload.id, name, size, sha256, user, to_datetime(run.now), field)
    ATTACHMENTS.create(session, attachment, run.state.header.id, upload.id)
    uploads.hold(session, upload)


def require_room(state: State, more: int = 1) -> None:
    if state.attachments + more > limits.ATTACHMENTS_PER_REQUEST:
        raise InvalidArgument(msg("attachment.request_full", limit=limits.ATTACHMENTS_PER_REQUEST))


def _added(run: Run, before: Json, after: Json) -> Wanted:
    now = files_in(run, after)
    earlier = files_in(run, before) if now else {}
    return {upload_id: field for upload_id, field in now.items() if upload_id not in earlier}


def _attach(session: Session, run: Run, wanted: Wanted, allowed: Callable[[StoredUpload], bool]) -> None:
    """A refusal comes before the first event or write."""
    if not wanted:
        return
    if len(wanted) > limits.ATTACHMENTS_PER_COMMAND:
        raise InvalidArgument(msg("attachment.too_many", limit=limits.ATTACHMENTS_PER_COMMAND))
    for upload_id in wanted:
        ATTACHMENTS.prefetch(session, run.state.header.id, upload_id)
        UPLOADS.prefetch(session, upload_id)
    new = []
    for upload_id, field in wanted.items():
        if ATTACHMENTS.get(session, run.state.header.id, upload_id):
            continue
        upload = UPLOADS.get(session, upload_id)
        if upload is None or not upload.can_be_attached(session.now) or not allowed(upload):
            if field is None:
                raise InvalidArgument(msg("attachment.unusable", id=upload_id), field="attachments")
            raise InvalidArgument(msg("attachment.unusable_in_field", id=upload_id, field=field), field=field)
        new.append(upload)
    require_room(run.state, len(new))
    for upload in new:
        add(session, run, upload, wanted[upload.id])
