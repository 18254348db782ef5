"""The OpenAPI 3.1 document, from the handlers' signatures."""

import inspect
from collections.abc import Mapping
from typing import Any, get_args, get_origin

import msgspec
import msgspec.inspect

from signoff_core.http.api import Api
from signoff_core.http.parsing import KEY_PATTERN
from signoff_core.http.replies import JSON, Reply
from signoff_core.http.routes import Route
from signoff_core.model import limits
from signoff_core.model.exact import Json, JsonObject
from signoff_core.wire.common import Editable
from signoff_core.wire.reviews import HeldForReview

_REF = "#/components/schemas/"
_ID = {"type": "string", "minLength": 1, "maxLength": limits.ID_CHARACTERS}


def document(apis: Mapping[str, Api], version: str) -> JsonObject:
    routes = [(tag, route) for tag, api in apis.items() for route in api.routes]
    kinds = list(dict.fromkeys(kind for _, route in routes for kind in _models(route).values()))
    refs, components = msgspec.json.schema_components(kinds, ref_template=_REF + "{name}")
    _mark_times(kinds, components)
    schemas = dict(zip(kinds, refs, strict=True))
    paths: JsonObject = {}
    for tag, route in sorted(routes, key=lambda pair: (pair[1].path, pair[1].method)):
        parts = {name: schemas[kind] for name, kind in _models(route).items()}
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(tag, route, parts, components)
        components[route.dialect.error_name] = route.dialect.error_schema
    return {
        "openapi": "3.1.0",
        "info": {"title": "Signoff", "version": version},
        "security": [{"bearer": []}],
        "paths": exact_numbers(paths),
        "components": {
            "schemas": exact_numbers(dict(sorted(components.items()))),
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
        },
    }


def exact_numbers(schema: Json) -> Json:
    """msgspec describes a Decimal as a string; ours travel as numbers."""
    if isinstance(schema, list):
        return [exact_numbers(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    if schema.get("format") == "decimal":
        return {**{key: value for key, value in schema.items() if key != "format"}, "type": "number"}
    return {key: exact_numbers(part) for key, part in schema.items()}


def _mark_times(kinds: list[Any], components: JsonObject) -> None:
    """msgspec gives a datetime its format only where the field demands an offset. Ours all have one."""
    pending: list[msgspec.inspect.Type] = list(msgspec.inspect.multi_type_info(kinds))
    seen = set()
    for kind in pending:
        if isinstance(kind, msgspec.inspect.StructType) and kind.cls not in seen:
            seen.add(kind.cls)
            for field in kind.fields:
                choices = getattr(field.type, "types", (field.type,))
                if any(isinstance(choice, msgspec.inspect.DateTimeType) for choice in choices):
                    schema = components[kind.cls.__name__]["properties"][field.encode_name]
                    for choice in schema.get("anyOf", [schema]):
                        choice.update({"format": "date-time"} if choice["type"] == "string" else {})
            pending += (field.type for field in kind.fields)
        pending += getattr(kind, "types", ())
        pending += (getattr(kind, part) for part in ("type", "item_type", "value_type") if hasattr(kind, part))


def _models(route: Route) -> dict[str, Any]:
    models: dict[str, Any] = {name: route.hints[name] for name in ("query", "body") if name in route.hints}
    if route.consumes:
        del models["body"]
    if route.on_review:
        models["held"] = HeldForReview
    if not route.produces:
        reply = route.hints["return"]
        models["reply"] = get_args(reply)[0] if get_origin(reply) is Reply else reply
    return models


def _operation(tag: str, route: Route, schemas: JsonObject, components: JsonObject) -> JsonObject:
    summary, _, description = (inspect.getdoc(route.handler) or "").partition("\n\n")
    needs = f"Needs `{route.needs}`." if route.needs else ""
    operation: JsonObject = {
        "operationId": route.handler.__name__,
        "tags": [tag],
        "summary": summary,
        "description": f"{description} {needs}".strip(),
        "parameters": _parameters(route, _resolved(schemas.get("query"), components)),
        "responses": _responses(route, schemas),
    }
    if route.authenticator is None:
        operation["security"] = []
    if route.consumes:
        content = {media_type: {"schema": schema} for media_type, schema in route.consumes.items()}
        operation["requestBody"] = {"required": True, "content": content}
    elif "body" in schemas:
        required = bool(_resolved(schemas["body"], components).get("required"))
        operation["requestBody"] = {"required": required, "content": {JSON: {"schema": schemas["body"]}}}
    return operation


def _resolved(schema: JsonObject | None, components: JsonObject) -> JsonObject:
    return components.get((schema or {}).get("$ref", "").removeprefix(_REF), {})  # type: ignore[no-any-return]


def _parameters(route: Route, query: JsonObject) -> list[JsonObject]:
    found = [_parameter("path", name, True, _path_schema(route.hints[name])) for name in route.parameters]
    for name, schema in query.get("properties", {}).items():
        found.append(_parameter("query", name, name in query.get("required", ()), schema))
    if route.needs_key:
        found.append(_parameter("header", "Idempotency-Key", True, {"type": "string", "pattern": KEY_PATTERN}))
    if route.authenticator:
        found.append(_parameter("header", "Act-As-User", False, _ID))
    if route.conditional:
        found.append(_parameter("header", "If-Match", False, {"type": "string"}))
    for name, required in (route.headers or {}).items():
        found.append(_parameter("header", name, required, {"type": "string"}))
    return found


def _path_schema(hint: Any) -> JsonObject:
    return {"enum": list(get_args(hint))} if get_args(hint) else _ID


def _parameter(place: str, name: str, required: bool, schema: JsonObject) -> JsonObject:
    return {"in": place, "name": name, "required": required, "schema": schema}


def _held(route: Route, schemas: JsonObject) -> JsonObject:
    content = {JSON: {"schema": route.dialect.success_schema(schemas["held"])}}
    return {"description": "Nothing has changed yet: the change waits for its review", "content": content}


def _responses(route: Route, schemas: JsonObject) -> JsonObject:
    content: JsonObject = {media_type: {} for media_type in route.produces}
    content = content or {JSON: {"schema": route.dialect.success_schema(schemas["reply"])}}
    error = {JSON: {"schema": {"$ref": _REF + route.dialect.error_name}}}
    done: JsonObject = {"content": content}
    reply = _models(route).get("reply")
    if isinstance(reply, type) and issubclass(reply, Editable):
        done["headers"] = {"ETag": {"description": "For `If-Match`", "schema": {"type": "string"}}}
    stale = {"description": "Changed since `If-Match` was read, or refused for another conflict", "content": error}
    return {
        "200": {"description": "Done" if route.status == 200 else "Already done", **done},
        str(route.status): {"description": "Done", **done},
        **({"202": _held(route, schemas)} if route.on_review else {}),
        **({"409": stale} if route.conditional else {}),
        "default": {"description": "Refused", "content": error},
    }
