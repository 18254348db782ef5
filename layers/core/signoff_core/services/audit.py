"""The audit log of changes to definitions, access and settings. A request's own log is its history."""

from msgspec import Struct

from signoff_core.model.exact import Json, JsonObject
from signoff_core.services.call import Call
from signoff_core.store.slots import Slot, ordered_id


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


def record(call: Call, category: str, action: str, resource: str | None, **detail: Json) -> None:
    """Add an entry to the call's transaction."""
    session, caller = call.session, call.caller
    entry_id = ordered_id(session.now)
    entry = AuditEntry(
        entry_id, session.now, category, action, resource, caller.user_id, caller.credential_id, call.request_id, detail
    )
    session.create(Slot("audit", entry_id, AuditEntry), entry)
