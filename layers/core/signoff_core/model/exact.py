"""JSON in which no number passes through a float."""

import json
from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from functools import cache
from typing import Any, TypeAlias, TypeVar

import msgspec

from signoff_core.model import limits
from signoff_core.model.choices import with_choices
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg

T = TypeVar("T")

Json: TypeAlias = Any
"""None, bool, int, Decimal, str, or lists and dicts of them."""
JsonObject: TypeAlias = dict[str, Any]
Number: TypeAlias = int | Decimal

dumps = msgspec.json.Encoder(decimal_format="number").encode
loads = msgspec.json.Decoder(float_hook=Decimal).decode
"""For text that we wrote ourselves. Other people's text goes through `parse_strict`."""

_sorted_dumps = msgspec.json.Encoder(decimal_format="number", order="sorted").encode


def parse_strict(raw: bytes | str) -> Json:
    """Parse JSON, refusing duplicate keys, bad Unicode, oversized numbers and deep nesting."""
    try:
        value = json.loads(raw.decode() if isinstance(raw, bytes) else raw, cls=_strict_decoder)  # type: ignore[arg-type]
        _check_depth(value)
        dumps(value)
    except RecursionError:
        raise _too_deep() from None
    except UnicodeError as error:
        raise InvalidArgument(msg("json.unicode", text=str(error))) from None
    except json.JSONDecodeError as error:
        raise InvalidArgument(msg("json.malformed", text=str(error), line=error.lineno, column=error.colno)) from None
    return value


def number(text: str) -> Decimal:
    """Read a number within the digit limit."""
    try:
        value = Decimal(text)
    except InvalidOperation:
        raise InvalidArgument(msg("json.not_number", text=text[:50])) from None
    if not value.is_finite():
        raise InvalidArgument(msg("json.not_number", text=text[:50]))
    most = limits.NUMBER_DIGITS
    if len(value.as_tuple().digits) > most or not -most <= value.adjusted() < most:
        raise InvalidArgument(msg("json.number_too_long", text=text[:50], most=most))
    return value


def canonical(value: Json) -> bytes:
    """Sorted keys, no spaces, and numbers in plain decimal with no trailing zeros."""
    return _sorted_dumps(_map_numbers(value, _plain))


def convert(value: Json, kind: type[T], dec_hook: Callable[[type, Any], Any] | None = None) -> T:
    """Check parsed JSON against a model, with no coercion. Raises `msgspec.ValidationError`."""
    try:
        return msgspec.convert(value, kind, builtin_types=(Decimal,), dec_hook=dec_hook)
    except msgspec.ValidationError as error:
        raise msgspec.ValidationError(with_choices(str(error), kind)) from error.__cause__


def with_whole_numbers(value: Json) -> Json:
    """Write `1.0` and `1e0` as `1`, for settings where only an integer fits."""
    return _map_numbers(value, lambda n: int(n) if n == n.to_integral_value() else n)


def to_json(model: Any) -> Json:
    return loads(dumps(model))


def merge_patch(target: Json, patch: Json) -> Json:
    """RFC 7386, leaving both arguments as they are."""
    if not isinstance(patch, dict):
        return patch
    merged = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = merge_patch(merged.get(key), value)
    return merged


@cache
def _strict_decoder() -> json.JSONDecoder:
    return json.JSONDecoder(
        object_pairs_hook=_object, parse_float=number, parse_int=lambda text: int(number(text)), parse_constant=number
    )


def _object(pairs: list[tuple[str, Json]]) -> JsonObject:
    fields: JsonObject = {}
    for key, value in pairs:
        if key in fields:
            raise InvalidArgument(msg("json.duplicate_key", key=key[:100]))
        fields[key] = value
    return fields


def _check_depth(value: Json, depth: int = 1) -> None:
    if isinstance(value, dict | list):
        if depth > limits.JSON_DEPTH:
            raise _too_deep()
        for child in value.values() if isinstance(value, dict) else value:
            _check_depth(child, depth + 1)


def _too_deep() -> InvalidArgument:
    return InvalidArgument(msg("json.too_deep", most=limits.JSON_DEPTH))


def _map_numbers(value: Json, change: Callable[[Decimal], Any]) -> Json:
    if isinstance(value, dict):
        return {key: _map_numbers(child, change) for key, child in value.items()}
    if isinstance(value, list | tuple):
        return [_map_numbers(child, change) for child in value]
    return change(value) if isinstance(value, Decimal) else value


def _plain(value: Decimal) -> msgspec.Raw:
    text = format(value, "f")
    if "." in text:
        text = text.rstrip("0").rstrip(".")
    return msgspec.Raw(b"0" if text == "-0" else text.encode())
