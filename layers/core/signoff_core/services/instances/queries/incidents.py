"""Listing and reading incidents."""

from functools import cache

from signoff_core.model.people import Permission
from signoff_core.services.common.call import Call
from signoff_core.services.common.pagination import page_of_span
from signoff_core.services.definitions import lookup
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances import views, visibility
from signoff_core.services.instances.ids import missing
from signoff_core.services.instances.projections.incidents import incident_rows
from signoff_core.services.instances.repository import INCIDENTS
from signoff_core.wire.common import Page
from signoff_core.wire.instances import Incident, IncidentQuery


def page(call: Call, query: IncidentQuery) -> Page[Incident]:
    if call.caller.user is None:
        call.caller.require(Permission.INSTANCES_MANAGE)
    asked = lookup.ever_existing(call.session, query.definition).id if query.definition else None
    wanted = cache(lambda definition_id: asked in (None, definition_id) and visibility.manages(call, definition_id))
    return page_of_span(call.session, INCIDENTS.span(), query, views.incident, lambda row: wanted(row.definition_id))


def get(call: Call, incident_id: str) -> Incident:
    state = visibility.visible_state(call, incident_id, "incident")
    for row in incident_rows(state, instances.process_of(call.session, state)):
        if row.id == incident_id:
            return views.incident(row)
    raise missing("open incident", incident_id)
