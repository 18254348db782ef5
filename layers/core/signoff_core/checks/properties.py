"""The fields that a JSON Schema names."""

from collections.abc import Sequence

from signoff_core.model import schemas
from signoff_core.model.exact import Json, JsonObject

_COMBINED = ("allOf", "anyOf", "oneOf")
_CONDITIONAL = ("then", "else")


def properties(root: JsonObject, schema: Json) -> dict[str, Json] | None:
    """Each named field's schema, or None when the schema leaves the names open."""
    found: dict[str, Json] = {}
    seen: set[int] = set()
    pending = [schema]
    while pending:
        if id(stated := pending.pop()) in seen:
            continue
        seen.add(id(stated))
        part = schemas.resolve(root, stated)
        if part.get("patternProperties") or part.get("additionalProperties", False) is not False:
            return None
        for key, field in part.get("properties", {}).items():
            # Alternatives may give one field different types.
            found[key] = field if found.get(key, field) == field else True
        pending += [branch for key in _COMBINED for branch in part.get(key, ())]
        pending += [*(part[key] for key in _CONDITIONAL if key in part), *part.get("dependentSchemas", {}).values()]
    return found or None


def types(root: JsonObject, schema: Json) -> set[str]:
    """The JSON types that a schema allows; empty when it does not say."""
    stated = schemas.resolve(root, schema).get("type", [])
    return {stated} if isinstance(stated, str) else set(stated)


def descend(root: JsonObject, schema: Json, path: Sequence[str]) -> Json:
    """The schema of the field at the path: True when it is left open, None when there is no such field."""
    for key in path:
        if (allowed := types(root, schema)) and "object" not in allowed:
            return None
        named = properties(root, schema)
        if named is None:
            return True
        if key not in named:
            return None
        schema = named[key]
    return schema
