"""The field format `attachment`, whose value is the id of an upload."""

from signoff_core.model import exact, schemas
from signoff_core.model.exact import Json, JsonObject


def named_in(schema: JsonObject, data: Json) -> dict[str, str | None]:
    """The upload ids in the data, each with the top-level field that holds it."""
    if b'"format":"attachment"' not in exact.dumps(schema):
        return {}
    return {upload_id: field_holding(data, upload_id) for upload_id in schemas.attachments_in(schema, data)}


def field_holding(data: Json, upload_id: str) -> str | None:
    fields = data.items() if isinstance(data, dict) else ()
    return next((field for field, value in fields if _holds(value, upload_id)), None)


def _holds(value: Json, upload_id: str) -> bool:
    if isinstance(value, dict | list):
        return any(_holds(part, upload_id) for part in (value.values() if isinstance(value, dict) else value))
    return bool(value == upload_id)
