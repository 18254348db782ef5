"""The log of changes to definitions, access and settings."""

from datetime import datetime

from signoff.client import models
from signoff.client.connection import Resource
from signoff.client.paging import Listing


class Audit(Resource):
    def list(
        self,
        *,
        q: str | None = None,
        category: str | None = None,
        action: str | None = None,
        resource: str | None = None,
        user_id: str | None = None,
        credential_id: str | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
    ) -> Listing[models.AuditView]:
        """Newest first."""
        return self._api.listing(
            "GET /v1/audit",
            models.AuditView,
            q=q,
            category=category,
            action=action,
            resource=resource,
            user_id=user_id,
            credential_id=credential_id,
            since=since,
            until=until,
        )
