"""The groups that definitions are listed in."""

from signoff.client import models
from signoff.client.connection import Resource
from signoff.client.encoding import given
from signoff.client.paging import Listing


class Categories(Resource):
    def create(
        self, name: str, *, title: str | None = None, order: int | None = None, idempotency_key: str | None = None
    ) -> models.CategoryResult:
        body = given(name=name, title=title, order=order)
        return self._api.call("POST /v1/categories", models.CategoryResult, body=body, key=idempotency_key)

    def get(self, name: str) -> models.Category:
        return self._api.call("GET /v1/categories/{name}", models.Category, name)

    def update(
        self, name: str, *, title: str | None = None, order: int | None = None, etag: str | None = None
    ) -> models.Category:
        return self._api.call(
            "PUT /v1/categories/{name}", models.Category, name, body=given(title=title, order=order), etag=etag
        )

    def delete(self, name: str, *, etag: str | None = None) -> None:
        self._api.call("DELETE /v1/categories/{name}", models.Empty, name, etag=etag)

    def list(self) -> Listing[models.Category]:
        return self._api.listing("GET /v1/categories", models.Category)
