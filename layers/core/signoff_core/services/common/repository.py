"""Where receipts and the audit log are kept."""

from msgspec import Raw, Struct

from signoff_core.model.exact import JsonObject
from signoff_core.store.items import Items


class Receipt(Struct, frozen=True, array_like=True):
    fingerprint: str
    request_id: str
    result: Raw


class AuditEntry(Struct, frozen=True):
    id: str
    at: int
    category: str
    action: str
    resource: str | None
    user_id: str | None
    credential_id: str | None
    request_id: str
    detail: JsonObject


RECEIPTS = Items(Receipt, "receipt|{0}")
AUDIT_LOG = Items(AuditEntry, "audit", "{0}", descending=True)
