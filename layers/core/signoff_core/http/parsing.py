"""Strict reading of a request's body, query and idempotency key."""

import base64
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl

import msgspec

from signoff_core.http.replies import JSON
from signoff_core.model import exact, limits
from signoff_core.model.choices import with_choices
from signoff_core.model.errors import BodyTooLarge, InvalidArgument, UnsupportedMediaType
from signoff_core.model.exact import Json, JsonObject
from signoff_core.wire.patterns import explained

KEY_PATTERN = "^[!-~]{1,128}$"
_LONGEST_MESSAGE = 500


def raw_body(event: JsonObject) -> bytes:
    body: str = event.get("body") or ""
    return base64.b64decode(body) if event.get("isBase64Encoded") else body.encode(errors="surrogatepass")


def json_body(raw: bytes, headers: Mapping[str, str]) -> Json:
    """No body at all reads as `{}`."""
    if len(raw) > limits.BODY_BYTES:
        raise BodyTooLarge(f"The body passes the limit of {limits.BODY_BYTES // 1024} KiB")
    if not raw:
        return {}
    media_type, _, parameters = headers.get("content-type", "").lower().partition(";")
    if media_type.strip() != JSON or re.search(r'charset=(?!"?utf-?8)', parameters):
        raise UnsupportedMediaType(f"Send the body in UTF-8, with Content-Type: {JSON}")
    return exact.parse_strict(raw)


def typed_body(document: Json, kind: Any) -> Any:
    try:
        return exact.convert(document, kind)
    except msgspec.ValidationError as error:
        raise InvalidArgument(f"Invalid body: {explained(error)}"[:_LONGEST_MESSAGE]) from None


def typed_query(text: str, kind: Any) -> Any:
    """A parameter with an empty value counts as absent, as a form sends it."""
    values: dict[str, str] = {}
    for name, value in parse_qsl(text, keep_blank_values=True):
        if name in values:
            raise InvalidArgument(f"The query parameter {name[:100]!r} is given twice")
        values[name] = value
    known = kind.__struct_encode_fields__
    try:
        return msgspec.convert({n: v for n, v in values.items() if v or n not in known}, kind, strict=False)
    except msgspec.ValidationError as error:
        raise InvalidArgument(f"Invalid query: {with_choices(explained(error), kind)}"[:_LONGEST_MESSAGE]) from None


def idempotency_key(headers: Mapping[str, str], required: bool) -> str | None:
    key = headers.get("idempotency-key")
    if (required or key is not None) and not re.fullmatch(KEY_PATTERN, key or ""):
        raise InvalidArgument("Send one Idempotency-Key header of 1 to 128 visible ASCII characters")
    return key
