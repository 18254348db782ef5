"""A function's routes. Errors become HTTP here and nowhere else."""

from bisect import insort
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, Unpack

from signoff_core import telemetry
from signoff_core.http import parsing
from signoff_core.http.dialects import PACKAGES, V1, Dialect
from signoff_core.http.replies import File, Reply, add_etags, file_response, json_response
from signoff_core.http.routes import Options, Route
from signoff_core.model.errors import (
    MethodNotAllowed,
    NotFound,
    PermissionDenied,
    SignoffError,
    Unauthenticated,
    Unavailable,
)
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.ports import deadline
from signoff_core.ports.messaging import DeliveryFault
from signoff_core.ports.table import Contention, StoreFault, StoreFull
from signoff_core.services.common.call import Call, Idempotency, PublicCall
from signoff_core.services.common.runner import fingerprint
from signoff_core.services.common.waiting import NotYet
from signoff_core.services.resources.control import NeedsReview
from signoff_core.store.ids import new_id
from signoff_core.wire.common import Strict
from signoff_core.wiring import runtime_for

F = TypeVar("F", bound=Callable[..., Any])


class Api:
    def __init__(self, dialect: Dialect = V1) -> None:
        self.dialect = dialect
        self.routes: list[Route] = []
        self._by_shape: dict[tuple[str, int], list[Route]] = {}
        """By method and number of segments."""

    def get(self, path: str, **options: Unpack[Options]) -> Callable[[F], F]:
        return self._add("GET", path, options)

    def post(self, path: str, **options: Unpack[Options]) -> Callable[[F], F]:
        return self._add("POST", path, options)

    def put(self, path: str, **options: Unpack[Options]) -> Callable[[F], F]:
        return self._add("PUT", path, options)

    def patch(self, path: str, **options: Unpack[Options]) -> Callable[[F], F]:
        return self._add("PATCH", path, options)

    def delete(self, path: str, **options: Unpack[Options]) -> Callable[[F], F]:
        return self._add("DELETE", path, options)

    def __call__(self, event: JsonObject, context: Any) -> JsonObject:
        request_id, dialect = new_id(), self.dialect
        headers = {"X-Request-Id": request_id, "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
        method, path = event["requestContext"]["http"]["method"], event["rawPath"]
        try:
            route, parameters = self._find(method, path, event.get("rawQueryString", ""))
            dialect = route.dialect
            with deadline.of_invocation(context):
                result = _handle(route, parameters | _arguments(route, parameters, event, context, request_id))
            response = _render(route, result, request_id, headers)
        except Exception as caught:
            error = _refusal(caught, request_id)
            headers |= {"Content-Type": dialect.media_type, **_advice(error)}
            response = json_response(error.status, dialect.failure(request_id, error), headers)
        telemetry.info("call", request_id=request_id, method=method, path=path, status=response["statusCode"])
        return response

    def _add(self, method: str, path: str, options: Options) -> Callable[[F], F]:
        def register(handler: F) -> F:
            stated: dict[str, Any] = {"dialect": self.dialect, **options}
            route = Route(method, path, handler, **stated)
            for routes in (self.routes, self._by_shape.setdefault((method, len(route.segments)), [])):
                # A fixed segment wins over a parameter.
                insort(routes, route, key=lambda each: len(each.parameters))
            return handler

        return register

    def _find(self, method: str, path: str, query: str) -> tuple[Route, dict[str, str]]:
        """The gateway has decoded `path`, so it is not decoded again."""
        segments, stated = path.split("/"), parsing.path_values(query)
        for route in self._by_shape.get((method, len(segments)), ()):
            if (parameters := route.match(segments, stated)) is not None:
                return route, parameters
        if allowed := [route.method for route in self.routes if route.match(segments, stated) is not None]:
            raise MethodNotAllowed(msg("http.method", methods=allowed), allow=allowed)
        raise NotFound(msg("http.no_route"))


def _handle(route: Route, arguments: dict[str, Any]) -> Any:
    try:
        return route.handler(**arguments)
    except NeedsReview as needed:
        if route.on_review is None:
            raise
        return Reply(route.on_review(arguments["call"], needed), status=202)


def _arguments(
    route: Route, parameters: dict[str, str], event: JsonObject, context: Any, request_id: str
) -> dict[str, Any]:
    runtime = runtime_for(context)
    headers = parsing.headers(event)
    if route.authenticator is None:
        return _public_arguments(route, event, PublicCall(runtime, request_id, headers))
    prefetch = partial(route.prefetch, **parameters) if route.prefetch else lambda _: None
    session, caller = route.authenticator(runtime, headers, prefetch)
    if route.needs:
        caller.require(route.needs)
    if session.definitions is not None and route.is_namespace_wide:
        raise PermissionDenied(msg("auth.limited_to_definitions"))
    query = parsing.typed_query(event.get("rawQueryString", ""), route.hints.get("query", Strict), parameters)
    arguments = {"query": query}
    idempotency = None
    if route.consumes:
        arguments["body"] = parsing.raw_body(event)
    elif route.method != "GET":
        document = parsing.json_body(parsing.raw_body(event), headers)
        # The package routes have their own rule for the key, and their own error code.
        key = None if route.dialect is PACKAGES else parsing.idempotency_key(headers, route.needs_key)
        arguments["body"] = parsing.typed_body(document, route.hints.get("body", Strict))
        idempotency = Idempotency(key, fingerprint(document)) if key else None
    arguments["call"] = Call(session, caller, request_id, idempotency, headers)
    return {name: value for name, value in arguments.items() if name in route.hints}


def _public_arguments(route: Route, event: JsonObject, public: PublicCall) -> dict[str, Any]:
    arguments: dict[str, Any] = {"runtime": public.runtime, "public": public}
    if "query" in route.hints:
        arguments["query"] = parsing.typed_query(event.get("rawQueryString", ""), route.hints["query"], {})
    if route.consumes:
        arguments["body"] = parsing.raw_body(event)
    elif "body" in route.hints:
        document = parsing.json_body(parsing.raw_body(event), public.headers)
        arguments["body"] = parsing.typed_body(document, route.hints["body"])
    return {name: value for name, value in arguments.items() if name in route.hints}


def _render(route: Route, result: Any, request_id: str, headers: dict[str, str]) -> JsonObject:
    if isinstance(result, File):
        return file_response(result, headers)
    reply = result if isinstance(result, Reply) else Reply(result)
    status = reply.status or (200 if getattr(reply.body, "deduplicated", False) else route.status)
    headers = headers | add_etags(reply.body) | reply.headers
    return json_response(status, route.dialect.success(request_id, reply.body), headers)


def _refusal(error: Exception, request_id: str) -> SignoffError:
    if isinstance(error, SignoffError) and error.status < 500:
        return error
    if isinstance(error, NotYet):
        telemetry.log().warning("call put off", request_id=request_id, reason=error.message)
        return error
    telemetry.log().exception("call failed", request_id=request_id)
    if isinstance(error, SignoffError):
        return error
    if isinstance(error, StoreFull):
        return Unavailable(msg("store.full"))
    if isinstance(error, Contention | StoreFault | DeliveryFault):
        return Unavailable(msg("http.store_silent"))
    return SignoffError(msg("http.internal", request_id=request_id))


def _advice(error: SignoffError) -> dict[str, str]:
    if isinstance(error, MethodNotAllowed):
        return {"Allow": ", ".join(error.details["allow"])}
    return {"WWW-Authenticate": "Bearer"} if isinstance(error, Unauthenticated) else {}
