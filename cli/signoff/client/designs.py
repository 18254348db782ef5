"""Definitions as the designer sees them, with drafts. With an `etag`, a change is refused if another came first."""

from collections.abc import Iterator, Sequence
from itertools import count

from signoff.client import models
from signoff.client.connection import Resource
from signoff.client.encoding import given
from signoff_core.model import limits


class Designs(Resource):
    def create(self, design: models.CreateDesignRequest, *, idempotency_key: str | None = None) -> models.Design:
        return self._api.call("POST /workflow-definitions", models.Design, body=design, key=idempotency_key)

    def get(self, definition: str) -> models.Design:
        """With its open draft, or else its latest version."""
        return self._api.call("GET /workflow-definitions/{definition_id}", models.Design, definition)

    def save(self, definition: str, changes: models.SaveDesignRequest, *, etag: str | None = None) -> models.Design:
        route = "PUT /workflow-definitions/{definition_id}"
        return self._api.call(route, models.Design, definition, body=changes, etag=etag)

    def publish(
        self,
        definition: str,
        *,
        reason: str | None = None,
        confirm: Sequence[str] | None = None,
        etag: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.PublishedDesign:
        return self._api.call(
            "POST /workflow-definitions/{definition_id}/publish",
            models.PublishedDesign,
            definition,
            body=given(reason=reason, confirm=confirm),
            etag=etag,
            retry=False,
            key=idempotency_key,
        )

    def reopen(self, definition: str, *, version: str | None = None, etag: str | None = None) -> models.Design:
        """Open a draft from the latest version, or from the one named."""
        route, body = "POST /workflow-definitions/{definition_id}/draft", given(version=version)
        return self._api.call(route, models.Design, definition, body=body, etag=etag)

    def discard_draft(self, definition: str, *, etag: str | None = None) -> models.Design:
        route = "DELETE /workflow-definitions/{definition_id}/draft"
        return self._api.call(route, models.Design, definition, etag=etag)

    def copy(
        self, definition: str, *, code: str | None = None, name: str | None = None, idempotency_key: str | None = None
    ) -> models.Design:
        route, body = "POST /workflow-definitions/{definition_id}/copy", given(code=code, name=name)
        return self._api.call(route, models.Design, definition, body=body, key=idempotency_key)

    def disable(self, definition: str, *, etag: str | None = None) -> models.Design:
        route = "POST /workflow-definitions/{definition_id}/disable"
        return self._api.call(route, models.Design, definition, etag=etag)

    def enable(self, definition: str, *, etag: str | None = None) -> models.Design:
        route = "POST /workflow-definitions/{definition_id}/enable"
        return self._api.call(route, models.Design, definition, etag=etag)

    def delete(self, definition: str, *, etag: str | None = None) -> None:
        self._api.call("DELETE /workflow-definitions/{definition_id}", models.Empty, definition, etag=etag)

    def list(
        self, *, keyword: str | None = None, status: models.DesignStatus | None = None, category: str | None = None
    ) -> Iterator[models.DesignSummary]:
        for number in count(1):
            query = given(page=number, pageSize=limits.PAGE_ITEMS, keyword=keyword, status=status, category=category)
            page = self._api.call("GET /workflow-definitions", models.DesignPage, query=query)
            yield from page.items
            if number * limits.PAGE_ITEMS >= page.total:
                return
