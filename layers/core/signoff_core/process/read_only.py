"""The `readOnly` fields of an input, which steps and programs fill and a starter does not."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from signoff_core.conditions.scope import lookup, variants
from signoff_core.model import exact, patterns
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import msg

_Path: TypeAlias = tuple[str | int, ...]
_ANY_ROW = -1


class _Held(NamedTuple):
    """A value at a read-only place."""

    place: _Path
    """With `_ANY_ROW` for a position in a list, since rows may be reordered."""
    content: bytes
    path: _Path
    is_default: bool


def require_unchanged(schema: JsonObject | None, before: Json, after: Json) -> None:
    """Refuse data in which a read-only value was set, changed or cleared. Stating its default does not set it."""
    if schema is None or b'"readOnly"' not in exact.dumps(schema):
        return
    finder = _Finder(schema)
    if path := next(_changes(list(finder.held(before)), list(finder.held(after)), after), None):
        field = ".".join(map(str, path))
        raise InvalidArgument(msg("access.read_only", field=field), field=field)


def _changes(old: list[_Held], new: list[_Held], after: Json) -> Iterator[_Path]:
    unmatched = Counter((each.place, each.content) for each in old)
    for each in new:
        if unmatched[each.place, each.content]:
            unmatched[each.place, each.content] -= 1
        elif not each.is_default:
            yield each.path
    for each in old:
        # A row may be deleted with all that it holds, and so may an object that holds nothing but defaults.
        if unmatched[each.place, each.content] and _ANY_ROW not in each.place:
            holder = lookup(after, map(str, each.path[:-1]))
            if not each.is_default or (holder is not None and each.content != b"null"):
                yield each.path


class _Finder:
    """A field is read-only if any schema that may apply to it says so, whichever branch of the schema the data fits."""

    def __init__(self, root: JsonObject) -> None:
        self._root = root
        self._schemas: dict[_Path, list[JsonObject]] = {(): list(variants(root, [root]))}

    def held(self, value: Json, place: _Path = (), path: _Path = ()) -> Iterator[_Held]:
        schemas = self._schemas_at(place)
        if path and any(schema.get("readOnly") for schema in schemas):
            defaults = [exact.canonical(schema["default"]) for schema in schemas if "default" in schema]
            content = exact.canonical(value)
            yield _Held(place, content, path, content in (defaults or [b"null"]))
        elif schemas and isinstance(value, dict):
            for name, child in value.items():
                yield from self.held(child, (*place, name), (*path, name))
        elif schemas and isinstance(value, list):
            fixed = max(len(schema.get("prefixItems", ())) for schema in schemas)
            for position, row in enumerate(value):
                yield from self.held(row, (*place, position if position < fixed else _ANY_ROW), (*path, position))

    def _schemas_at(self, place: _Path) -> list[JsonObject]:
        if place not in self._schemas:
            holders, step = self._schemas[place[:-1]], place[-1]
            found = [child for holder in holders for child in _children(holder, step)]
            rest = "unevaluatedProperties" if isinstance(step, str) else "unevaluatedItems"
            self._schemas[place] = list(variants(self._root, found or [holder.get(rest) for holder in holders]))
        return self._schemas[place]


def _children(schema: JsonObject, step: str | int) -> list[Json]:
    if isinstance(step, int):
        prefix = schema.get("prefixItems", ())
        return [prefix[step]] if 0 <= step < len(prefix) else [schema[k] for k in ("items", "contains") if k in schema]
    named = [schema["properties"][step]] if step in schema.get("properties", ()) else []
    named += [part for pattern, part in schema.get("patternProperties", {}).items() if patterns.search(pattern, step)]
    return named or ([schema["additionalProperties"]] if "additionalProperties" in schema else [])
