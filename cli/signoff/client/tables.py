"""Decision tables and running totals."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from signoff.client import models
from signoff.client.connection import Resource
from signoff.client.encoding import given
from signoff.client.paging import Listing


class Tables(Resource):
    def save(
        self, name: str, table: Mapping[str, Any], *, etag: str | None = None, idempotency_key: str | None = None
    ) -> models.DecisionTable:
        return self._api.call(
            "PUT /v1/tables/{name}", models.DecisionTable, name, body=table, etag=etag, key=idempotency_key
        )

    def check(self, name: str, table: Mapping[str, Any]) -> models.TableCheck:
        return self._api.call("POST /v1/tables/{name}/check", models.TableCheck, name, body=table)

    def get(self, name: str) -> models.DecisionTable:
        return self._api.call("GET /v1/tables/{name}", models.DecisionTable, name)

    def version(self, name: str, version: int) -> models.DecisionTable:
        return self._api.call("GET /v1/tables/{name}/versions/{version}", models.DecisionTable, name, str(version))

    def versions(self, name: str) -> Listing[models.TableSummary]:
        return self._api.listing("GET /v1/tables/{name}/versions", models.TableSummary, name)

    def read_file(
        self, name: str, file_name: str, content: bytes, *, encoding: str | None = None
    ) -> models.TableContent:
        body = given(name=file_name, content=b64encode(content).decode(), encoding=encoding)
        return self._api.call("POST /v1/tables/{name}/read", models.TableContent, name, body=body)

    def file(self, name: str, kind: Literal["csv", "xlsx"] = "xlsx") -> models.TableFile:
        return self._api.call("GET /v1/tables/{name}/file", models.TableFile, name, query={"format": kind})

    def list(self) -> Listing[models.TableSummary]:
        return self._api.listing("GET /v1/tables", models.TableSummary)


class Totals(Resource):
    def save(
        self, name: str, by: Sequence[str], period: str | int, *, timezone: str | None = None, etag: str | None = None
    ) -> models.Total:
        body = given(by=by, period=period, timezone=timezone)
        return self._api.call("PUT /v1/totals/{name}", models.Total, name, body=body, etag=etag)

    def get(self, name: str) -> models.Total:
        return self._api.call("GET /v1/totals/{name}", models.Total, name)

    def sums(self, name: str) -> Listing[models.TotalSum]:
        return self._api.listing("GET /v1/totals/{name}/sums", models.TotalSum, name)

    def list(self) -> Listing[models.Total]:
        return self._api.listing("GET /v1/totals", models.Total)


class Calendars(Resource):
    def save(self, name: str, calendar: Mapping[str, Any], *, etag: str | None = None) -> models.CalendarView:
        return self._api.call("PUT /v1/calendars/{name}", models.CalendarView, name, body=calendar, etag=etag)

    def get(self, name: str) -> models.CalendarView:
        return self._api.call("GET /v1/calendars/{name}", models.CalendarView, name)

    def list(self) -> Listing[models.CalendarView]:
        return self._api.listing("GET /v1/calendars", models.CalendarView)
