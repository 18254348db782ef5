"""The audit log of changes to definitions, access and settings. An instance's own log is its history."""

import itertools
import secrets

from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.times import sortable
from signoff_core.services.common.call import Call, Caller
from signoff_core.services.common.repository import AUDIT_LOG, AuditEntry
from signoff_core.store.ids import new_id
from signoff_core.store.session import Session

_BLANK: tuple[Json, ...] = (None, "", (), [], {})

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


def record_automatic(session: Session, category: str, action: str, resource: str | None, **detail: Json) -> None:
    """Add an entry for what Signoff did by itself."""
    record(Call(session, Caller(None, None, frozenset()), new_id()), category, action, resource, **detail)


def difference(before: JsonObject | None, after: JsonObject) -> JsonObject:
    """Return an entry's `before` and `after`, with only the fields that changed. With none changed, it is empty."""
    changed = [name for name, value in after.items() if (value != before.get(name) if before else value not in _BLANK)]
    old = {name: before.get(name) for name in changed} if before else None
    return {"before": old, "after": {name: after[name] for name in changed}} if changed else {}
