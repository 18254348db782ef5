"""A person's tasks."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict, Unpack

from signoff.client import models
from signoff.client.connection import Resource
from signoff.client.encoding import given
from signoff.client.paging import Listing
from signoff_core.model.exact import JsonObject


class Decision(TypedDict, total=False):
    comment: str | None
    data: JsonObject | None
    """Changes to the fields that the step may write."""
    assignees: Mapping[str, Sequence[str]] | None
    """The people picked for later steps, by node id."""
    idempotency_key: str | None


class Details(Decision, total=False):
    user: str
    """For `transfer` and `delegate`."""
    users: Sequence[str]
    """For `add-signers`, `remove-signers` and `copy`."""
    position: Literal["before", "after", "alongside"]
    """For `add-signers`."""
    target: str
    """For `return`."""


class Tasks(Resource):
    def get(self, task_id: str) -> models.TaskDetail:
        return self._api.call("GET /v1/tasks/{task_id}", models.TaskDetail, task_id)

    def approve(self, task_id: str, **decision: Unpack[Decision]) -> models.InstanceResult:
        return self.act(task_id, "approve", **decision)

    def reject(self, task_id: str, **decision: Unpack[Decision]) -> models.InstanceResult:
        return self.act(task_id, "reject", **decision)

    def act(self, task_id: str, action: models.Action, **details: Unpack[Details]) -> models.InstanceResult:
        """Take any of the `actions` that `get` offers."""
        body = given(**details)
        key = body.pop("idempotency_key", None)
        return self._api.call(
            "POST /v1/tasks/{task_id}/{action}", models.InstanceResult, task_id, action, body=body, key=key
        )

    def batch(self, items: Sequence[models.BatchItem], *, idempotency_key: str | None = None) -> models.BatchResult:
        """Each succeeds or is refused on its own: look at every result."""
        return self._api.call("POST /v1/tasks/batch", models.BatchResult, body={"items": items}, key=idempotency_key)

    def reassign(
        self,
        task_id: str,
        user: str,
        *,
        comment: str | None = None,
        reason: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.InstanceResult:
        """Reassign as a manager. A `reason` lets the task go to someone who is not eligible."""
        route, body = "POST /v1/tasks/{task_id}/reassign", given(user=user, comment=comment, reason=reason)
        return self._api.call(route, models.InstanceResult, task_id, body=body, key=idempotency_key)

    def candidates(
        self, task_id: str, action: models.CandidateAction, *, node: str | None = None, q: str | None = None
    ) -> models.Candidates:
        """The people whom the action accepts."""
        query = given(action=action, node=node, q=q)
        return self._api.call("GET /v1/tasks/{task_id}/candidates", models.Candidates, task_id, query=query)

    def list(
        self,
        *,
        state: Literal["open", "waiting", "done"] = "open",
        q: str | None = None,
        definition: str | None = None,
        starter: str | None = None,
        sort: models.TaskOrder | None = None,
    ) -> Listing[models.Task]:
        return self._api.listing(
            "GET /v1/tasks", models.Task, state=state, q=q, definition=definition, starter=starter, sort=sort
        )
