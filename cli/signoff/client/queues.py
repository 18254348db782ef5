"""Queues, and the work that is leased from them."""

from signoff.client import models
from signoff.client.connection import Resource
from signoff.client.encoding import given
from signoff.client.paging import Listing
from signoff_core.model.exact import Json, JsonObject


class Queues(Resource):
    def create(self, name: str, *, idempotency_key: str | None = None) -> models.QueueResult:
        return self._api.call("POST /v1/queues", models.QueueResult, body={"name": name}, key=idempotency_key)

    def lease(self, name: str, *, idempotency_key: str | None = None) -> models.Work | None:
        """The oldest available work, if there is any."""
        return self._api.call("POST /v1/queues/{name}/lease", models.Lease, name, key=idempotency_key).work

    def complete(
        self, work: models.Work, output: Json = None, *, idempotency_key: str | None = None
    ) -> models.WorkResult:
        return self._leased("POST /v1/work/{work_id}/complete", work, given(output=output), idempotency_key)

    def fail(
        self, work: models.Work, message: str, *, retry: bool = True, idempotency_key: str | None = None
    ) -> models.WorkResult:
        """With `retry` false, the remaining attempts are given up."""
        return self._leased("POST /v1/work/{work_id}/fail", work, given(message=message, retry=retry), idempotency_key)

    def extend(
        self, work: models.Work, *, seconds: int | None = None, idempotency_key: str | None = None
    ) -> models.WorkResult:
        """From now; by default for the step's `leaseSeconds`."""
        return self._leased("POST /v1/work/{work_id}/extend", work, given(seconds=seconds), idempotency_key)

    def list(self) -> Listing[models.Queue]:
        return self._api.listing("GET /v1/queues", models.Queue)

    def _leased(self, route: str, work: models.Work, body: JsonObject, key: str | None) -> models.WorkResult:
        return self._api.call(
            route, models.WorkResult, work.id, body={"lease_token": work.lease_token, **body}, key=key
        )
