"""The audit log with names in place of ids, and searching it by those names."""

from msgspec import UNSET
from msgspec.structs import asdict

from signoff_core.model import exact, words
from signoff_core.model.exact import JsonObject
from signoff_core.model.people import Permission
from signoff_core.model.times import sortable, to_datetime, to_ms
from signoff_core.services.auditing.naming import Names
from signoff_core.services.common.call import Call
from signoff_core.services.common.pagination import paginate
from signoff_core.services.common.repository import AUDIT_LOG, AuditEntry
from signoff_core.wire.access import AuditChange, AuditQuery, AuditView
from signoff_core.wire.common import Page

_FILTERS = ("category", "action", "resource", "user_id", "credential_id")
_NAMING_KEYS = ("key", "name", "host", "before", "after")
"""Parts of a detail that are shown elsewhere in the view."""


def page(call: Call, query: AuditQuery) -> Page[AuditView]:
    """List the entries newest first, from `since` up to but not including `until`."""
    if not call.caller.holds(Permission.ADMIN):
        call.caller.require(Permission.AUDIT_READ)
    above, below = (None if moment is UNSET else sortable(to_ms(moment)) for moment in (query.since, query.until))
    span, names = AUDIT_LOG.span().above(above).below(below).skipping_damaged(), Names(call.session)
    stated, wanted = {name: value for name in _FILTERS if (value := getattr(query, name))}, words.words_in(query.q)

    def view(entry: AuditEntry) -> AuditView | None:
        if any(getattr(entry, name) != value for name, value in stated.items()):
            return None
        shown = _view(entry, names)
        return shown if not wanted or words.has_all(_texts(shown), wanted) else None

    return paginate(query, lambda position: span.after(position).rows(call.session, max(query.limit + 1, 50)), view)


def _view(entry: AuditEntry, names: Names) -> AuditView:
    detail = entry.detail
    before, after = (detail.get(side) or {} for side in ("before", "after"))
    values = {name: value for name, value in detail.items() if name not in _NAMING_KEYS and value not in (None, "", [])}
    fields: JsonObject = {**asdict(entry), "at": to_datetime(entry.at)}
    return AuditView(
        **fields,
        user_name=names.user(entry.user_id),
        credential_name=names.credential(entry.credential_id),
        resource_name=names.resource(entry),
        changes=[
            AuditChange(name, names.within(name, before.get(name)), names.within(name, value))
            for name, value in (values | after).items()
        ],
    )


def _texts(shown: AuditView) -> list[str]:
    named = (shown.user_name, shown.user_id, shown.credential_name, shown.resource_name, shown.resource)
    changed = [(change.before, change.after) for change in shown.changes]
    return [*filter(None, named), shown.category, shown.action, exact.dumps([changed, shown.detail]).decode()]
