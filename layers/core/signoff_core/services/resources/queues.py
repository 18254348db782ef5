"""Queues. A queue is never deleted, so a version that names it can always run."""

from collections.abc import Collection

from signoff_core.model.errors import PermissionDenied
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.model.times import to_datetime
from signoff_core.services.common.call import Call
from signoff_core.services.common.pagination import page_of
from signoff_core.services.common.runner import command
from signoff_core.services.resources.repository import QUEUES
from signoff_core.wire.common import Page, PageQuery
from signoff_core.wire.queues import Queue, QueueResult

_MAY_LIST = (Permission.ADMIN, Permission.WORK_LEASE, Permission.DEFINITIONS_READ, Permission.DEFINITIONS_PUBLISH)


def create(call: Call, name: str) -> QueueResult:
    call.caller.require(Permission.ADMIN)
    if not _in_scope(call, name):
        raise PermissionDenied(msg("auth.queue_outside", name=name), field="name")
    return QueueResult(*_create(call, name))


@command("queue.create")
def _create(call: Call, name: str) -> Queue:
    return QUEUES.add(call, name, Queue(name, to_datetime(call.session.now)))


def page(call: Call, query: PageQuery) -> Page[Queue]:
    """List the queues within the credential's scope."""
    if call.caller.permissions.isdisjoint(_MAY_LIST):
        call.caller.require(Permission.ADMIN)
    if call.caller.queues is None:
        return QUEUES.page(call.session, query)
    return page_of({queue.name: queue for queue in QUEUES.items.get_many(call.session, call.caller.queues)}, query)


def require(call: Call, name: str) -> Queue:
    """A queue outside the credential's scope is reported as missing."""
    if not _in_scope(call, name):
        raise QUEUES.missing(name)
    return QUEUES.find(call.session, name)


def unusable(call: Call, names: Collection[str]) -> list[str]:
    """Return the names that `require` would refuse, using one round trip."""
    existing = {queue.name for queue in QUEUES.items.get_many(call.session, names)}
    return [name for name in names if not _in_scope(call, name) or name not in existing]


def _in_scope(call: Call, name: str) -> bool:
    return call.caller.queues is None or name in call.caller.queues
