"""Saved expressions, which a designer picks from."""

from signoff.client import models
from signoff.client.connection import Resource
from signoff.client.encoding import given
from signoff.client.paging import Listing


class Expressions(Resource):
    def create(
        self, name: str, expression: str, *, description: str | None = None, idempotency_key: str | None = None
    ) -> models.ExpressionResult:
        body = given(name=name, expression=expression, description=description)
        return self._api.call("POST /v1/expressions", models.ExpressionResult, body=body, key=idempotency_key)

    def get(self, name: str) -> models.SavedExpression:
        return self._api.call("GET /v1/expressions/{name}", models.SavedExpression, name)

    def update(
        self, name: str, *, expression: str | None = None, description: str | None = None, etag: str | None = None
    ) -> models.SavedExpression:
        body = given(expression=expression, description=description)
        return self._api.call("PUT /v1/expressions/{name}", models.SavedExpression, name, body=body, etag=etag)

    def delete(self, name: str, *, etag: str | None = None) -> None:
        self._api.call("DELETE /v1/expressions/{name}", models.Empty, name, etag=etag)

    def list(self) -> Listing[models.SavedExpression]:
        return self._api.listing("GET /v1/expressions", models.SavedExpression)
