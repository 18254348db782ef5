"""The audit log of changes to definitions, access and settings. An instance's own log is its history."""

import itertools
import secrets

from msgspec import UNSET
from msgspec.structs import asdict

from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.times import sortable, to_datetime, to_ms
from signoff_core.services.common.call import Call
from signoff_core.services.common.pagination import page_of_span
from signoff_core.services.common.repository import AUDIT_LOG, AuditEntry
from signoff_core.wire.access import AuditQuery, AuditView
from signoff_core.wire.common import Page

_FILTERS = ("category", "action", "resource", "user_id", "credential_id")

# Keeps one process's entries in order within a millisecond.
_written = itertools.count()


def record(call: Call, category: str, action: str, resource: str | None, **detail: Json) -> None:
    """Add an entry to the call's transaction."""
    session, caller = call.session, call.caller
    entry_id = f"{sortable(session.now)}{next(_written) % 16**8:08x}{secrets.token_hex(6)}"
    entry = AuditEntry(
        entry_id, session.now, category, action, resource, caller.user_id, caller.credential_id, call.request_id, detail
    )
    AUDIT_LOG.create(session, entry, entry_id)


def entries(call: Call, query: AuditQuery) -> Page[AuditView]:
    """List the entries newest first, from `since` up to but not including `until`."""
    above, below = (None if moment is UNSET else sortable(to_ms(moment)) for moment in (query.since, query.until))
    stated = {name: value for name in _FILTERS if (value := getattr(query, name))}

    def wanted(entry: AuditEntry) -> bool:
        return all(getattr(entry, name) == value for name, value in stated.items())

    return page_of_span(call.session, AUDIT_LOG.span().above(above).below(below), query, _view, wanted)


def _view(entry: AuditEntry) -> AuditView:
    fields: JsonObject = {**asdict(entry), "at": to_datetime(entry.at)}
    return AuditView(**fields)
