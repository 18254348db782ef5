"""What a condition can read."""

from collections.abc import Callable, Iterable, Iterator
from zoneinfo import ZoneInfo

from msgspec import Struct

from signoff_core.conditions.tree import Path
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.schemas import target

DATE_FORMATS = ("date", "date-time")


class Starter(Struct, frozen=True):
    id: str | None
    department: str | None
    roles: tuple[str, ...]


class Scope(Struct, frozen=True):
    data: Json
    starter: Callable[[], Starter]
    """Called only when a condition reads `$starter`, because it costs a read of the store."""
    schema: JsonObject | None = None
    """Tells which fields hold dates."""
    zone: ZoneInfo | None = None


def lookup(data: Json, path: Iterable[str]) -> Json:
    """The value at a path, or None when it is absent."""
    for name in path:
        data = data.get(name) if isinstance(data, dict) else None
    return data


def has_date_format(root: JsonObject | None, path: Path) -> bool:
    if root is None:
        return False
    schemas: list[Json] = [root]
    for name in path:
        schemas = [lookup(part, ("properties", name)) for part in variants(root, schemas)]
    return any(part.get("format") in DATE_FORMATS for part in variants(root, schemas))


def variants(root: JsonObject, schemas: Iterable[Json]) -> Iterator[JsonObject]:
    """The schemas, and every schema that they may apply to the same value."""
    pending = list(schemas)
    seen: dict[int, JsonObject] = {}
    while pending:
        schema = pending.pop()
        if not isinstance(schema, dict) or id(schema) in seen:
            continue
        seen[id(schema)] = schema
        yield schema
        if "$ref" in schema:
            pending.append(target(root, schema["$ref"]))
        pending += [part for key in ("allOf", "anyOf", "oneOf") for part in schema.get(key, ())]
        pending += [schema.get("then"), schema.get("else"), *schema.get("dependentSchemas", {}).values()]
