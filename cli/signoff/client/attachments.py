"""Files attached to a request. Their content goes straight to the file store, and comes straight from it."""

import hashlib
import uuid

from signoff.client import models
from signoff.client.connection import Resource
from signoff.client.errors import CallError, NetworkError
from signoff.client.paging import Listing
from signoff_core.model.errors import InvalidArgument


class Attachments(Resource):
    def upload(
        self, instance_id: str, name: str, content: bytes, *, idempotency_key: str | None = None
    ) -> models.AttachmentResult:
        """Three calls under one key, so that repeating it after any of them attaches the file once."""
        key = uuid.uuid4().hex if idempotency_key is None else idempotency_key
        body = {"name": name, "size": len(content)}
        place = self._api.call(
            "POST /v1/instances/{instance_id}/attachments", models.Upload, instance_id, body=body, key=key
        )
        self._send(place, content, key)
        route = "POST /v1/instances/{instance_id}/attachments/{attachment_id}/complete"
        return self._api.call(route, models.AttachmentResult, instance_id, place.id, key=key)

    def stage(self, name: str, content: bytes, *, idempotency_key: str | None = None) -> models.UploadedFile:
        """Upload a file ahead of the start or action that names its id."""
        key = uuid.uuid4().hex if idempotency_key is None else idempotency_key
        place = self._api.call("POST /v1/uploads", models.Upload, body={"name": name, "size": len(content)}, key=key)
        self._send(place, content, key)
        staged = self._api.call("POST /v1/uploads/{upload_id}/complete", models.UploadedFile, place.id, key=key)
        if staged.sha256 != hashlib.sha256(content).hexdigest():
            raise InvalidArgument(f"This idempotency key was used to upload other content as {name!r}")
        return staged

    def remove(
        self, instance_id: str, attachment_id: str, *, idempotency_key: str | None = None
    ) -> models.InstanceResult:
        """As its uploader, until someone has approved."""
        route = "DELETE /v1/instances/{instance_id}/attachments/{attachment_id}"
        return self._api.call(route, models.InstanceResult, instance_id, attachment_id, key=idempotency_key)

    def link(self, instance_id: str, attachment_id: str, *, archived: bool | None = None) -> models.Download:
        """An address that needs no token, and works for five minutes."""
        route = "GET /v1/instances/{instance_id}/attachments/{attachment_id}"
        return self._api.call(route, models.Download, instance_id, attachment_id, query={"archived": archived})

    def download(self, instance_id: str, attachment_id: str, *, archived: bool | None = None) -> bytes:
        link = self.link(instance_id, attachment_id, archived=archived)
        content = self._api.follow("GET", link.url)
        if hashlib.sha256(content).hexdigest() != link.attachment.sha256:
            raise NetworkError(f"The download of {link.attachment.name!r} does not match its recorded SHA-256")
        return content

    def list(self, instance_id: str, *, archived: bool | None = None) -> Listing[models.Attachment]:
        return self._api.listing(
            "GET /v1/instances/{instance_id}/attachments", models.Attachment, instance_id, archived=archived
        )

    def _send(self, place: models.Upload, content: bytes, key: str) -> None:
        try:
            self._api.follow("POST", place.url, data=place.fields, files={"file": ("file", content)})
        except CallError as error:
            error.idempotency_key = key
            raise
