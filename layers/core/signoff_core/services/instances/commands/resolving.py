"""Resolving incidents."""

from signoff_core.engine import incidents, lifecycle
from signoff_core.engine.state import Instance, Token
from signoff_core.services.common.call import Call
from signoff_core.services.instances import attaching, impartiality, visibility
from signoff_core.services.instances.commands.base import instance_command
from signoff_core.services.instances.ids import split_id
from signoff_core.services.instances.transaction import InstanceTransaction
from signoff_core.wire.instances import Assignment, Retry


def _require_manager(call: Call, incident_id: str) -> None:
    visibility.require_manager(call, visibility.visible_state(call, incident_id, "incident"))


@instance_command("incident.retry", "{incident_id}", authorise=_require_manager)
def retry(call: Call, incident_id: str, body: Retry) -> Instance:
    transaction, token = _load(call, incident_id)
    if body.data:
        impartiality.require(call, transaction.state)
    attaching.attach_patch(call, transaction.run, body.data)
    incidents.retry(transaction.run, token, call.caller.user_id, body.data, body.comment)
    return transaction.save(call.caller.credential_id)


@instance_command("incident.assign", "{incident_id}", authorise=_require_manager)
def assign(call: Call, incident_id: str, body: Assignment) -> Instance:
    transaction, token = _load(call, incident_id)
    impartiality.require(call, transaction.state)
    override = impartiality.override(call.caller, body.reason)
    incidents.assign(transaction.run, token, call.caller.user_id, body.users, body.comment or body.reason, override)
    return transaction.save(call.caller.credential_id)


@instance_command("incident.cancel", "{incident_id}", authorise=_require_manager)
def cancel(call: Call, incident_id: str, reason: str) -> Instance:
    instance_id, number = split_id(incident_id, "incident")
    transaction = InstanceTransaction.load_to_end(call.session, instance_id)
    incidents.stopped_by(transaction.run, number)
    lifecycle.cancel(transaction.run, "cancelled", call.caller.user_id, reason)
    return transaction.save(call.caller.credential_id)


def _load(call: Call, incident_id: str) -> tuple[InstanceTransaction, Token]:
    transaction = InstanceTransaction.load(call.session, incident_id)
    return transaction, incidents.stopped_by(transaction.run, split_id(incident_id, "incident")[1])
