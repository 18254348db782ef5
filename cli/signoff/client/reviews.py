"""Change control, and the templates that come with Signoff."""

from typing import Literal

from signoff.client import models
from signoff.client.connection import Resource
from signoff.client.encoding import given
from signoff.client.paging import Listing


class Reviews(Resource):
    def set(self, kind: models.ReviewedKind, name: str, process: str | None) -> models.NamedReview:
        """Name a resource's review process, or with None remove it."""
        return self._api.call(
            "PUT /v1/reviews/{kind}/{name}", models.NamedReview, kind, name, body={"process": process}
        )

    def get(self, kind: models.ReviewedKind, name: str) -> models.NamedReview:
        return self._api.call("GET /v1/reviews/{kind}/{name}", models.NamedReview, kind, name)

    def change(self, change_id: str) -> models.Change:
        return self._api.call("GET /v1/changes/{change_id}", models.Change, change_id)

    def list(self) -> Listing[models.NamedReview]:
        return self._api.listing("GET /v1/reviews", models.NamedReview)


class Templates(Resource):
    def install(
        self,
        name: str,
        *,
        language: Literal["en", "zh"] | None = None,
        key: str | None = None,
        title: str | None = None,
        timezone: str | None = None,
        publish: bool | None = None,
        idempotency_key: str | None = None,
    ) -> models.WorkflowDefinitionResult:
        route = "POST /v1/templates/{name}/install"
        body = given(language=language, key=key, title=title, timezone=timezone, publish=publish)
        return self._api.call(route, models.WorkflowDefinitionResult, name, body=body, key=idempotency_key)

    def list(self, *, language: Literal["en", "zh"] | None = None) -> models.Templates:
        return self._api.call("GET /v1/templates", models.Templates, query=given(language=language))
