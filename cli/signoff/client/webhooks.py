"""Subscriptions to events, and their deliveries."""

from collections.abc import Sequence

from signoff.client import models
from signoff.client.connection import Resource
from signoff.client.encoding import given
from signoff.client.paging import Listing


class Webhooks(Resource):
    def create(
        self,
        url: str,
        *,
        types: Sequence[str] | None = None,
        definitions: Sequence[str] | None = None,
        idempotency_key: str | None = None,
    ) -> models.WebhookResult:
        """The `secret` is only in the first reply."""
        body = given(url=url, types=types, definitions=definitions)
        return self._api.call("POST /v1/webhooks", models.WebhookResult, body=body, key=idempotency_key, retry=False)

    def get(self, webhook_id: str) -> models.WebhookView:
        return self._api.call("GET /v1/webhooks/{webhook_id}", models.WebhookView, webhook_id)

    def disable(
        self, webhook_id: str, *, idempotency_key: str | None = None, etag: str | None = None
    ) -> models.WebhookResult:
        return self._api.call(
            "POST /v1/webhooks/{webhook_id}/disable", models.WebhookResult, webhook_id, key=idempotency_key, etag=etag
        )

    def enable(
        self, webhook_id: str, *, idempotency_key: str | None = None, etag: str | None = None
    ) -> models.WebhookResult:
        return self._api.call(
            "POST /v1/webhooks/{webhook_id}/enable", models.WebhookResult, webhook_id, key=idempotency_key, etag=etag
        )

    def delete(self, webhook_id: str, *, etag: str | None = None) -> None:
        self._api.call("DELETE /v1/webhooks/{webhook_id}", models.Empty, webhook_id, etag=etag)

    def deliveries(self, webhook_id: str, *, state: models.DeliveryState | None = None) -> Listing[models.DeliveryView]:
        return self._api.listing(
            "GET /v1/webhooks/{webhook_id}/deliveries", models.DeliveryView, webhook_id, state=state
        )

    def replay(self, webhook_id: str, delivery_id: str, *, idempotency_key: str | None = None) -> models.DeliveryResult:
        route = "POST /v1/webhooks/{webhook_id}/deliveries/{delivery_id}/replay"
        return self._api.call(route, models.DeliveryResult, webhook_id, delivery_id, key=idempotency_key)

    def list(self) -> Listing[models.WebhookView]:
        return self._api.listing("GET /v1/webhooks", models.WebhookView)
