"""Stored JSON Schema forms."""

from signoff.client import models
from signoff.client.connection import Resource
from signoff.client.encoding import given
from signoff.client.paging import Listing
from signoff_core.model.exact import JsonObject


class Forms(Resource):
    def create(
        self,
        name: str,
        schema: JsonObject,
        *,
        title: str | None = None,
        description: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.FormResult:
        body = given(name=name, schema=schema, title=title, description=description)
        return self._api.call("POST /v1/forms", models.FormResult, body=body, key=idempotency_key)

    def get(self, name: str) -> models.Form:
        return self._api.call("GET /v1/forms/{name}", models.Form, name)

    def update(
        self,
        name: str,
        *,
        schema: JsonObject | None = None,
        title: str | None = None,
        description: str | None = None,
        etag: str | None = None,
    ) -> models.Form:
        """A different schema becomes the next version."""
        body = given(schema=schema, title=title, description=description)
        return self._api.call("PUT /v1/forms/{name}", models.Form, name, body=body, etag=etag)

    def delete(self, name: str, *, etag: str | None = None) -> None:
        self._api.call("DELETE /v1/forms/{name}", models.Empty, name, etag=etag)

    def version(self, name: str, version: int) -> models.FormVersion:
        return self._api.call("GET /v1/forms/{name}/versions/{version}", models.FormVersion, name, str(version))

    def versions(self, name: str) -> Listing[models.FormVersion]:
        return self._api.listing("GET /v1/forms/{name}/versions", models.FormVersion, name)

    def list(self) -> Listing[models.FormSummary]:
        return self._api.listing("GET /v1/forms", models.FormSummary)
