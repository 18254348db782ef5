"""JSON Schema 2020-12 over exact numbers. `jsonschema` is slow to import, so it loads on first use."""

from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal, localcontext
from functools import cache
from typing import Any

from signoff_core.model import limits
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json, JsonObject

# Keywords whose values are data, and keywords whose values map names to schemas.
_LITERALS = ("const", "default", "enum", "examples")
_NAMED_SCHEMAS = ("$defs", "definitions", "dependentSchemas", "patternProperties", "properties")


def is_kind(value: Json, kind: str) -> bool:
    """Whether a value has a specification's `kind`."""
    match value:
        case bool():
            return kind == "BOOLEAN"
        case int() | Decimal():
            return kind == "NUMBER" or (kind == "INTEGER" and value == int(value))
        case str():
            return kind == "STRING"
        case list():
            return kind == "ARRAY"
    return kind == "OBJECT" and isinstance(value, dict)


def check_schema(schema: JsonObject) -> None:
    """Refuse a schema that is malformed, or that refers to anything outside itself."""
    validator = _validator_class()
    meta = validator(validator.META_SCHEMA, format_checker=validator.FORMAT_CHECKER)
    if error := next(meta.iter_errors(schema), None):
        raise InvalidArgument(f"Invalid schema at {error.json_path}: {error.message[:300]}")
    for part in _subschemas(schema):
        if "$dynamicRef" in part or (part is not schema and "$id" in part):
            raise InvalidArgument("A schema may not use $dynamicRef or a nested $id")
        if "$ref" in part:
            resolve(schema, part)


def resolve(root: JsonObject, schema: Json) -> JsonObject:
    """The schema with its `$ref`s followed."""
    seen: list[str] = []
    while isinstance(schema, dict) and "$ref" in schema:
        ref = schema["$ref"]
        if ref in seen:
            raise InvalidArgument(f"The schema's $ref {ref!r} leads back to itself")
        seen.append(ref)
        target = _follow(root, ref)
        own = {key: value for key, value in schema.items() if key != "$ref"}
        schema = {**target, **own} if isinstance(target, dict) else own
    return schema if isinstance(schema, dict) else {}


def validate(schema: JsonObject, value: Json, what: str) -> None:
    """Refuse a value that does not fit. The message names the field and rule, never a stored value."""
    from jsonschema.exceptions import best_match

    try:
        # multipleOf divides the largest number by the smallest.
        with localcontext(prec=4 * limits.NUMBER_DIGITS):
            error = best_match(_validator_class()(schema, format_checker=_formats()).iter_errors(value))
    except RecursionError:
        raise InvalidArgument(f"The schema of {what} refers to itself without end") from None
    if error is None:
        return
    field = ".".join(map(str, error.absolute_path))
    names_only = error.validator in ("required", "additionalProperties", "dependentRequired")
    cause = error.message if names_only else f"it breaks {error.validator}: {error.validator_value}"
    raise InvalidArgument(f"Invalid {what}{f' at {field}' if field else ''}: {cause[:300]}", field=field)


def with_defaults(root: JsonObject, value: Json, schema: Json = None) -> Json:
    """The value with the defaults of its missing properties filled in."""
    schema = resolve(root, root if schema is None else schema)
    if isinstance(value, list) and "items" in schema:
        return [with_defaults(root, item, schema["items"]) for item in value]
    if not isinstance(value, dict):
        return value
    filled = dict(value)
    for name, part in schema.get("properties", {}).items():
        if name in filled:
            filled[name] = with_defaults(root, filled[name], part)
        elif "default" in (resolved := resolve(root, part)):
            filled[name] = resolved["default"]
    return filled


def _follow(root: JsonObject, ref: Json) -> Json:
    if not isinstance(ref, str) or not (ref == "#" or ref.startswith("#/")):
        raise InvalidArgument(f"A remote $ref is not allowed: {ref!r}. Point inside the schema, as in #/$defs/x")
    from referencing import Registry
    from referencing.exceptions import Unresolvable
    from referencing.jsonschema import DRAFT202012

    try:
        return Registry().resolver_with_root(DRAFT202012.create_resource(root)).lookup(ref).contents
    except (Unresolvable, TypeError, ValueError):
        raise InvalidArgument(f"The schema's $ref {ref!r} points at nothing") from None


def _subschemas(schema: Json) -> Iterator[JsonObject]:
    if isinstance(schema, list):
        for part in schema:
            yield from _subschemas(part)
    elif isinstance(schema, dict):
        yield schema
        for key, part in schema.items():
            if key in _NAMED_SCHEMAS and isinstance(part, dict):
                yield from _subschemas(list(part.values()))
            elif key not in _LITERALS:
                yield from _subschemas(part)


@cache
def _validator_class() -> Any:
    from jsonschema import Draft202012Validator, validators

    types = Draft202012Validator.TYPE_CHECKER.redefine("integer", lambda _, value: is_kind(value, "INTEGER"))
    return validators.extend(Draft202012Validator, type_checker=types)  # type: ignore[no-untyped-call]


@cache
def _formats() -> Any:
    from jsonschema import FormatChecker

    formats = FormatChecker(["email", "uuid"])
    formats.checks("date", ValueError)(lambda v: not isinstance(v, str) or str(date.fromisoformat(v)) == v)
    formats.checks("date-time", ValueError)(
        lambda v: not isinstance(v, str) or datetime.fromisoformat(v).tzinfo is not None
    )
    return formats
