"""The tokens that programs and people call with."""

from collections.abc import Sequence
from datetime import datetime

from signoff.client import models
from signoff.client.connection import Resource
from signoff.client.encoding import given
from signoff.client.paging import Listing


class Credentials(Resource):
    def create(
        self,
        name: str,
        permissions: Sequence[str],
        *,
        user_id: str | None = None,
        queues: Sequence[str] | None = None,
        definitions: Sequence[str] | None = None,
        expires_at: datetime | None = None,
        idempotency_key: str | None = None,
    ) -> models.CredentialResult:
        """The `token` is only in the first reply."""
        body = given(
            name=name,
            permissions=permissions,
            user_id=user_id,
            queues=queues,
            definitions=definitions,
            expires_at=expires_at,
        )
        return self._api.call(
            "POST /v1/credentials", models.CredentialResult, body=body, key=idempotency_key, retry=False
        )

    def get(self, credential_id: str) -> models.CredentialView:
        return self._api.call("GET /v1/credentials/{credential_id}", models.CredentialView, credential_id)

    def revoke(self, credential_id: str) -> models.CredentialView:
        return self._api.call("DELETE /v1/credentials/{credential_id}", models.CredentialView, credential_id)

    def list(self) -> Listing[models.CredentialView]:
        return self._api.listing("GET /v1/credentials", models.CredentialView)
