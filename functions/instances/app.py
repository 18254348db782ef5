"""Requests, their attachments and their incidents."""

from signoff_core.http import Api
from signoff_core.services.common.call import Call
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances import views
from signoff_core.services.instances.commands import attachments, lifecycle, resolving, starting
from signoff_core.services.instances.queries import candidates, computed, files, incidents, lists, timeline
from signoff_core.services.resources import uploads
from signoff_core.wire import instances as wire
from signoff_core.wire.attachments import Attachment, AttachmentResult, Download, NewAttachment, Upload, UploadedFile
from signoff_core.wire.candidates import CandidateQuery, Candidates
from signoff_core.wire.common import Page
from signoff_core.wire.instances import ComputedFields, ComputeRequest
from signoff_core.wire.jobs import Restoration

handler = api = Api()


@api.post("/v1/instances", status=201)
def start_instance(call: Call, body: wire.StartRequest) -> wire.InstanceResult:
    """Start a request."""
    return starting.start(call, body)


@api.get("/v1/instances")
def list_instances(call: Call, query: wire.InstanceQuery) -> Page[wire.Instance]:
    """List or search requests, newest first. A filtered page may be short, or empty, and still have a cursor."""
    return lists.page(call, query)


@api.get("/v1/instances/{instance_id}", prefetch=instances.prefetch)
def get_instance(call: Call, instance_id: str, query: wire.ReadQuery) -> wire.Instance:
    """A request."""
    return views.shown(call.session, *views.open_to_read(call, instance_id, archived=query.archived))


@api.get("/v1/instances/{instance_id}/history", prefetch=instances.prefetch)
def get_history(call: Call, instance_id: str, query: wire.HistoryQuery) -> Page[wire.HistoryEvent]:
    """A request's events, in order."""
    return timeline.history(call, instance_id, query)


@api.get("/v1/instances/{instance_id}/progress", prefetch=instances.prefetch)
def get_progress(call: Call, instance_id: str, query: wire.ReadQuery) -> wire.Progress:
    """A request's drawing and form, and where it stands."""
    return timeline.progress(call, instance_id, archived=query.archived)


@api.post("/v1/instances/{instance_id}/withdraw", prefetch=instances.prefetch)
def withdraw_instance(call: Call, instance_id: str, body: wire.Ending) -> wire.InstanceResult:
    """As its starter or the program that started it, cancel a request."""
    return lifecycle.withdraw(call, instance_id, body.reason)


@api.post("/v1/instances/{instance_id}/cancel", prefetch=instances.prefetch)
def cancel_instance(call: Call, instance_id: str, body: wire.Ending) -> wire.InstanceResult:
    """As a manager, cancel a request and its children."""
    return lifecycle.cancel(call, instance_id, body.reason)


@api.post("/v1/instances/{instance_id}/urge", prefetch=instances.prefetch)
def urge_instance(call: Call, instance_id: str, body: wire.Urging) -> wire.InstanceResult:
    """Nudge everyone who has an open task."""
    return lifecycle.urge(call, instance_id, body.comment)


@api.post("/v1/instances/{instance_id}/comments", prefetch=instances.prefetch)
def comment_on_instance(call: Call, instance_id: str, body: wire.NewComment) -> wire.InstanceResult:
    """Add a comment to a running request's history."""
    return lifecycle.add_comment(call, instance_id, body.comment)


@api.post("/v1/instances/{instance_id}/restore")
def restore_instance(call: Call, instance_id: str, body: Restoration) -> wire.InstanceResult:
    """As a manager, bring a request back from the archive."""
    # Imported late, so that the cold start of a start does not pay for it.
    from signoff_core.services.archive import restoring

    return restoring.restore(call, instance_id, body)


@api.post("/v1/instances/{instance_id}/attachments", status=201, prefetch=instances.prefetch)
def begin_attachment(call: Call, instance_id: str, body: NewAttachment) -> Upload:
    """Get an address to upload a file to."""
    return attachments.begin(call, instance_id, body)


@api.post("/v1/instances/{instance_id}/attachments/{attachment_id}/complete", prefetch=instances.prefetch)
def complete_attachment(call: Call, instance_id: str, attachment_id: str) -> AttachmentResult:
    """Attach the uploaded file."""
    return attachments.complete(call, instance_id, attachment_id)


@api.get("/v1/instances/{instance_id}/attachments", prefetch=instances.prefetch)
def list_attachments(call: Call, instance_id: str, query: wire.ReadPageQuery) -> Page[Attachment]:
    """A request's attachments, oldest first."""
    return files.page(call, instance_id, query)


@api.get("/v1/instances/{instance_id}/attachments/{attachment_id}", prefetch=instances.prefetch)
def get_attachment(call: Call, instance_id: str, attachment_id: str, query: wire.ReadQuery) -> Download:
    """An address to download an attachment from."""
    return files.download(call, instance_id, attachment_id, archived=query.archived)


@api.delete("/v1/instances/{instance_id}/attachments/{attachment_id}", prefetch=instances.prefetch)
def remove_attachment(call: Call, instance_id: str, attachment_id: str) -> wire.InstanceResult:
    """As its uploader, remove a file that nobody has approved yet. The history keeps its name and hash."""
    return attachments.remove(call, instance_id, attachment_id)


@api.post("/v1/uploads", status=201)
def begin_upload(call: Call, body: NewAttachment) -> Upload:
    """Get an address to upload a file to, before the start or action that attaches it."""
    return uploads.begin(call, body)


@api.post("/v1/uploads/{upload_id}/complete")
def complete_upload(call: Call, upload_id: str) -> UploadedFile:
    """Fix the uploaded content, so that the file can be attached."""
    return uploads.complete(call, upload_id)


@api.get("/v1/incidents")
def list_incidents(call: Call, query: wire.IncidentQuery) -> Page[wire.Incident]:
    """The open incidents of the requests that the caller manages."""
    return incidents.page(call, query)


@api.get("/v1/incidents/{incident_id}")
def get_incident(call: Call, incident_id: str) -> wire.Incident:
    """An open incident."""
    return incidents.get(call, incident_id)


@api.get("/v1/incidents/{incident_id}/candidates")
def list_incident_candidates(call: Call, incident_id: str, query: CandidateQuery) -> Candidates:
    """The people whom a manager may assign to the stopped step."""
    return candidates.for_incident(call, incident_id, query)


@api.post("/v1/incidents/{incident_id}/retry")
def retry_incident(call: Call, incident_id: str, body: wire.Retry) -> wire.InstanceResult:
    """Run the step again."""
    return resolving.retry(call, incident_id, body)


@api.post("/v1/incidents/{incident_id}/assign")
def assign_incident(call: Call, incident_id: str, body: wire.Assignment) -> wire.InstanceResult:
    """Give the step the people that its rules could not."""
    return resolving.assign(call, incident_id, body)


@api.post("/v1/incidents/{incident_id}/cancel")
def cancel_incident(call: Call, incident_id: str, body: wire.Ending) -> wire.InstanceResult:
    """Cancel the incident's request."""
    return resolving.cancel(call, incident_id, body.reason)


@api.post("/v1/instances/{instance_id}/compute", changes=False)
def compute_fields(call: Call, instance_id: str, body: ComputeRequest) -> ComputedFields:
    """What a request's computed fields would be after an edit. Stores nothing."""
    return computed.for_edit(call, instance_id, body.data)
