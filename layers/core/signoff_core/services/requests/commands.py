"""Applying a caller's command to a request, exactly once."""

from collections.abc import Callable

from msgspec import Struct

from signoff_core.engine import lifecycle
from signoff_core.engine.run import Run
from signoff_core.engine.state import Request
from signoff_core.model.errors import InvalidArgument, PermissionDenied
from signoff_core.model.messages import msg
from signoff_core.services.call import Call
from signoff_core.services.receipts import once
from signoff_core.services.requests import changes, sight, slots, storage, views
from signoff_core.services.requests.changes import Change
from signoff_core.wire.requests import InstanceResult


class Pointer(Struct, frozen=True, array_like=True):
    """A receipt's result: the history gives the request as the command left it."""

    instance_id: str
    seq: int


def commit(call: Call, operation: str, target: str, make: Callable[[], Change]) -> InstanceResult:
    """`make` opens a request and applies the command; it is run again after a lost race."""
    latest: Request | None = None

    def work() -> Pointer:
        nonlocal latest
        change = make()
        change.save(call.caller.credential_id)
        latest = change.run.request
        return Pointer(change.state.header.id, change.state.seq)

    pointer, replayed = once(call, operation, target, Pointer, work)
    is_ours = latest and not replayed and Pointer(latest.state.header.id, latest.state.seq) == pointer
    request = latest if is_ours else storage.load_at(call.session, pointer.instance_id, pointer.seq)
    seen = request and sight.of(call, request.state, takes_part=True)
    if not request or not seen:
        raise slots.missing("request", pointer.instance_id)
    return InstanceResult(views.instance(call.session, request, seen), replayed)


def apply(call: Call, operation: str, target: str, command: Callable[[Run], None]) -> InstanceResult:
    """The target is a request or a part of one. Check the caller's rights first: a replay does not run `command`."""

    def make() -> Change:
        change = changes.begin(call.session, target[: slots.ID_LENGTH])
        if change is None:
            raise slots.missing("request", target)
        command(change.run)
        return change

    return commit(call, operation, target, make)


def withdraw(call: Call, instance_id: str, reason: str) -> InstanceResult:
    request, _ = views.find(call, instance_id)
    user = call.caller.user_id
    if user is None or user != request.state.header.starter:
        raise PermissionDenied(msg("request.not_starter"))
    return apply(call, "instance.withdraw", instance_id, lambda run: lifecycle.cancel(run, "withdrawn", user, reason))


def cancel(call: Call, instance_id: str, reason: str) -> InstanceResult:
    sight.require_manager(call, views.find(call, instance_id)[0].state)
    user = call.caller.user_id
    return apply(call, "instance.cancel", instance_id, lambda run: lifecycle.cancel(run, "cancelled", user, reason))


def urge(call: Call, instance_id: str, comment: str) -> InstanceResult:
    state, user = views.find(call, instance_id)[0].state, call.caller.user_id
    if user is None or user != state.header.starter:
        sight.require_manager(call, state)
    return apply(call, "instance.urge", instance_id, lambda run: lifecycle.urge(run, user, comment))


def add_comment(call: Call, instance_id: str, comment: str) -> InstanceResult:
    require_voice(call, instance_id)
    if not comment.strip():
        raise InvalidArgument(msg("request.empty_comment"), field="comment")
    return apply(
        call, "instance.comment", instance_id, lambda run: lifecycle.comment(run, call.caller.user_id, comment)
    )


def require_voice(call: Call, instance_id: str) -> None:
    """Any person who sees a request may add to it. A credential with no user must manage it."""
    state = views.find(call, instance_id)[0].state
    if call.caller.user is None:
        sight.require_manager(call, state)
