"""What a form calls a field of the data."""

from collections.abc import Sequence

from signoff_core.model.exact import JsonObject
from signoff_core.model.schemas import resolve

_LONGEST = 100


def titled(root: JsonObject | None, path: Sequence[str | int]) -> JsonObject:
    """A field as a message's parameter: its dotted path, and the titles on the way, as in `Items / 2 / Price`."""
    root = root or {}
    schema, titles = resolve(root, root), []
    for part in path:
        if isinstance(part, int):
            schema = resolve(root, schema.get("items"))
            titles.append(str(part + 1))
        else:
            schema = resolve(root, schema.get("properties", {}).get(part))
            titles.append(str(schema.get("title") or part)[:_LONGEST])
    return {"id": ".".join(str(part)[:_LONGEST] for part in path), "title": " / ".join(titles)}
