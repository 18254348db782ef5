"""Withdrawing, cancelling, urging and commenting."""

from signoff_core.engine import lifecycle
from signoff_core.engine.state import Instance, State
from signoff_core.model.errors import InvalidArgument, PermissionDenied
from signoff_core.model.messages import msg
from signoff_core.services.common.call import Call
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances import views, visibility
from signoff_core.services.instances.commands.base import instance_command
from signoff_core.services.instances.transaction import InstanceTransaction


def require_comment_access(call: Call, instance_id: str) -> None:
    """Any person who sees an instance may add to it. A credential with no user must manage it."""
    state = views.find(call, instance_id)[0].state
    if call.caller.user is None:
        visibility.require_manager(call, state)


def _salvaged(call: Call, instance_id: str) -> State:
    instance = instances.salvage(call.session, instance_id)
    if instance is None:
        raise views.not_found(call, instance_id)
    visibility.require(call, instance.state, "request", instance_id)
    return instance.state


def _require_starter(call: Call, instance_id: str) -> None:
    if not visibility.has_started(call, _salvaged(call, instance_id).header):
        raise PermissionDenied(msg("request.not_starter"))


def _require_manager(call: Call, instance_id: str) -> None:
    visibility.require_manager(call, _salvaged(call, instance_id))


def _require_starter_or_manager(call: Call, instance_id: str) -> None:
    state = views.find(call, instance_id)[0].state
    if not visibility.is_starter(call, state.header.starter):
        visibility.require_manager(call, state)


@instance_command("instance.withdraw", "{instance_id}", authorise=_require_starter)
def withdraw(call: Call, instance_id: str, reason: str) -> Instance:
    transaction = InstanceTransaction.load_to_end(call.session, instance_id)
    lifecycle.cancel(transaction.run, "withdrawn", call.caller.user_id, reason)
    return transaction.save(call.caller.credential_id)


@instance_command("instance.cancel", "{instance_id}", authorise=_require_manager)
def cancel(call: Call, instance_id: str, reason: str) -> Instance:
    transaction = InstanceTransaction.load_to_end(call.session, instance_id)
    lifecycle.cancel(transaction.run, "cancelled", call.caller.user_id, reason)
    return transaction.save(call.caller.credential_id)


@instance_command("instance.urge", "{instance_id}", authorise=_require_starter_or_manager)
def urge(call: Call, instance_id: str, comment: str) -> Instance:
    transaction = InstanceTransaction.load(call.session, instance_id)
    lifecycle.urge(transaction.run, call.caller.user_id, comment)
    return transaction.save(call.caller.credential_id)


@instance_command("instance.comment", "{instance_id}", authorise=require_comment_access)
def add_comment(call: Call, instance_id: str, comment: str) -> Instance:
    if not comment.strip():
        raise InvalidArgument(msg("request.empty_comment"), field="comment")
    transaction = InstanceTransaction.load(call.session, instance_id)
    lifecycle.comment(transaction.run, call.caller.user_id, comment)
    return transaction.save(call.caller.credential_id)
