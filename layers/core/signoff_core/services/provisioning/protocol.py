"""Reading and writing SCIM messages, with the tolerance that Entra and Okta need."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import msgspec
from pydantic import ValidationError
from scim2_models import Context, Error, PatchOp, Resource, SCIMException, ScimPolicy, SearchRequest
from scim2_models.path.expressions import CompareOperator, Comparison, LogicalExpr, LogicalOperator

from signoff_core.model import limits
from signoff_core.model.errors import BodyTooLarge, InvalidArgument, NotFound, StateConflict
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg

R = TypeVar("R", bound=Resource[Any])

ROOT = "/scim/v2"
MOST_RESULTS = 200

_POLICY = ScimPolicy(
    unknown=ScimPolicy.Unknown.ignore,
    remove_value_as_filter=ScimPolicy.RemoveValue.apply,
    unmatched_path_filter=ScimPolicy.UnmatchedPathFilter.create,
)
_LIST = "urn:ietf:params:scim:api:messages:2.0:ListResponse"


@contextmanager
def tolerantly() -> Iterator[None]:
    """Apply our policy to the library, and turn its complaints into refusals."""
    try:
        with _POLICY:
            yield
    except (ValidationError, SCIMException) as error:
        found = error.to_error() if isinstance(error, SCIMException) else Error.from_validation_errors(error)[0]
        raise InvalidArgument(msg("scim.invalid", text=str(found.detail)[:480]), scim_type=found.scim_type) from None


def document(body: bytes) -> JsonObject:
    if len(body) > limits.BODY_BYTES:
        raise BodyTooLarge(msg("http.too_large", most=limits.BODY_BYTES))
    try:
        return msgspec.json.decode(body, type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InvalidArgument(msg("scim.invalid", text=str(error)), scim_type="invalidSyntax") from None


def patched(resource: R, changes: JsonObject) -> R:
    result = resource.model_copy(deep=True)
    kind: Any = PatchOp
    kind[type(resource)].model_validate(changes, scim_ctx=Context.RESOURCE_PATCH_REQUEST).patch(result)
    return result


def search_request(model: Any, parameters: JsonObject) -> SearchRequest[Any]:
    kind: Any = SearchRequest
    request: SearchRequest[Any] = kind[model].model_validate(parameters)
    return request


def window(request: SearchRequest[Any]) -> slice:
    start = request.start_index_0 or 0
    return slice(start, start + min(MOST_RESULTS, 100 if request.count is None else request.count))


def required_values(request: SearchRequest[Any]) -> dict[str, str]:
    """Return the attributes, in lower case, that the filter sets equal to a text. They let a search use an index."""
    pending, found = [request.filter.ast] if request.filter else [], {}
    for node in pending:
        if isinstance(node, LogicalExpr) and node.op == LogicalOperator.and_:
            pending += node.terms
        elif isinstance(node, Comparison) and node.op == CompareOperator.eq and isinstance(node.value, str):
            found[str(node.attr_path).lower()] = node.value
    return found


def shown(resource: Resource[Any], request: SearchRequest[Any] | None = None) -> JsonObject:
    return resource.model_dump(scim_ctx=Context.RESOURCE_QUERY_RESPONSE, response_parameters=request)


def listing(resources: Sequence[Resource[Any]], total: int, request: SearchRequest[Any] | None = None) -> JsonObject:
    return {
        "schemas": [_LIST],
        "totalResults": total,
        "startIndex": (request and request.start_index) or 1,
        "itemsPerPage": len(resources),
        "Resources": [shown(resource, request) for resource in resources],
    }


def missing(resource_id: str) -> NotFound:
    return NotFound(msg("scim.missing", id=resource_id))


def taken(name: str) -> StateConflict:
    return StateConflict(msg("scim.taken", name=name), scim_type="uniqueness")
