"""What a `msgspec.ValidationError` means to a person. msgspec gives only a text, so that is read."""

import re
from collections.abc import Mapping
from decimal import Decimal

from signoff_core.model.exact import Json
from signoff_core.model.messages import Message, msg, reason_of

_LONGEST_NAME = 100
_TYPES = {"str": "string", "int": "integer", "float": "number", "decimal": "number", "bool": "boolean"}


def explain(
    error: Exception, *, subject: Message | None = None, patterns: Mapping[str, Message] | None = None
) -> tuple[Message, str]:
    """Return the message, and the dotted path of the field at fault.

    `subject` is what to call the value in place of its path. `patterns` says what each regular expression allows.
    """
    text, at, where = str(error).rpartition(" - at `")
    text, where = (text, where.partition("$")[2]) if at else (where, "")
    path = [name or index for name, index in re.findall(r"\.(\w+)|\[(\d+)\]", where)]
    if child := re.fullmatch(r"Object (?:missing required|contains unknown) field `(.*)`", text, re.DOTALL):
        path.append(child[1][:_LONGEST_NAME])
    dotted = ".".join(path)
    field = subject or dotted or msg("value.whole")
    if child:
        return msg("value.required" if text.startswith("Object missing") else "value.unknown", field=field), dotted
    if error.__cause__:
        return msg("value.because", field=field, reason=reason_of(error.__cause__)), dotted
    for pattern, allowed in (patterns or {}).items():
        if text.endswith(f"matching regex {pattern!r}"):
            return msg("value.must_be", field=field, allowed=allowed), dotted
    return _bound(text, field) or _kind(text, field), dotted


def _bound(text: str, field: Json) -> Message | None:
    found = re.fullmatch(r"Expected `(\w+)` (of length )?([<>]=?) (-?[\d.]+)", text)
    if found is None:
        return None
    kind, counted, relation, bound = found[1], found[2], found[3], Decimal(found[4])
    if not counted:
        return {
            ">=": msg("value.too_small", field=field, least=bound),
            "<=": msg("value.too_large", field=field, most=bound),
            ">": msg("value.not_above", field=field, bound=bound),
            "<": msg("value.not_below", field=field, bound=bound),
        }[relation]
    if relation == "<=":
        return msg("value.too_long" if kind == "str" else "value.too_many", field=field, most=bound)
    if bound == 1:
        return msg("value.empty", field=field)
    return msg("value.too_short" if kind == "str" else "value.too_few", field=field, least=bound)


def _kind(text: str, field: Json) -> Message:
    if "datetime" in text:
        return msg("value.format", field=field, format="date-time")
    if found := re.fullmatch(r"Expected `([\w |]+)`, got `\w+`", text):
        types = dict.fromkeys(_TYPES.get(name, name) for name in found[1].split(" | ") if name != "null")
        return msg("value.type", field=field, types=list(types))
    if found := re.fullmatch(r".* is not one of (.*)", text, re.DOTALL):
        return msg("value.choices", field=field, choices=found[1].split(", "))
    return msg("value.invalid", field=field)
