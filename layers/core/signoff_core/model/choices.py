"""msgspec refuses a value that is not one of a fixed few without saying which those are."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import inspect

_REFUSAL = re.compile(r"Invalid enum value (.*?)( - at `([^`]*)`)?", re.DOTALL)


def with_choices(message: str, kind: Any) -> str:
    """The message of a `msgspec.ValidationError` about that model, naming the values that would have done."""
    refusal = _REFUSAL.fullmatch(message)
    if refusal is None:
        return message
    choices = ", ".join(map(str, _choices(inspect.type_info(kind), re.findall(r"\.(\w+)", refusal[3] or ""))))
    return f"{refusal[1][:100]} is not one of {choices}{refusal[2] or ''}" if choices else message


def _choices(kind: inspect.Type, path: list[str]) -> Iterator[object]:
    match kind:
        case inspect.LiteralType(values=values):
            yield from values
        case inspect.EnumType(cls=members):
            yield from (member.value for member in members)
        case inspect.StructType(fields=fields):
            for field in fields:
                if [field.encode_name] == path[:1]:
                    yield from _choices(field.type, path[1:])
        case inspect.UnionType(types=parts):
            for part in parts:
                yield from _choices(part, path)
        case inspect.CollectionType(item_type=part) | inspect.DictType(value_type=part) | inspect.Metadata(type=part):
            yield from _choices(part, path)
