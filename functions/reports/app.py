"""Evidence and insight."""

from signoff_core.evidence.page import CONTENT_POLICY
from signoff_core.http import Api
from signoff_core.http.replies import JSON, File
from signoff_core.model.people import Permission
from signoff_core.services.auth import signing_keys
from signoff_core.services.common.call import Call
from signoff_core.services.evidence import exporting
from signoff_core.services.insight import report, sheet
from signoff_core.wire.common import Page, PageQuery
from signoff_core.wire.evidence import EvidenceKey, EvidenceKeyResult, EvidenceQuery
from signoff_core.wire.insight import Insight, InsightQuery

handler = api = Api()


@api.get("/v1/instances/{instance_id}/evidence", produces=(JSON, "text/html"))
def get_evidence(call: Call, instance_id: str, query: EvidenceQuery) -> File:
    """A request's signed evidence file, or a page of it to print. Over 4 MiB, this is a 303 to a download address."""
    content = exporting.export(call, instance_id, as_page=query.format == "html")
    if isinstance(content, str):
        return File(b"", JSON, headers={"Location": content}, status=303)
    if query.format == "html":
        return File(content, "text/html; charset=utf-8", headers={"Content-Security-Policy": CONTENT_POLICY})
    return File(content, JSON, f"evidence-{instance_id}.json")


@api.get("/v1/evidence-keys")
def list_evidence_keys(call: Call, query: PageQuery) -> Page[EvidenceKey]:
    """Every public key that has signed this namespace's evidence, newest first."""
    return signing_keys.page(call, query)


@api.post("/v1/evidence-keys/rotate", status=201, needs=Permission.ADMIN)
def rotate_evidence_key(call: Call) -> EvidenceKeyResult:
    """Sign with a new key from now on."""
    return EvidenceKeyResult(*signing_keys.rotate(call))


@api.get("/v1/insight/{definition}")
def get_insight(call: Call, definition: str, query: InsightQuery) -> Insight:
    """A definition's outcomes, time per step and waiting work."""
    return report.insight(call, definition, query.version or None)


@api.get("/v1/insight/{definition}/csv", produces=("text/csv",))
def get_insight_csv(call: Call, definition: str, query: InsightQuery) -> File:
    """The same figures, for a spreadsheet."""
    figures = report.insight(call, definition, query.version or None)
    return File(sheet.as_csv(figures), "text/csv; charset=utf-8", f"insight-{figures.definition}.csv")
