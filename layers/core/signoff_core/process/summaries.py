"""`settings.summary_fields`: the few values that lists show and search reads."""

from collections.abc import Callable, Iterable
from decimal import Decimal

from signoff_core import conditions
from signoff_core.model import exact, schemas
from signoff_core.model.exact import Json, JsonObject
from signoff_core.process.graph import Process

LONGEST_TEXT = 200


def of(process: Process, data: Json) -> JsonObject:
    """Return the summary's values by dotted path, without blank ones. A long text is cut."""
    if not (fields := process.specification.settings.summary_fields):
        return {}
    return {
        field: f"{value[:LONGEST_TEXT]}…" if isinstance(value, str) and len(value) > LONGEST_TEXT else value
        for field, value in scalars_at(data, fields).items()
    }


def scalars_at(data: Json, fields: Iterable[str]) -> JsonObject:
    values = ((field, conditions.lookup(data, field.split("."))) for field in fields)
    return {field: value for field, value in values if isinstance(value, str | int | Decimal) and value != ""}


def visible(summary: JsonObject, shows: Callable[[str], bool]) -> JsonObject:
    """`shows` is asked about top-level fields."""
    return summary and {field: value for field, value in summary.items() if shows(field.partition(".")[0])}


def texts(process: Process, summary: JsonObject) -> list[str]:
    """Return the values as search reads them, and the titles of the choices made. A yes or no is no word."""
    if not summary:
        return []
    values = (value for value in summary.values() if not isinstance(value, bool))
    choices = (choice for schema in schemas_of(process, summary).values() for choice in schema.get("oneOf", ()))
    return [
        *(value if isinstance(value, str) else exact.canonical(value).decode() for value in values),
        *(choice["title"] for choice in choices if "title" in choice),
    ]


def schemas_of(process: Process, summary: JsonObject) -> dict[str, JsonObject]:
    """Return what it takes to show each value: its field's title and format, and the title of the choice made."""
    return summary and {field: _shown(schema_at(process, field.split(".")), value) for field, value in summary.items()}


def schema_at(process: Process, path: Iterable[str]) -> JsonObject:
    """Return a field's schema, from the input or else from the first step form that has it."""
    steps = list(path)
    for root in filter(None, (process.schema, *(form.schema for form in process.frozen.forms.values()))):
        schema = schemas.resolve(root, root)
        for name in steps:
            schema = schemas.resolve(root, schema.get("properties", {}).get(name))
        if schema:
            return schema
    return {}


def _shown(schema: JsonObject, value: Json) -> JsonObject:
    shown: JsonObject = {key: schema[key] for key in ("title", "type", "format", "multipleOf") if key in schema}
    chosen = [each for each in schema.get("oneOf", ()) if isinstance(each, dict) and each.get("const") == value]
    return shown | {"oneOf": chosen} if chosen else shown
