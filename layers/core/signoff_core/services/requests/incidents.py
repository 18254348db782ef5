"""Listing and resolving incidents."""

from collections.abc import Callable
from functools import cache

from signoff_core.engine import incidents, lifecycle
from signoff_core.engine.run import Run
from signoff_core.engine.state import State, Token
from signoff_core.model.people import Permission
from signoff_core.services import sifting
from signoff_core.services.call import Call
from signoff_core.services.requests import attaching, commands, impartiality, lists, rows, sight, slots, storage, views
from signoff_core.wire.common import Page
from signoff_core.wire.requests import Assignment, Incident, IncidentQuery, InstanceResult, Retry


def page(call: Call, query: IncidentQuery) -> Page[Incident]:
    if call.caller.user is None:
        call.caller.require(Permission.INSTANCES_MANAGE)
    asked = lists.definition_id(call, query.definition) if query.definition else None
    wanted = cache(lambda definition_id: asked in (None, definition_id) and sight.manages(call, definition_id))
    found, cursor = sifting.sift(
        call.session, slots.INCIDENTS, slots.IncidentRow, query, lambda row: wanted(row.definition_id)
    )
    return Page([views.incident(row) for row in found], cursor)


def get(call: Call, incident_id: str) -> Incident:
    state = _visible_state(call, incident_id)
    for row in rows.incident_rows(state, storage.process_of(call.session, state)):
        if row.id == incident_id:
            return views.incident(row)
    raise slots.missing("open incident", incident_id)


def retry(call: Call, incident_id: str, body: Retry) -> InstanceResult:
    def resolve(run: Run, token: Token) -> None:
        if body.data:
            impartiality.require(call, run.state)
        attaching.attach_patch(call, run, body.data)
        incidents.retry(run, token, call.caller.user_id, body.data, body.comment)

    return _resolve(call, "incident.retry", incident_id, resolve)


def assign(call: Call, incident_id: str, body: Assignment) -> InstanceResult:
    def resolve(run: Run, token: Token) -> None:
        impartiality.require(call, run.state)
        override = impartiality.override(call.caller, body.reason)
        incidents.assign(run, token, call.caller.user_id, body.users, body.comment or body.reason, override)

    return _resolve(call, "incident.assign", incident_id, resolve)


def cancel(call: Call, incident_id: str, reason: str) -> InstanceResult:
    def resolve(run: Run, _: Token) -> None:
        lifecycle.cancel(run, "cancelled", call.caller.user_id, reason)

    return _resolve(call, "incident.cancel", incident_id, resolve)


def _resolve(call: Call, operation: str, incident_id: str, resolve: Callable[[Run, Token], None]) -> InstanceResult:
    sight.require_manager(call, _visible_state(call, incident_id))
    _, number = slots.split_id(incident_id, "incident")
    return commands.apply(call, operation, incident_id, lambda run: resolve(run, incidents.stopped_by(run, number)))


def _visible_state(call: Call, incident_id: str) -> State:
    state = storage.load_state(call.session, slots.split_id(incident_id, "incident")[0])
    if state is None or sight.of(call, state) is None:
        raise slots.missing("incident", incident_id)
    return state
