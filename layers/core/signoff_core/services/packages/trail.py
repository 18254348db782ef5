"""Audit entries that have no other change to travel with."""

from signoff_core.model.errors import Unavailable
from signoff_core.model.exact import Json
from signoff_core.ports.table import Contention, StoreFault
from signoff_core.services import audit
from signoff_core.services.call import Call
from signoff_core.services.packages.records import CATEGORY
from signoff_core.store.retry import transact

STORE_FAULTS = (Contention, StoreFault, Unavailable)


def record_alone(call: Call, action: str, resource: str | None, **detail: Json) -> None:
    """Whatever a failed attempt had queued is thrown away first."""
    call.session.reset()
    transact(call.session, lambda: audit.record(call, CATEGORY, action, resource, **detail))
