"""What a condition can read."""

from collections.abc import Callable, Iterable, Iterator
from zoneinfo import ZoneInfo

from msgspec import Struct

from signoff_core.conditions.tree import Outside, Path
from signoff_core.model.calendars import PLAIN_WEEK, Calendar
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.people import User
from signoff_core.model.schemas import target

ITEM = ""
"""The step of a path that stands for any item of a list. No field that a condition can read has this name."""
DATE_FORMATS = ("date", "date-time")


def fact_of(user: User | None, name: str) -> Json:
    """Return `$starter.NAME` or `$approver.NAME`."""
    if name.startswith("attributes."):
        return user and user.attributes.get(name.removeprefix("attributes."))
    return list(user.roles if user else ()) if name == "roles" else getattr(user, name, None)


def nothing_outside(_: Outside) -> Json:
    return None


def _example_week(_: str) -> Calendar:
    return Calendar(PLAIN_WEEK)


class Scope(Struct, frozen=True):
    data: Json
    outside: Callable[[Outside], Json] = nothing_outside
    """Called only when a condition reads a person, a total or a table, because that costs a read of the store."""
    schema: JsonObject | None = None
    """Tells which fields hold dates."""
    zone: ZoneInfo | None = None
    rows: tuple[tuple[Path, Json], ...] = ()
    """The rows that a function is working through, innermost first, each with its list's path."""
    calendar: Callable[[str], Calendar] = _example_week
    """The default serves the publish checks, which only make up examples."""

    def locate(self, path: Path) -> tuple[Path, Json]:
        """Return a field's path in the schema, and its value."""
        for holder, row in self.rows:
            if (isinstance(row, dict) and path[0] in row) or _schemas_at(self.schema, (*holder, ITEM, path[0])):
                return (*holder, ITEM, *path), lookup(row, path)
        return path, lookup(self.data, path)


def lookup(data: Json, path: Iterable[str]) -> Json:
    """The value at a path, or None when it is absent."""
    for name in path:
        data = data.get(name) if isinstance(data, dict) else None
    return data


def has_date_format(root: JsonObject | None, path: Path) -> bool:
    return any(part.get("format") in DATE_FORMATS for part in _schemas_at(root, path))


def _schemas_at(root: JsonObject | None, path: Path) -> list[JsonObject]:
    if root is None:
        return []
    schemas: list[Json] = [root]
    for name in path:
        schemas = [
            lookup(part, ("items",) if name == ITEM else ("properties", name)) for part in variants(root, schemas)
        ]
    return list(variants(root, schemas))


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
