"""The rows that are worked out from an instance and written with it. A new kind is one file here and one entry."""

from signoff_core.services.instances.projections.base import Atomic, Deferrable, Projection
from signoff_core.services.instances.projections.business_key import BusinessKey
from signoff_core.services.instances.projections.controls import Claims, Reservations
from signoff_core.services.instances.projections.inbox import Inbox
from signoff_core.services.instances.projections.incidents import Incidents
from signoff_core.services.instances.projections.record import CollectionRecord
from signoff_core.services.instances.projections.retention import Retention
from signoff_core.services.instances.projections.review import ReviewedChange
from signoff_core.services.instances.projections.search import Search
from signoff_core.services.instances.projections.work import QueuedWork

PROJECTIONS: tuple[type[Projection], ...] = (
    CollectionRecord,
    BusinessKey,
    Claims,
    Reservations,
    Retention,
    ReviewedChange,
    Search,
    Inbox,
    QueuedWork,
    Incidents,
)
ATOMIC = [kind for kind in PROJECTIONS if issubclass(kind, Atomic)]
DEFERRABLE = [kind for kind in PROJECTIONS if issubclass(kind, Deferrable)]
