"""Queues. One is never deleted, so a version that names it can always run."""

from collections.abc import Collection

from signoff_core.model.errors import PermissionDenied
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.model.times import to_datetime
from signoff_core.services.call import Call
from signoff_core.services.definitions.shelf import Shelf
from signoff_core.services.receipts import once
from signoff_core.services.sifting import page_of
from signoff_core.wire.common import Page, PageQuery
from signoff_core.wire.queues import Queue, QueueResult

QUEUES = Shelf("queue", Queue)
_MAY_LIST = (Permission.ADMIN, Permission.WORK_LEASE, Permission.DEFINITIONS_READ, Permission.DEFINITIONS_PUBLISH)


def create(call: Call, name: str) -> QueueResult:
    call.caller.require(Permission.ADMIN)
    if not _in_scope(call, name):
        raise PermissionDenied(msg("auth.queue_outside", name=name), field="name")

    def work() -> Queue:
        return QUEUES.add(call, name, Queue(name, to_datetime(call.session.now)))

    return QueueResult(*once(call, "queue.create", "", Queue, work))


def page(call: Call, query: PageQuery) -> Page[Queue]:
    """The queues within the credential's scope."""
    if call.caller.permissions.isdisjoint(_MAY_LIST):
        call.caller.require(Permission.ADMIN)
    if call.caller.queues is None:
        return QUEUES.page(call.session, query)
    found = call.session.get_many([QUEUES.slot(name) for name in sorted(call.caller.queues)])
    return page_of({queue.name: queue for queue in found if queue}, query)


def require(call: Call, name: str) -> Queue:
    """One outside the credential's scope reads as missing."""
    if not _in_scope(call, name):
        raise QUEUES.missing(name)
    return QUEUES.find(call.session, name)


def unusable(call: Call, names: Collection[str]) -> list[str]:
    """Those that `require` would refuse, found in one round trip."""
    call.session.prefetch(map(QUEUES.slot, names))
    return [name for name in names if not _in_scope(call, name) or QUEUES.get(call.session, name) is None]


def _in_scope(call: Call, name: str) -> bool:
    return call.caller.queues is None or name in call.caller.queues
