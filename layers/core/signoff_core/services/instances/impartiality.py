"""Nobody manages the people, the version or the data of their own instance."""

from itertools import islice

from signoff_core.engine.people.assigner import Override
from signoff_core.engine.state import State
from signoff_core.model.errors import PermissionDenied
from signoff_core.model.messages import msg
from signoff_core.services.common.call import Call, Caller
from signoff_core.services.definitions import grants, lookup
from signoff_core.store.session import Session

_MANAGERS_NAMED = 5


def is_own(state: State, *user_ids: str | None) -> bool:
    """Pass both the user who acts and the owner of the token, so that `Act-As-User` hides nobody."""
    return state.header.starter is not None and state.header.starter in user_ids


def require(call: Call, state: State) -> None:
    if is_own(state, call.caller.user_id, call.caller.token_owner):
        raise refusal(call.session, state)


def refusal(session: Session, state: State) -> PermissionDenied:
    """Return the refusal, which says who else can act."""
    definition = lookup.by_id(session, state.header.definition_id)
    managers = grants.each_manager(session, definition) if definition else ()
    others = list(islice((user for user in managers if user != state.header.starter), _MANAGERS_NAMED))
    message = msg("authority.own_request_ask", managers=others) if others else msg("authority.own_request")
    return PermissionDenied(message, managers=others)


def override(caller: Caller, reason: str) -> Override | None:
    """A manager who gives a reason may name someone who is not eligible."""
    return Override(reason.strip(), caller.user_id, (caller.user_id, caller.token_owner)) if reason.strip() else None
