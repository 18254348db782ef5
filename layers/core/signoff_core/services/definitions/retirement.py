"""Retired versions, on which no request may start any more."""

from datetime import datetime

from msgspec.structs import replace

from signoff_core.model.errors import StateConflict
from signoff_core.model.messages import msg
from signoff_core.model.times import to_datetime
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import changes
from signoff_core.services.definitions.repository import Definition


def retire(call: Call, definition: Definition, version: str, reason: str) -> bool:
    """Queue the change, and return whether the version was already retired."""
    if version == definition.latest_version:
        raise StateConflict(msg("access.retire_latest", version=version))
    if version in definition.retired:
        return True
    changes.write_quietly(call.session, replace(definition, retired={**definition.retired, version: call.session.now}))
    changes.log(call, "retire", definition, version=version, reason=reason)
    return False


def retired_at(definition: Definition, version: str) -> datetime | None:
    return to_datetime(definition.retired[version]) if version in definition.retired else None


def require_in_use(definition: Definition | None, version: str) -> None:
    if definition and version in definition.retired:
        message = msg("access.retired", version=version, latest=definition.latest_version)
        raise StateConflict(message, latest_version=definition.latest_version)
