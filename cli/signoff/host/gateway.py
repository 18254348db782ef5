"""HTTP to and from the events of API Gateway's payload format 2.0."""

import base64
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, unquote

import msgspec

from signoff.host.template import route_for
from signoff_core.http.dialects import V1
from signoff_core.model.errors import SignoffError
from signoff_core.store.ids import new_id

_TEXT_TYPES = ("application/json", "text/", "application/xml")


class Reply(NamedTuple):
    status: int
    headers: dict[str, str]
    """By lower-case name."""
    body: bytes


def json_reply(status: int, document: object) -> Reply:
    return Reply(status, {"content-type": "application/json"}, msgspec.json.encode(document))


def refusal(error: SignoffError) -> Reply:
    """In the error body of `/v1`, for what the host answers itself."""
    request_id = new_id()
    reply = json_reply(error.status, V1.failure(request_id, error))
    reply.headers.update({"x-request-id": request_id, "cache-control": "no-store", "x-content-type-options": "nosniff"})
    return reply


def joined(pairs: Iterable[tuple[str, str]], separator: str) -> dict[str, str]:
    """A repeated name gets one value."""
    values: dict[str, str] = {}
    for name, value in pairs:
        values[name] = f"{values[name]}{separator}{value}" if name in values else value
    return values


def http_event(method: str, target: str, headers: Mapping[str, str], body: bytes, now: int) -> tuple[str, Any]:
    """The function that serves the request, and its event, without the gateway's own request id."""
    encoded, _, query = target.partition("?")
    # Despite its name, the gateway's `rawPath` is decoded, and routes are chosen after that.
    path = unquote(encoded)
    route, parameters = route_for(method, path)
    event: dict[str, Any] = {
        "version": "2.0",
        "routeKey": route.key,
        "rawPath": path,
        "rawQueryString": query,
        "headers": dict(headers),
        "requestContext": {
            "http": {"method": method, "path": path, "protocol": "HTTP/1.1", "sourceIp": "127.0.0.1"},
            "routeKey": route.key,
            "stage": "$default",
            "timeEpoch": now,
        },
        "isBase64Encoded": False,
    }
    if "cookie" in headers:
        event["cookies"] = event["headers"].pop("cookie").split("; ")
    if query:
        event["queryStringParameters"] = joined(parse_qsl(query, keep_blank_values=True), ",")
    if parameters:
        event["pathParameters"] = parameters
    if body:
        as_text = body.isascii() and headers.get("content-type", "").startswith(_TEXT_TYPES)
        event["body"] = (body if as_text else base64.b64encode(body)).decode()
        event["isBase64Encoded"] = not as_text
    return route.function, event


def http_reply(result: Mapping[str, Any]) -> Reply:
    body = result.get("body") or ""
    return Reply(
        result["statusCode"],
        {name.lower(): value for name, value in result.get("headers", {}).items()},
        base64.b64decode(body) if result.get("isBase64Encoded") else body.encode(),
    )
