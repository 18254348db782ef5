"""Out-of-office rules."""

from collections.abc import Sequence
from datetime import datetime

from signoff.client import models
from signoff.client.connection import Resource
from signoff.client.encoding import given
from signoff.client.paging import Listing


class Delegations(Resource):
    def create(
        self,
        deputy: str,
        ends_at: datetime,
        *,
        starts_at: datetime | None = None,
        user: str | None = None,
        definitions: Sequence[str] | None = None,
        move_tasks: bool = False,
        idempotency_key: str | None = None,
    ) -> models.DelegationResult:
        """By default it is the caller's own, starts now and covers every definition."""
        body = given(deputy=deputy, ends_at=ends_at, starts_at=starts_at, user=user, definitions=definitions)
        body |= given(move_tasks=move_tasks or None)
        return self._api.call("POST /v1/delegations", models.DelegationResult, body=body, key=idempotency_key)

    def delete(self, delegation_id: str) -> None:
        self._api.call("DELETE /v1/delegations/{delegation_id}", models.Empty, delegation_id)

    def list(self, *, user: str | None = None, everyone: bool = False) -> Listing[models.DelegationView]:
        return self._api.listing("GET /v1/delegations", models.DelegationView, user=user, everyone=everyone)
