"""Collections, and the records in them."""

from signoff.client import models
from signoff.client.connection import Resource
from signoff.client.encoding import given
from signoff.client.paging import Listing
from signoff_core.model.exact import JsonObject


class Collections(Resource):
    def create(
        self, name: str, form: str, *, title: str | None = None, idempotency_key: str | None = None
    ) -> models.CollectionResult:
        body = given(name=name, form=form, title=title)
        return self._api.call("POST /v1/collections", models.CollectionResult, body=body, key=idempotency_key)

    def get(self, name: str) -> models.Collection:
        return self._api.call("GET /v1/collections/{name}", models.Collection, name)

    def list(self) -> Listing[models.Collection]:
        return self._api.listing("GET /v1/collections", models.Collection)


class Records(Resource):
    def create(
        self, collection: str, data: JsonObject, *, record_id: str | None = None, idempotency_key: str | None = None
    ) -> models.RecordResult:
        route, body = "POST /v1/collections/{name}/records", given(data=data, id=record_id)
        return self._api.call(route, models.RecordResult, collection, body=body, key=idempotency_key)

    def get(self, collection: str, record_id: str) -> models.Record:
        return self._api.call("GET /v1/collections/{name}/records/{record_id}", models.Record, collection, record_id)

    def update(self, collection: str, record_id: str, data: JsonObject, *, etag: str | None = None) -> models.Record:
        """The fields left out stay, and None removes one."""
        route = "PATCH /v1/collections/{name}/records/{record_id}"
        return self._api.call(route, models.Record, collection, record_id, body={"data": data}, etag=etag)

    def delete(self, collection: str, record_id: str, *, etag: str | None = None) -> None:
        self._api.call(
            "DELETE /v1/collections/{name}/records/{record_id}", models.Empty, collection, record_id, etag=etag
        )

    def list(self, collection: str) -> Listing[models.Record]:
        return self._api.listing("GET /v1/collections/{name}/records", models.Record, collection)
