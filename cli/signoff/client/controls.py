"""Evidence, migration and insight."""

from collections.abc import Mapping

from signoff.client import models
from signoff.client.connection import Resource
from signoff.client.encoding import given
from signoff.client.paging import Listing


class Evidence(Resource):
    def export(self, instance_id: str) -> bytes:
        """The signed file, which `signoff verify` checks."""
        return self._api.content("GET /v1/instances/{instance_id}/evidence", instance_id)

    def page(self, instance_id: str) -> bytes:
        """HTML to print, in UTF-8."""
        return self._api.content("GET /v1/instances/{instance_id}/evidence", instance_id, query={"format": "html"})

    def keys(self) -> Listing[models.EvidenceKey]:
        return self._api.listing("GET /v1/evidence-keys", models.EvidenceKey)

    def rotate_key(self, *, idempotency_key: str | None = None) -> models.EvidenceKeyResult:
        return self._api.call("POST /v1/evidence-keys/rotate", models.EvidenceKeyResult, key=idempotency_key)


class Migrations(Resource):
    def migrate(
        self,
        instance_id: str,
        version: str,
        *,
        node_map: Mapping[str, str] | None = None,
        dry_run: bool = False,
        idempotency_key: str | None = None,
    ) -> models.MigrationResult:
        """A refusal, in a dry run too, is a `Conflict` whose `problems` say why."""
        route, body = (
            "POST /v1/instances/{instance_id}/migrate",
            given(version=version, node_map=node_map, dry_run=dry_run),
        )
        return self._api.call(route, models.MigrationResult, instance_id, body=body, key=idempotency_key)


class Insights(Resource):
    def get(self, definition: str, *, version: str | None = None) -> models.Insight:
        return self._api.call("GET /v1/insight/{definition}", models.Insight, definition, query={"version": version})

    def csv(self, definition: str, *, version: str | None = None) -> bytes:
        return self._api.content("GET /v1/insight/{definition}/csv", definition, query={"version": version})
