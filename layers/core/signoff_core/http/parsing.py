"""Strict reading of a request's body, query and idempotency key."""

import base64
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl

import msgspec

from signoff_core.http.replies import JSON
from signoff_core.model import decoding, exact, limits
from signoff_core.model.choices import with_choices
from signoff_core.model.errors import BodyTooLarge, InvalidArgument, UnsupportedMediaType
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import msg
from signoff_core.wire.paths import QUERY_PREFIX
from signoff_core.wire.patterns import IN_WORDS, explained

KEY_PATTERN = "^[!-~]{1,128}$"
_KEY = re.compile(KEY_PATTERN)
_OTHER_CHARSET = re.compile(r'charset=(?!"?utf-?8)')
_LONGEST_MESSAGE = 480


def headers(event: JsonObject) -> dict[str, str]:
    """By lower-case name. The gateway takes the cookies out of their header, and here they go back in."""
    found = {name.lower(): value for name, value in (event.get("headers") or {}).items()}
    if cookies := event.get("cookies"):
        found["cookie"] = "; ".join(cookies)
    return found


def raw_body(event: JsonObject) -> bytes:
    body: str = event.get("body") or ""
    return base64.b64decode(body) if event.get("isBase64Encoded") else body.encode(errors="surrogatepass")


def json_body(raw: bytes, headers: Mapping[str, str]) -> Json:
    """No body at all reads as `{}`."""
    if len(raw) > limits.BODY_BYTES:
        raise BodyTooLarge(msg("http.too_large", most=limits.BODY_BYTES))
    if not raw:
        return {}
    media_type, _, parameters = headers.get("content-type", "").lower().partition(";")
    if media_type.strip() != JSON or _OTHER_CHARSET.search(parameters):
        raise UnsupportedMediaType(msg("http.media_type", type=JSON))
    return exact.parse_strict(raw)


def typed_body(document: Json, kind: Any) -> Any:
    try:
        return exact.convert(document, kind)
    except msgspec.ValidationError as error:
        raise _invalid("body", explained(error), error) from None


def path_values(query: str) -> dict[str, str]:
    """The path parameters that were sent in the query."""
    if not query:
        return {}
    pairs = parse_qsl(query, keep_blank_values=True)
    return {name.removeprefix(QUERY_PREFIX): value for name, value in pairs if name.startswith(QUERY_PREFIX)}


def typed_query(text: str, kind: Any, parameters: Mapping[str, str]) -> Any:
    """A parameter with an empty value counts as absent, as a form sends it. The path's `parameters` are left out."""
    try:
        return msgspec.convert(_query_values(text, kind, parameters) if text else {}, kind, strict=False)
    except msgspec.ValidationError as error:
        raise _invalid("query", with_choices(explained(error), kind), error) from None


def _query_values(text: str, kind: Any, parameters: Mapping[str, str]) -> dict[str, str]:
    values: dict[str, str] = {}
    for name, value in parse_qsl(text, keep_blank_values=True):
        if name in values:
            raise InvalidArgument(msg("http.parameter_twice", name=name[:100]))
        values[name] = value
    used, known = {(QUERY_PREFIX + name, value) for name, value in parameters.items()}, kind.__struct_encode_fields__
    return {name: value for name, value in values.items() if (name, value) not in used and (value or name not in known)}


def _invalid(what: str, text: str, error: msgspec.ValidationError) -> InvalidArgument:
    cause, field = decoding.explain(error, patterns=IN_WORDS)
    return InvalidArgument(msg("http.invalid", what=what, text=text[:_LONGEST_MESSAGE], cause=cause), field=field)


def idempotency_key(headers: Mapping[str, str], required: bool) -> str | None:
    key = headers.get("idempotency-key")
    if (required or key is not None) and not _KEY.fullmatch(key or ""):
        raise InvalidArgument(msg("http.key_needed"))
    return key
