"""What the commands that reply with an instance have in common."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from signoff_core.engine.derived import Duplicate
from signoff_core.engine.state import Instance
from signoff_core.model.errors import StateConflict
from signoff_core.model.messages import msg
from signoff_core.services.common.call import Call
from signoff_core.services.common.repository import Receipt
from signoff_core.services.common.runner import StoredResult, command
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances import views, visibility
from signoff_core.services.instances.ids import missing, split_id
from signoff_core.services.instances.repository import OTHER_TASKS, STATES, STUBS
from signoff_core.store.session import Session
from signoff_core.wire.instances import InstanceResult

P = ParamSpec("P")


def _from_history(session: Session, result: Raw) -> Instance:
    instance_id, seq = msgspec.json.decode(result, type=tuple[str, int])
    instance = instances.load_at(session, instance_id, seq)
    if instance is None:
        raise missing("request", instance_id)
    return instance


# A receipt holds only the id and the last event's number, since history gives the instance as the command left it.
_BY_EVENT = StoredResult(_from_history, lambda instance: (instance.state.header.id, instance.state.seq))


class _ClosedTaskRow:
    """A task closes once, so its row can tell whether a command on it is the one that closed it."""

    def carry(self, call: Call, target: str, receipt_id: str, receipt: Receipt) -> bool:
        ids = (call.caller.user_id, *split_id(target, "task"))
        row = OTHER_TASKS.get_queued(call.session, *ids)
        if row is None or row.outcome is None:
            return False
        OTHER_TASKS.put(call.session, replace(row, receipt=(receipt_id, receipt)), *ids)
        return True

    def find(self, call: Call, target: str, receipt_id: str) -> Receipt | None:
        row = OTHER_TASKS.get(call.session, call.caller.user_id, *split_id(target, "task"))
        return row.receipt[1] if row and row.receipt and row.receipt[0] == receipt_id else None


ON_TASK = StoredResult(_BY_EVENT.read, _BY_EVENT.write, _ClosedTaskRow())
"""For a command whose target is a task's id."""


def _naming_holder(call: Call, duplicate: Duplicate) -> StateConflict:
    """Name the other request, but only to someone who may see it and the fields that it shares."""
    state, stub = STATES.get(call.session, duplicate.holder), STUBS.get(call.session, duplicate.holder)
    seen = state and visibility.of(call, state)
    if not ((seen and seen.nodes is None) or (stub and views.knows_of(call, stub))):
        return duplicate
    named = state or (stub and stub.outline)
    title = f"{named.header.number} {named.header.title}" if named else duplicate.holder
    message = msg("request.duplicate_of", title=title, fields=duplicate.msg.params["fields"])
    return StateConflict(message, instance_id=duplicate.holder, **duplicate.details)


def instance_command(
    name: str,
    target: str = "",
    *,
    authorise: Callable[[Call, Any], object] | None = None,
    stored: StoredResult[Instance] = _BY_EVENT,
) -> Callable[[Callable[Concatenate[Call, P], Instance]], Callable[Concatenate[Call, P], InstanceResult]]:
    """Make a `command` that replies with the instance as the caller may see it.

    `authorise` is given the call and the command's next argument. It runs first, even when the call is a replay.
    """

    def decorate(work: Callable[Concatenate[Call, P], Instance]) -> Callable[Concatenate[Call, P], InstanceResult]:
        once = command(name, target, stored)(work)

        @wraps(work)
        def run(call: Call, /, *args: P.args, **kwargs: P.kwargs) -> InstanceResult:
            if authorise:
                authorise(call, args[0])
            try:
                instance, replayed = once(call, *args, **kwargs)
            except Duplicate as duplicate:
                raise _naming_holder(call, duplicate) from None
            seen = visibility.of(call, instance.state, takes_part=True)
            if seen is None:
                raise missing("request", instance.state.header.id)
            return InstanceResult(views.shown(call.session, instance, seen), replayed)

        return run

    return decorate
