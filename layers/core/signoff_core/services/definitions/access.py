"""Who may see and change definitions.

Permissions govern a credential with no user. For a person, the publish permission creates, and grants decide the rest.
"""

from signoff_core.model.errors import PermissionDenied
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import changes, lookup
from signoff_core.services.definitions.grants import allows
from signoff_core.services.definitions.repository import Definition
from signoff_core.wire.grants import Right

READ, PUBLISH = Permission.DEFINITIONS_READ, Permission.DEFINITIONS_PUBLISH


def can_read(call: Call, definition: Definition) -> bool:
    return call.caller.holds(READ) or allows(call, definition, Right.DESIGN) or allows(call, definition, Right.MANAGE)


def can_design(call: Call, definition: Definition) -> bool:
    return allows(call, definition, Right.DESIGN) if call.caller.user else call.caller.holds(PUBLISH)


def can_manage(call: Call, definition: Definition) -> bool:
    return allows(call, definition, Right.MANAGE) if call.caller.user else call.caller.holds(PUBLISH)


def can_grant(call: Call, definition: Definition) -> bool:
    return call.caller.holds(Permission.ADMIN) or allows(call, definition, Right.MANAGE)


def readable(call: Call, ref: str, *, deleted_too: bool = False) -> Definition:
    _require_of_credential(call, READ)
    definition = lookup.match(call.session, ref)
    if definition is None or (definition.deleted and not deleted_too):
        raise lookup.missing(ref)
    if not can_read(call, definition):
        _hide_from_strangers(call, definition, ref)
        call.caller.require(READ)
    return definition


def all_readable(call: Call) -> list[Definition]:
    _require_of_credential(call, READ)
    found = [definition for definition in lookup.live(call.session) if can_read(call, definition)]
    if not found and not call.caller.holds(PUBLISH):
        call.caller.require(READ)
    return found


def require_browsing(call: Call, *also: Permission) -> None:
    """What definitions refer to is also open to a person who designs any, and to whoever holds one of `also`."""
    if call.caller.permissions.isdisjoint((READ, *also)):
        all_readable(call)


def changeable(call: Call, ref: str) -> Definition:
    """Ready for `changes.write`, once `require_design` or `require_manage` has passed."""
    _require_of_credential(call, PUBLISH)
    definition = changes.current(call.session, ref)
    _hide_from_strangers(call, definition, ref)
    return definition


def designable(call: Call, ref: str) -> Definition:
    definition = changeable(call, ref)
    require_design(call, definition)
    return definition


def require_design(call: Call, definition: Definition) -> None:
    _require_of_credential(call, PUBLISH)
    if not can_design(call, definition):
        raise PermissionDenied(msg("definition.needs_design", process=definition))


def require_manage(call: Call, definition: Definition) -> None:
    _require_of_credential(call, PUBLISH)
    if not can_manage(call, definition):
        raise PermissionDenied(msg("definition.needs_manage", process=definition))


def _require_of_credential(call: Call, permission: Permission) -> None:
    if call.caller.user is None:
        call.caller.require(permission)


def _hide_from_strangers(call: Call, definition: Definition, ref: str) -> None:
    if call.caller.user and not (can_read(call, definition) or allows(call, definition, Right.START)):
        raise lookup.missing(ref)
