"""What a JSON Schema violation means to the person who filled in the form. It never holds a value of the data."""

from decimal import Decimal
from typing import TYPE_CHECKING

from signoff_core.model import patterns
from signoff_core.model.exact import Json, JsonObject, dumps
from signoff_core.model.labels import titled
from signoff_core.model.messages import Message, msg

if TYPE_CHECKING:
    from jsonschema import ValidationError

_CHOICES_SHOWN = 10
_LONGEST_TEXT = 100


def explain(root: JsonObject, error: "ValidationError") -> tuple[Message, str]:
    """Return the message, and the dotted path of the field at fault."""
    keyword, path = str(error.validator), [*error.absolute_path, *_named_child(error)[:1]]
    dotted = ".".join(str(part)[:_LONGEST_TEXT] for part in path)
    field = titled(root, path) if path else msg("value.whole")
    if error.validator is None:
        return msg("value.forbidden", field=field), dotted
    rule = error.validator_value
    return _size(keyword, rule, field) or _range(keyword, rule, field) or _shape(keyword, rule, field), dotted


def _named_child(error: "ValidationError") -> list[str]:
    """These keywords are reported at an object, but are about one of its fields."""
    rule: Json = error.validator_value
    value: Json = error.instance
    schema: Json = error.schema
    match error.validator:
        case "required":
            return [name for name in rule if name not in value]
        case "dependentRequired" | "dependencies":
            lists = (names for given, names in rule.items() if given in value and isinstance(names, list))
            return [name for names in lists for name in names if name not in value]
        case "additionalProperties":
            allowed = schema.get("patternProperties", ())
            extra = (name for name in value if name not in schema.get("properties", ()))
            return [name for name in extra if not any(patterns.search(pattern, name) for pattern in allowed)]
    return []


def _size(keyword: str, rule: Json, field: Json) -> Message | None:
    match keyword:
        case "required" | "dependentRequired" | "dependencies":
            return msg("value.required", field=field)
        case "minLength" | "minItems" if rule == 1:
            return msg("value.empty", field=field)
        case "minLength":
            return msg("value.too_short", field=field, least=rule)
        case "maxLength":
            return msg("value.too_long", field=field, most=rule)
        case "minItems" | "minProperties":
            return msg("value.too_few", field=field, least=rule)
        case "maxItems" | "maxProperties":
            return msg("value.too_many", field=field, most=rule)
    return None


def _range(keyword: str, rule: Json, field: Json) -> Message | None:
    match keyword:
        case "minimum":
            return msg("value.too_small", field=field, least=rule)
        case "maximum":
            return msg("value.too_large", field=field, most=rule)
        case "exclusiveMinimum":
            return msg("value.not_above", field=field, bound=rule)
        case "exclusiveMaximum":
            return msg("value.not_below", field=field, bound=rule)
        case "multipleOf":
            step = Decimal(rule).normalize()
            if step < 1 and step.as_tuple().digits == (1,):
                return msg("value.too_precise", field=field, places=-step.adjusted())
            examples = [Decimal(format((step * times).normalize(), "f")) for times in (2, 3)]
            return msg("value.multiple_of", field=field, step=rule, examples=examples)
    return None


def _shape(keyword: str, rule: Json, field: Json) -> Message:
    match keyword:
        case "type":
            return msg("value.type", field=field, types=[rule] if isinstance(rule, str) else rule)
        case "enum" if 0 < len(rule) <= _CHOICES_SHOWN:
            return msg("value.choices", field=field, choices=map(_text, rule))
        case "const":
            return msg("value.choices", field=field, choices=[_text(rule)])
        case "enum" | "oneOf" | "anyOf":
            return msg("value.not_offered", field=field, keyword=keyword)
        case "format":
            return msg("value.format", field=field, format=rule)
        case "pattern":
            return msg("value.pattern", field=field, pattern=_text(rule))
        case "uniqueItems":
            return msg("value.repeats", field=field)
        case "additionalProperties":
            return msg("value.unknown", field=field)
    return msg("value.rule", field=field, keyword=keyword)


def _text(value: Json) -> str:
    return (value if isinstance(value, str) else dumps(value).decode())[:_LONGEST_TEXT]
