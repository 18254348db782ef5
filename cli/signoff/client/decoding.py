"""Replies as models. A newer service may add fields and values, which `msgspec.convert` alone would refuse."""

from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec

from signoff_core.model import exact
from signoff_core.model.exact import Json

_fields = cache(msgspec.structs.fields)


def build(value: Json, kind: Any) -> Any:
    """An unknown field is dropped, and an unknown choice stays a plain value. Raises `TypeError` or `ValueError`."""
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if origin is Any or origin is Literal:
        return value
    if origin is Annotated:
        return build(value, arguments[0])
    if origin is Union or origin is UnionType:
        choices = [each for each in arguments if each not in (NoneType, msgspec.UnsetType)]
        return build(value, choices[0]) if value is not None and len(choices) == 1 else exact.convert(value, kind)
    if origin is list and isinstance(value, list):
        return [build(item, arguments[0]) for item in value]
    if origin is dict and isinstance(value, dict):
        return {key: build(item, arguments[1]) for key, item in value.items()}
    if issubclass(origin, msgspec.Struct) and isinstance(value, dict):
        present = [field for field in _fields(kind) if field.encode_name in value]
        return origin(**{field.name: build(value[field.encode_name], field.type) for field in present})
    if issubclass(origin, Enum):
        return next((member for member in origin if member.value == value), value)
    return exact.convert(value, kind)
