"""What the commands that reply with an instance have in common."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from signoff_core.engine.derived import Duplicate
from signoff_core.engine.state import Instance
from signoff_core.model.errors import StateConflict
from signoff_core.model.messages import msg
from signoff_core.services.common.call import Call
from signoff_core.services.common.runner import StoredResult, command
from signoff_core.services.instances import views, visibility
from signoff_core.services.instances.ids import missing
from signoff_core.services.instances.receipts import BY_EVENT
from signoff_core.services.instances.repository import STATES, STUBS
from signoff_core.wire.instances import InstanceResult

P = ParamSpec("P")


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
    stored: StoredResult[Instance] = BY_EVENT,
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
