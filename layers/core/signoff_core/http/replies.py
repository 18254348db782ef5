"""What a handler may return besides a plain body."""

import base64
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import astuple

from signoff_core.model import exact
from signoff_core.model.downloads import attachment
from signoff_core.model.exact import JsonObject
from signoff_core.services.common.preconditions import etag_of
from signoff_core.wire.common import Editable, Page

T = TypeVar("T")

JSON = "application/json"


class Reply(Struct, Generic[T], frozen=True):
    """A body with its own status or headers."""

    body: T
    status: int | None = None
    headers: dict[str, str] = {}


class File(Struct, frozen=True):
    """Content with no envelope. With a filename, it is a download."""

    content: bytes
    content_type: str
    filename: str | None = None
    headers: dict[str, str] = {}
    status: int = 200


def add_etags(body: Any) -> dict[str, str]:
    """Tag each editable resource: the body, a page's items or a result's fields. Return the body's `ETag` header."""
    if isinstance(body, Editable):
        body.etag = etag_of(body)
        return {"ETag": body.etag}
    for part in body.items if isinstance(body, Page) else astuple(body) if isinstance(body, Struct) else ():
        if isinstance(part, Editable):
            part.etag = etag_of(part)
    return {}


def json_response(status: int, body: Any, headers: dict[str, str]) -> JsonObject:
    return {"statusCode": status, "headers": {"Content-Type": JSON, **headers}, "body": exact.dumps(body).decode()}


def file_response(file: File, headers: dict[str, str]) -> JsonObject:
    headers = {"Content-Type": file.content_type, **headers, **file.headers}
    if file.filename:
        headers["Content-Disposition"] = attachment(file.filename)
    body = base64.b64encode(file.content).decode()
    return {"statusCode": file.status, "headers": headers, "body": body, "isBase64Encoded": True}
