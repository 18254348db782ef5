"""The families of routes differ in their envelopes and in what they ask of a request."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from signoff_core.model.errors import SignoffError
from signoff_core.model.exact import JsonObject


class Dialect(Struct, frozen=True):
    success: Callable[[str, Any], Any]
    failure: Callable[[str, SignoffError], JsonObject]
    success_schema: Callable[[JsonObject], JsonObject]
    error_name: str
    error_schema: JsonObject
    needs_key: bool
    """Whether a POST that changes something must have an Idempotency-Key. Elsewhere one is honoured if sent."""
    media_type: str = "application/json"


def _details(error: SignoffError) -> JsonObject:
    return {**error.details, **error.msg.fields()}


def _error(error: SignoffError) -> JsonObject:
    return {"code": error.code, "message": error.message, "details": _details(error)}


def _object(**properties: JsonObject) -> JsonObject:
    return {"type": "object", "required": list(properties), "properties": properties}


_TEXT = {"type": "string"}
_ERROR = _object(code=_TEXT, message=_TEXT, details={"type": "object"})

V1 = Dialect(
    success=lambda request_id, data: {"request_id": request_id, "data": data},
    failure=lambda request_id, error: {"request_id": request_id, "error": _error(error)},
    success_schema=lambda data: _object(request_id=_TEXT, data=data),
    error_name="Error",
    error_schema=_object(request_id=_TEXT, error=_ERROR),
    needs_key=True,
)

DESIGNER = Dialect(
    success=lambda _, data: {"code": 0, "data": data, "message": "ok"},
    failure=lambda _, error: {"code": error.status, "data": _details(error), "message": error.message},
    success_schema=lambda data: _object(code={"const": 0}, data=data, message=_TEXT),
    error_name="DesignerError",
    error_schema=_object(code={"type": "integer"}, data={"type": ["object", "null"]}, message=_TEXT),
    needs_key=False,
)

PACKAGES = Dialect(
    success=lambda _, data: data,
    failure=lambda _, error: {"error": _error(error)},
    success_schema=lambda data: data,
    error_name="PackageError",
    error_schema=_object(error=_ERROR),
    needs_key=False,
)


def _scim_error(_: str, error: SignoffError) -> JsonObject:
    body = {"schemas": ["urn:ietf:params:scim:api:messages:2.0:Error"], "status": str(error.status)}
    kind = error.details.get("scim_type") or ("invalidValue" if error.status == 400 else None)
    return {**body, "detail": error.message, **({"scimType": kind} if kind else {})}


SCIM = Dialect(
    success=lambda _, data: data,
    failure=_scim_error,
    success_schema=lambda data: data,
    error_name="ScimError",
    error_schema=_object(status=_TEXT, detail=_TEXT),
    needs_key=False,
    media_type="application/scim+json",
)
