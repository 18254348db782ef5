"""Audit entries that have no other change to travel with."""

from msgspec.structs import replace

from signoff_core.model.errors import Unavailable
from signoff_core.model.exact import Json, JsonObject
from signoff_core.ports.table import Contention, StoreFault
from signoff_core.services.common import audit
from signoff_core.services.common.call import Call
from signoff_core.services.common.runner import command
from signoff_core.services.packages.repository import CATEGORY

STORE_FAULTS = (Contention, StoreFault, Unavailable)


def record_alone(call: Call, action: str, resource: str | None, **detail: Json) -> None:
    """Whatever a failed attempt had queued is thrown away first."""
    call.session.reset()
    _record(replace(call, idempotency=None), action, resource, detail)


@command("package.audit")
def _record(call: Call, action: str, resource: str | None, detail: JsonObject) -> None:
    audit.record(call, CATEGORY, action, resource, **detail)
