"""Requests."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import TypedDict, Unpack

from signoff.client import models
from signoff.client.connection import Resource
from signoff.client.encoding import given
from signoff.client.paging import Listing
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.words import folded


class Filters(TypedDict, total=False):
    """The fields of `models.InstanceFilter`."""

    view: models.View | None
    definition: str | None
    status: models.Status | None
    business_key: str | None
    q: str | None
    starter: str | None
    participant: str | None
    started_after: datetime | None
    started_before: datetime | None
    ended_after: datetime | None
    ended_before: datetime | None
    where: str | None
    archived: bool | None


class Instances(Resource):
    def start(
        self,
        definition: str,
        data: Json,
        *,
        version: str | None = None,
        title: str | None = None,
        business_key: str | None = None,
        starter: str | None = None,
        assignees: Mapping[str, Sequence[str]] | None = None,
        attachments: Sequence[str] | None = None,
        record_id: str | None = None,
        retain_until: datetime | None = None,
        idempotency_key: str | None = None,
    ) -> models.InstanceResult:
        body = given(
            definition=definition,
            version=version,
            title=title,
            business_key=business_key,
            starter=starter,
            assignees=assignees,
            attachments=attachments,
            record_id=record_id,
            retain_until=retain_until,
        )
        return self._command("POST /v1/instances", {"input": data, **body}, idempotency_key)

    def get(self, instance_id: str, *, archived: bool | None = None) -> models.Instance:
        """With `archived`, a request in the archive opens too."""
        return self._api.call(
            "GET /v1/instances/{instance_id}", models.Instance, instance_id, query={"archived": archived}
        )

    def history(self, instance_id: str, *, archived: bool | None = None) -> Listing[models.HistoryEvent]:
        return self._api.listing(
            "GET /v1/instances/{instance_id}/history", models.HistoryEvent, instance_id, archived=archived
        )

    def compute(self, instance_id: str, data: JsonObject) -> models.ComputedFields:
        return self._api.call(
            "POST /v1/instances/{instance_id}/compute", models.ComputedFields, instance_id, body={"data": data}
        )

    def progress(self, instance_id: str, *, archived: bool | None = None) -> models.Progress:
        """Its drawing and form, and where it stands."""
        return self._api.call(
            "GET /v1/instances/{instance_id}/progress", models.Progress, instance_id, query={"archived": archived}
        )

    def withdraw(
        self, instance_id: str, *, reason: str | None = None, idempotency_key: str | None = None
    ) -> models.InstanceResult:
        """As its starter."""
        return self._command(
            "POST /v1/instances/{instance_id}/withdraw", given(reason=reason), idempotency_key, instance_id
        )

    def cancel(
        self, instance_id: str, *, reason: str | None = None, idempotency_key: str | None = None
    ) -> models.InstanceResult:
        """As a manager."""
        return self._command(
            "POST /v1/instances/{instance_id}/cancel", given(reason=reason), idempotency_key, instance_id
        )

    def urge(
        self, instance_id: str, *, comment: str | None = None, idempotency_key: str | None = None
    ) -> models.InstanceResult:
        return self._command(
            "POST /v1/instances/{instance_id}/urge", given(comment=comment), idempotency_key, instance_id
        )

    def comment(self, instance_id: str, comment: str, *, idempotency_key: str | None = None) -> models.InstanceResult:
        return self._command(
            "POST /v1/instances/{instance_id}/comments", {"comment": comment}, idempotency_key, instance_id
        )

    def restore(
        self, instance_id: str, *, retain_until: datetime | None = None, idempotency_key: str | None = None
    ) -> models.InstanceResult:
        """As a manager, bring it back from the archive."""
        body = given(retain_until=retain_until)
        return self._command("POST /v1/instances/{instance_id}/restore", body, idempotency_key, instance_id)

    def list(self, **filters: Unpack[Filters]) -> Listing[models.Instance]:
        """List or search, newest first."""
        return self._api.listing("GET /v1/instances", models.Instance, **filters)

    def id_of(self, reference: str) -> str:
        """Return the id of the request that has this number. Anything else is taken to be an id already."""
        if re.fullmatch(r"[0-9a-f]{32}(-[0-9]+)?", reference) or not reference.strip():
            return reference
        found = self.list(q=reference, archived=True)
        return next((each.id for each in found if folded(each.number) == folded(reference)), reference)

    def _command(self, route: str, body: JsonObject, key: str | None, *values: str) -> models.InstanceResult:
        return self._api.call(route, models.InstanceResult, *values, body=body, key=key)
