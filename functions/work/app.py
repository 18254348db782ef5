"""Queues and their workers."""

from signoff_core.http import Api
from signoff_core.model.people import Permission
from signoff_core.services.common.call import Call
from signoff_core.services.instances.commands import work
from signoff_core.services.resources import queues
from signoff_core.wire.common import Page, PageQuery
from signoff_core.wire.queues import CreateQueueRequest, Queue, QueueResult
from signoff_core.wire.work import Completion, Extension, Lease, WorkFailure, WorkResult

handler = api = Api()


@api.post("/v1/queues", status=201, needs=Permission.ADMIN)
def create_queue(call: Call, body: CreateQueueRequest) -> QueueResult:
    """Create a queue."""
    return queues.create(call, body.name)


@api.get("/v1/queues")
def list_queues(call: Call, query: PageQuery) -> Page[Queue]:
    """The queues within the credential's scope."""
    return queues.page(call, query)


@api.post("/v1/queues/{name}/lease", needs=Permission.WORK_LEASE)
def lease_work(call: Call, name: str) -> Lease:
    """Lease the oldest available work."""
    return work.lease(call, name)


@api.post("/v1/work/{work_id}/complete", needs=Permission.WORK_LEASE)
def complete_work(call: Call, work_id: str, body: Completion) -> WorkResult:
    """Finish leased work. The output goes to the step's `outputField`."""
    return work.report(call, work_id, "complete", body)


@api.post("/v1/work/{work_id}/fail", needs=Permission.WORK_LEASE)
def fail_work(call: Call, work_id: str, body: WorkFailure) -> WorkResult:
    """Give leased work back as a failed attempt."""
    return work.report(call, work_id, "fail", body)


@api.post("/v1/work/{work_id}/extend", needs=Permission.WORK_LEASE)
def extend_lease(call: Call, work_id: str, body: Extension) -> WorkResult:
    """Keep a lease for longer."""
    return work.report(call, work_id, "extend", body)
