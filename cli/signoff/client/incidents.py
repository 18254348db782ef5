"""Steps that could not go on, and wait for a manager."""

from collections.abc import Sequence

from signoff.client import models
from signoff.client.connection import Resource
from signoff.client.encoding import given
from signoff.client.paging import Listing
from signoff_core.model.exact import JsonObject


class Incidents(Resource):
    def get(self, incident_id: str) -> models.Incident:
        return self._api.call("GET /v1/incidents/{incident_id}", models.Incident, incident_id)

    def candidates(self, incident_id: str, *, q: str | None = None) -> models.Candidates:
        """The people whom `assign` accepts."""
        return self._api.call(
            "GET /v1/incidents/{incident_id}/candidates", models.Candidates, incident_id, query=given(q=q)
        )

    def retry(
        self,
        incident_id: str,
        *,
        data: JsonObject | None = None,
        comment: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.InstanceResult:
        """`data` is merged into the request's data first."""
        route, body = "POST /v1/incidents/{incident_id}/retry", given(data=data, comment=comment)
        return self._api.call(route, models.InstanceResult, incident_id, body=body, key=idempotency_key)

    def assign(
        self,
        incident_id: str,
        users: Sequence[str],
        *,
        comment: str | None = None,
        reason: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.InstanceResult:
        """Give the step to these people. A `reason` lets it go to someone who is not eligible."""
        route, body = "POST /v1/incidents/{incident_id}/assign", given(users=users, comment=comment, reason=reason)
        return self._api.call(route, models.InstanceResult, incident_id, body=body, key=idempotency_key)

    def cancel(
        self, incident_id: str, *, reason: str | None = None, idempotency_key: str | None = None
    ) -> models.InstanceResult:
        """Cancel its request."""
        route, body = "POST /v1/incidents/{incident_id}/cancel", given(reason=reason)
        return self._api.call(route, models.InstanceResult, incident_id, body=body, key=idempotency_key)

    def list(self, *, definition: str | None = None) -> Listing[models.Incident]:
        return self._api.listing("GET /v1/incidents", models.Incident, definition=definition)
