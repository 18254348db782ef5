"""People's tasks."""

from signoff_core.http import Api
from signoff_core.model.actions import Action
from signoff_core.services.common.call import Call
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances.commands import acting
from signoff_core.services.instances.queries import candidates, inbox, tasks
from signoff_core.store.session import Session
from signoff_core.wire.candidates import Candidates, TaskCandidateQuery
from signoff_core.wire.common import Page
from signoff_core.wire.instances import InstanceResult
from signoff_core.wire.tasks import ActionRequest, BatchRequest, BatchResult, Reassignment, Task, TaskDetail, TaskQuery

handler = api = Api()


def its_instance(session: Session, task_id: str, **_: str) -> None:
    instances.prefetch(session, task_id)


@api.get("/v1/tasks")
def list_tasks(call: Call, query: TaskQuery) -> Page[Task]:
    """The caller's open tasks, those that wait for someone else, or those on which they have acted."""
    return inbox.page(call, query)


@api.get("/v1/tasks/{task_id}", prefetch=its_instance)
def get_task(call: Call, task_id: str) -> TaskDetail:
    """A task, with what the caller can do with it."""
    return tasks.detail(call, task_id)


@api.get("/v1/tasks/{task_id}/candidates", prefetch=its_instance)
def list_task_candidates(call: Call, task_id: str, query: TaskCandidateQuery) -> Candidates:
    """The people whom the caller may name in an action on the task."""
    return candidates.for_task(call, task_id, query)


@api.post("/v1/tasks/{task_id}/{action}", prefetch=its_instance)
def act_on_task(call: Call, task_id: str, action: Action, body: ActionRequest) -> InstanceResult:
    """Take an action on one's own task."""
    return acting.act(call, task_id, action, body)


@api.post("/v1/tasks/{task_id}/reassign", prefetch=its_instance)
def reassign_task(call: Call, task_id: str, body: Reassignment) -> InstanceResult:
    """As a manager, give a task to someone else."""
    return acting.reassign(call, task_id, body)


@api.post("/v1/tasks/batch")
def act_on_tasks(call: Call, body: BatchRequest) -> BatchResult:
    """Take several actions. Each succeeds or is refused on its own."""
    return acting.batch(call, body)
