"""Credentials, webhooks, jobs and the audit log."""

from msgspec import UNSET

from signoff_core.http import Api
from signoff_core.model.people import Permission
from signoff_core.services.auditing import reading
from signoff_core.services.auth import credentials
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import lookup
from signoff_core.services.jobs import managing
from signoff_core.services.notifications import webhooks
from signoff_core.wire.access import AuditQuery, AuditView, CredentialRequest, CredentialResult, CredentialView
from signoff_core.wire.common import Empty, Page, PageQuery
from signoff_core.wire.events import (
    DeliveryQuery,
    DeliveryResult,
    DeliveryView,
    WebhookRequest,
    WebhookResult,
    WebhookView,
)
from signoff_core.wire.jobs import ExportDownload, Finding, Job, JobRequest, JobResult, ReportQuery

handler = api = Api()


@api.post("/v1/credentials", status=201, needs=Permission.ADMIN)
def create_credential(call: Call, body: CredentialRequest) -> CredentialResult:
    """Create a credential. Its token is shown only in this reply."""
    limited = None if body.definitions is UNSET else [lookup.stated(call.session, ref).id for ref in body.definitions]
    return credentials.create(call, body, limited)


@api.get("/v1/credentials", needs=Permission.ADMIN)
def list_credentials(call: Call, query: PageQuery) -> Page[CredentialView]:
    """List credentials, revoked ones too."""
    return credentials.listed(call, query)


@api.get("/v1/credentials/{credential_id}", needs=Permission.ADMIN)
def get_credential(call: Call, credential_id: str) -> CredentialView:
    """Read a credential."""
    return credentials.read(call, credential_id)


@api.delete("/v1/credentials/{credential_id}", needs=Permission.ADMIN)
def revoke_credential(call: Call, credential_id: str) -> CredentialView:
    """Revoke a credential, from the next call on."""
    return credentials.revoke(call, credential_id)


@api.get("/v1/audit", shared=True)
def list_audit(call: Call, query: AuditQuery) -> Page[AuditView]:
    """List changes to definitions, access and settings, newest first. It needs `audit:read` or `admin`.

    A filtered page may be short or empty and still have a `next_cursor`.
    """
    return reading.page(call, query)


@api.post("/v1/webhooks", status=201, needs=Permission.ADMIN)
def create_webhook(call: Call, body: WebhookRequest) -> WebhookResult:
    """Subscribe an address to events. Its signing secret is shown only in this reply."""
    return webhooks.create(call, body)


@api.get("/v1/webhooks", needs=Permission.ADMIN)
def list_webhooks(call: Call, query: PageQuery) -> Page[WebhookView]:
    """List webhooks."""
    return webhooks.listed(call, query)


@api.get("/v1/webhooks/{webhook_id}", needs=Permission.ADMIN)
def get_webhook(call: Call, webhook_id: str) -> WebhookView:
    """Read a webhook."""
    return webhooks.read(call, webhook_id)


@api.delete("/v1/webhooks/{webhook_id}", needs=Permission.ADMIN, conditional=True)
def delete_webhook(call: Call, webhook_id: str) -> Empty:
    """Delete a webhook, and give up its pending deliveries."""
    return webhooks.delete(call, webhook_id).result


@api.post("/v1/webhooks/{webhook_id}/disable", needs=Permission.ADMIN, conditional=True)
def disable_webhook(call: Call, webhook_id: str) -> WebhookResult:
    """Stop sending to a webhook."""
    return WebhookResult(*webhooks.switch(call, webhook_id, "disable"))


@api.post("/v1/webhooks/{webhook_id}/enable", needs=Permission.ADMIN, conditional=True)
def enable_webhook(call: Call, webhook_id: str) -> WebhookResult:
    """Send to a webhook again, from the next event on."""
    return WebhookResult(*webhooks.switch(call, webhook_id, "enable"))


@api.get("/v1/webhooks/{webhook_id}/deliveries", needs=Permission.ADMIN)
def list_deliveries(call: Call, webhook_id: str, query: DeliveryQuery) -> Page[DeliveryView]:
    """List a webhook's deliveries of the last 30 days, newest first."""
    return webhooks.delivery_log(call, webhook_id, query)


@api.post("/v1/webhooks/{webhook_id}/deliveries/{delivery_id}/replay", needs=Permission.ADMIN)
def replay_delivery(call: Call, webhook_id: str, delivery_id: str) -> DeliveryResult:
    """Send a delivery's event again, with a fresh series of retries."""
    return DeliveryResult(*webhooks.replay(call, webhook_id, delivery_id))


@api.post("/v1/jobs", status=201)
def start_job(call: Call, body: JobRequest) -> JobResult:
    """Start a job. The right that it needs depends on its kind."""
    return managing.start(call, body)


@api.get("/v1/jobs")
def list_jobs(call: Call, query: PageQuery) -> Page[Job]:
    """List the jobs that the caller may see."""
    return managing.page(call, query)


@api.get("/v1/jobs/{job_id}")
def get_job(call: Call, job_id: str) -> Job:
    """Read a job and its progress."""
    return managing.get(call, job_id)


@api.get("/v1/jobs/{job_id}/report")
def get_job_report(call: Call, job_id: str, query: ReportQuery) -> Page[Finding]:
    """List what a job has found so far."""
    return managing.report(call, job_id, query)


@api.get("/v1/jobs/{job_id}/download")
def download_export(call: Call, job_id: str) -> ExportDownload:
    """Get an address from which to download the file of one's own finished export."""
    return managing.download(call, job_id)


@api.post("/v1/jobs/{job_id}/resume")
def resume_job(call: Call, job_id: str) -> JobResult:
    """Carry on with a job from where it stopped."""
    return managing.change(call, job_id, "resume")


@api.post("/v1/jobs/{job_id}/cancel")
def cancel_job(call: Call, job_id: str) -> JobResult:
    """Stop a job. What it has done stays done."""
    return managing.change(call, job_id, "cancel")
