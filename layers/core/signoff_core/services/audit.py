"""The audit log of changes to definitions, access and settings. A request's own log is its history."""

import itertools
import secrets

from msgspec import UNSET, Struct
from msgspec.structs import asdict

from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.times import sortable, to_datetime, to_ms
from signoff_core.ports.table import Range
from signoff_core.services.call import Call
from signoff_core.services.sifting import sift
from signoff_core.store.slots import Slot
from signoff_core.wire.access import AuditQuery, AuditView
from signoff_core.wire.common import Page

_FILTERS = ("category", "action", "resource", "user_id", "credential_id")

# Keeps one process's entries in order within a millisecond.
_written = itertools.count()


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
    entry_id = f"{sortable(session.now)}{next(_written) % 16**8:08x}{secrets.token_hex(6)}"
    entry = AuditEntry(
        entry_id, session.now, category, action, resource, caller.user_id, caller.credential_id, call.request_id, detail
    )
    session.create(Slot("audit", entry_id, AuditEntry), entry)


def entries(call: Call, query: AuditQuery) -> Page[AuditView]:
    """Newest first, from `since` up to but not including `until`."""
    above, below = (None if moment is UNSET else sortable(to_ms(moment)) for moment in (query.since, query.until))
    stated = {name: value for name in _FILTERS if (value := getattr(query, name))}

    def wanted(entry: AuditEntry) -> bool:
        return all(getattr(entry, name) == value for name, value in stated.items())

    found, cursor = sift(call.session, Range("audit", "", above, below, descending=True), AuditEntry, query, wanted)
    return Page([_view(entry) for entry in found], cursor)


def _view(entry: AuditEntry) -> AuditView:
    fields: JsonObject = {**asdict(entry), "at": to_datetime(entry.at)}
    return AuditView(**fields)
