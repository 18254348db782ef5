"""Reading one drawn cell."""

import re
from typing import Any, TypeVar

import msgspec

from signoff_core.model import decoding, exact, limits
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import Message, msg
from signoff_core.process.nodes import Data, EdgeData

D = TypeVar("D", bound=Data)

DEFAULT_PORTS = ("top", "right", "bottom", "left")
_DEFAULT_CONDITION = re.compile(r"\s*(true|\$\{\s*true\s*\})?\s*")


def cell_id(value: Json) -> str | None:
    """X6 keeps a numeric id as a number; it names the same cell as its text."""
    text = str(value) if type(value) in (str, int) else ""
    return text if 0 < len(text) <= limits.ID_CHARACTERS else None


def end_of(edge: JsonObject, side: str) -> tuple[str | None, Json]:
    """The node id and port at an edge's `source` or `target`."""
    end = edge.get(side)
    return (cell_id(end.get("cell")), end.get("port")) if isinstance(end, dict) else (cell_id(end), None)


def ports_of(node: JsonObject) -> list[Json]:
    ports = node.get("ports")
    items = ports.get("items") if isinstance(ports, dict) else ports
    if not isinstance(items, list):
        return list(DEFAULT_PORTS)
    return [item.get("id") for item in items if isinstance(item, dict)]


def title_of(node: JsonObject) -> str | None:
    data = node.get("data")
    title = data.get("title") if isinstance(data, dict) else None
    return title[: limits.ID_CHARACTERS] if isinstance(title, str) else None


def settings_of(cell: JsonObject) -> JsonObject:
    """The keys of a cell's `data` that ask for behaviour."""
    data = cell.get("data")
    return {
        key: value
        for key, value in (data.items() if isinstance(data, dict) else ())
        if value is not None and key not in ("title", "description") and not key.startswith("x-")
    }


def read_data(cell: JsonObject, kind: type[D]) -> tuple[D, frozenset[str], list[tuple[str, Message]]]:
    """The valid settings, the keys stated, and a code and message for each key that is not valid."""
    settings = exact.with_whole_numbers(settings_of(cell))
    if kind is EdgeData and _is_default(settings.get("condition")):
        del settings["condition"]
    faults = []
    if not isinstance(cell.get("data"), dict | None):
        faults.append(("INVALID_SETTING", msg("setting.not_object")))
    try:
        return _convert(settings, kind), frozenset(settings), faults
    except msgspec.ValidationError:
        found = {key: fault for key, value in settings.items() if (fault := _fault(kind, key, value))}
    valid = {key: value for key, value in settings.items() if key not in found}
    return _convert(valid, kind), frozenset(settings), [*faults, *found.values()]


def _is_default(condition: Json) -> bool:
    return condition is True or (isinstance(condition, str) and bool(_DEFAULT_CONDITION.fullmatch(condition)))


def _fault(kind: type[Data], key: str, value: Json) -> tuple[str, Message] | None:
    known = kind.__struct_encode_fields__
    if key not in known:
        takes = ", ".join(("title", "description", *known))
        return "UNKNOWN_KEY", msg("setting.unknown", key=key, shape=kind.shape, known=takes)
    try:
        _convert({key: value}, kind)
    except msgspec.ValidationError as error:
        code = "INVALID_CONDITION" if key in ("condition", "skipWhen") else "INVALID_SETTING"
        return code, msg(
            "setting.invalid",
            key=key,
            text=str(error).removesuffix(f" - at `$.{key}`"),
            cause=decoding.explain(error, subject=msg("common.setting", key=key))[0],
        )
    return None


def _convert(settings: JsonObject, kind: type[D]) -> D:
    return exact.convert(settings, kind, dec_hook=_parse)


def _parse(kind: type, value: Any) -> Any:
    return kind(value)
