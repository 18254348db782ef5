"""Arguments as a path, a query and a body."""

import math
import re
import sys
from collections.abc import Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any
from urllib.parse import quote

import msgspec

from signoff.client.errors import UsageError
from signoff_core.model import exact
from signoff_core.model.exact import Json, JsonObject
from signoff_core.wire import paths


def given(**arguments: Any) -> JsonObject:
    """The arguments that are not None."""
    return {name: value for name, value in arguments.items() if value is not None}


def path(template: str, values: Sequence[str]) -> tuple[str, dict[str, str]]:
    """The path, and the query parameters that carry the values which a path cannot."""
    segments, moved = {}, {}
    for name, value in zip(re.findall(r"\{(\w+)\}", template), values, strict=True):
        if value in ("", ".", "..") or not _is_unicode(value):
            raise UsageError(f"{value!r} cannot be an id or a name")
        if paths.fits_a_path(value):
            segments[name] = quote(value, safe="")
        else:
            segments[name], moved[paths.QUERY_PREFIX + name] = paths.PLACEHOLDER, value
    return template.format_map(segments), moved


def header(name: str, value: str) -> bytes:
    if not value or value != value.strip() or not value.isprintable():
        raise UsageError(f"The {name} header cannot be empty, hold control characters, or start or end with a space")
    return value.encode()


def query(arguments: Mapping[str, Any]) -> dict[str, Any]:
    parameters: dict[str, Any] = exact.loads(body(given(**arguments)))
    return parameters


def body(value: Any) -> bytes:
    try:
        return exact.dumps(_without_floats(msgspec.to_builtins(value, builtin_types=(Decimal, datetime))))
    except (TypeError, ValueError, RecursionError) as error:
        raise UsageError(f"This cannot be sent as JSON: {error}") from None


def _without_floats(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _without_floats(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_floats(item) for item in value]
    return _as_written(value) if isinstance(value, float) else value


def _as_written(value: float) -> Decimal:
    """A float keeps 15 digits. One that needs more has been rounded already, by Python's parser or by arithmetic."""
    if not math.isfinite(value) or float(f"{value:.{sys.float_info.dig}g}") != value:
        raise UsageError(f"The float {value!r} is not an exact number. Pass a Decimal or an int")
    return Decimal(repr(value))


def _is_unicode(text: str) -> bool:
    return not re.search("[\ud800-\udfff]", text)
