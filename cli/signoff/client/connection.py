"""One call: its headers, its retries, its envelope and its errors."""

import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any, TypedDict, TypeVar, Unpack

import httpx
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_random_exponential

from signoff.client import encoding
from signoff.client.decoding import build
from signoff.client.errors import CallError, HeldForReview, NetworkError, Unavailable, Unreachable, refusal
from signoff.client.paging import Listing
from signoff_core.model import exact
from signoff_core.model.exact import Json
from signoff_core.wire.common import Page
from signoff_core.wire.reviews import PendingChange

T = TypeVar("T")

_FIRST_PAUSE_SECONDS = 0.25
_LONGEST_PAUSE_SECONDS = 4


class Parts(TypedDict, total=False):
    body: Any
    """Sent as JSON."""
    files: Mapping[str, Any]
    """Sent as a multipart form, as httpx takes it."""
    query: Mapping[str, Any]
    headers: Mapping[str, str | None]
    etag: str | None
    """Sent as `If-Match`."""
    key: str | None
    """A command's idempotency key. With none, one is made."""
    retry: bool
    """False for a call that must not be repeated without its caller's knowledge."""


@dataclass(frozen=True)
class Connection:
    """A `route` is a method and a path as in the OpenAPI document, and `values` fill the path's parameters."""

    http: httpx.Client
    headers: Mapping[str, str]
    retries: int

    def call(self, route: str, reply: type[T], *values: str, **parts: Unpack[Parts]) -> T:
        request = self._request(route, values, parts)
        with _under_key(request.headers.get("idempotency-key")):
            response = self._send_with_retries(request, parts)
            document = _json(response)
            match response.status_code, document:
                case httpx.codes.ACCEPTED, {"data": {"change": change}}:
                    raise HeldForReview(build(change, PendingChange))
            try:
                # The package routes have no envelope, and the other two keep their result in `data`.
                result: T = build(document if " /api/" in route else document["data"], reply)
            except (TypeError, ValueError, KeyError) as error:
                raise NetworkError(f"The reply from {self.http.base_url} is not Signoff's") from error
            return result

    def content(self, route: str, *values: str, **parts: Unpack[Parts]) -> bytes:
        """Call a route that answers with a file."""
        request = self._request(route, values, parts)
        with _under_key(request.headers.get("idempotency-key")):
            return self._send_with_retries(request, parts).content

    def listing(self, route: str, item: type[T], *values: str, **query: Any) -> Listing[T]:
        def fetch(limit: int, cursor: str | None) -> Page[T]:
            page = Page[item]  # type: ignore[valid-type]
            return self.call(route, page, *values, query={**query, "limit": limit, "cursor": cursor})

        return Listing(fetch)

    def follow(self, method: str, url: str, **content: Any) -> bytes:
        """Use a signed address. It may be another host's, so it does not get the token."""
        return self._send(self.http.build_request(method, url, **content)).content

    def copy(self, url: str, file: IO[bytes]) -> None:
        """Like `follow`, for a download that may be larger than memory."""
        try:
            with self.http.stream("GET", url) as response:
                file.writelines(response.raise_for_status().iter_bytes())
        except httpx.HTTPError as error:
            raise NetworkError(f"The download failed: {type(error).__name__}") from error

    def _request(self, route: str, values: tuple[str, ...], parts: Parts) -> httpx.Request:
        method, template = route.split()
        headers = {**self.headers, **parts.get("headers", {}), "If-Match": parts.get("etag")}
        if method != "GET":
            key = parts.get("key")
            headers["Idempotency-Key"] = uuid.uuid4().hex if key is None else key
        if "body" in parts:
            headers["Content-Type"] = "application/json"
        path, moved = encoding.path(template, values)
        return self.http.build_request(
            method,
            path,
            params=encoding.query(parts.get("query", {})) | moved,
            headers=[(name.encode(), encoding.header(name, text)) for name, text in encoding.given(**headers).items()],
            content=encoding.body(parts["body"]) if "body" in parts else None,
            files=parts.get("files"),
        )

    def _send_with_retries(self, request: httpx.Request, parts: Parts) -> httpx.Response:
        """The same request is sent each time, so its idempotency key makes the command happen once."""
        failures: list[BaseException | None] = []
        retrying = Retrying(
            retry=retry_if_exception_type((NetworkError, Unavailable)),
            stop=stop_after_attempt(1 + (self.retries if parts.get("retry", True) else 0)),
            wait=wait_random_exponential(_FIRST_PAUSE_SECONDS, max=_LONGEST_PAUSE_SECONDS),
            before_sleep=lambda state: failures.append(state.outcome.exception() if state.outcome else None),
            reraise=True,
        )
        try:
            return retrying(self._send, request)
        except Unreachable as error:
            # If an earlier attempt got through, the command may have happened.
            raise next(
                (each for each in failures if each and not isinstance(each, Unreachable)), error
            ) from error.__cause__

    def _send(self, request: httpx.Request) -> httpx.Response:
        try:
            response = self.http.send(request)
        except httpx.RequestError as error:
            origin = f"{request.url.scheme}://{request.url.netloc.decode()}"
            kind = Unreachable if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout) else NetworkError
            raise kind(f"No reply from {origin}: {str(error) or type(error).__name__}") from error
        if response.status_code == httpx.codes.SEE_OTHER:
            return self._send(self.http.build_request("GET", response.headers["location"]))
        if not response.is_success:
            raise refusal(response.status_code, _json(response))
        return response


class Resource:
    """The calls on one kind of thing."""

    def __init__(self, api: Connection) -> None:
        self._api = api


def _json(response: httpx.Response) -> Json:
    try:
        return exact.loads(response.content)
    except ValueError:
        return None


@contextmanager
def _under_key(key: str | None) -> Iterator[None]:
    try:
        yield
    except CallError as error:
        error.idempotency_key = key
        raise
