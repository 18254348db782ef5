"""JSON Schema 2020-12 over exact numbers. `jsonschema` is slow to import, so it loads on first use."""

from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from decimal import Decimal, localcontext
from functools import cache, partial
from typing import Any

from signoff_core.model import formats, limits, vocabulary
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import Message, msg

# Keywords whose values are data.
_LITERALS = ("const", "default", "enum", "examples")
_MOST_APPLIED = 10_000
_LONGEST_CHAIN = 64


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
    """Refuse a schema that is malformed, refers outside itself, cannot be applied, or would be partly ignored."""
    _check_form(schema, msg("schema.invalid"))
    targets: dict[str, Json] = {}
    parts = list(subschemas(schema))
    for part in parts:
        if "$dynamicRef" in part or (part is not schema and ("$id" in part or "$schema" in part)):
            raise InvalidArgument(msg("schema.dynamic"))
        if "$ref" in part and str(ref := part["$ref"]) not in targets:
            # A reference may lead to a place that the metaschema does not look at.
            targets[ref] = target(schema, ref)
            _check_form(targets[ref], msg("schema.ref_invalid", ref=ref))
            parts += subschemas(targets[ref])
    sizes: dict[str, int] = {}
    for part in (schema, *({"$ref": ref} for ref in targets)):
        _unfolded_size(part, targets, sizes, ())
    for place, part in {"#": schema, **targets}.items():
        vocabulary.check(part, place)


def resolve(root: JsonObject, schema: Json) -> JsonObject:
    """A part of a checked schema, with its `$ref`s followed."""
    while isinstance(schema, dict) and "$ref" in schema:
        referred = target(root, schema["$ref"])
        own = {key: value for key, value in schema.items() if key != "$ref"}
        schema = {**referred, **own} if isinstance(referred, dict) else own
    return schema if isinstance(schema, dict) else {}


def validate(schema: JsonObject, value: Json, what: str, stored: Json = None) -> None:
    """Refuse a value that does not fit. The message names the field and rule, never a stored value.

    `stored` is the data as it was before this write. See `old_faults` for what it may keep.
    """
    from jsonschema.exceptions import best_match

    try:
        errors = _errors(schema, value, _formats())
        if errors:
            from signoff_core.model.old_faults import OldFaults

            before = () if stored is None else _errors(schema, stored, _formats())
            old = OldFaults(before, (part["default"] for part in subschemas(schema) if _has_text_default(part)))
            errors = [error for error in errors if not old.excuse(error)]
        error = best_match(errors)
    except RecursionError:
        raise InvalidArgument(msg("schema.too_deep", what=what)) from None
    if error is None:
        return
    from signoff_core.model import violations

    cause, field = violations.explain(schema, error)
    raise InvalidArgument(msg("schema.violated", what=what, cause=cause), field=field)


def attachments_in(schema: JsonObject, value: Json) -> list[str]:
    """The upload ids that stand where the schema asks for the format `attachment`."""
    found: list[str] = []

    def note(part: Json) -> bool:
        fits = _has_format("attachment", part)
        if fits and isinstance(part, str):
            found.append(part)
        return fits

    checker = deepcopy(_formats())
    checker.checks("attachment")(note)
    # What does not fit is refused by `validate`.
    with suppress(RecursionError):
        _errors(schema, value, checker)
    return found


def _errors(schema: JsonObject, value: Json, checker: Any) -> list[Any]:
    from signoff_core.model import validator

    # With `$schema`, a reference to the root would change validators.
    own = {key: part for key, part in schema.items() if key != "$schema"}
    # multipleOf divides the largest number by the smallest.
    with localcontext(prec=4 * limits.NUMBER_DIGITS):
        return validator.faults(own, value, checker)


def _has_text_default(part: JsonObject) -> bool:
    return isinstance(part.get("default"), str)


def _has_format(name: str, value: Json) -> bool:
    return not isinstance(value, str) or formats.accepts(name, value)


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


def with_defaults_restored(root: JsonObject, old: JsonObject, new: JsonObject, schema: Json = None) -> JsonObject:
    """The changed object, in which a field that was cleared, or that a new object lacks, has its default."""
    restored = dict(new)
    for name, part in resolve(root, root if schema is None else schema).get("properties", {}).items():
        before, after = old.get(name), new.get(name)
        if isinstance(after, dict) and not isinstance(before, dict):
            restored[name] = with_defaults(root, after, part)
        elif isinstance(after, dict) and isinstance(before, dict) and after != before:
            restored[name] = with_defaults_restored(root, before, after, part)
        elif name in old and name not in new and "default" in (resolved := resolve(root, part)):
            restored[name] = resolved["default"]
    return restored


def _check_form(schema: Json, fault: Message) -> None:
    from signoff_core.model.validator import Validator, faults

    try:
        error = next(iter(faults(Validator.META_SCHEMA, schema, Validator.FORMAT_CHECKER)), None)
    except (OverflowError, RecursionError):
        raise InvalidArgument(msg("schema.pattern", fault=fault)) from None
    if error:
        raise InvalidArgument(
            msg(
                "schema.malformed",
                fault=fault,
                where=error.json_path,
                text=error.message[:300],
                keyword=str(error.validator),
            )
        )


def _unfolded_size(schema: Json, targets: dict[str, Json], sizes: dict[str, int], trail: tuple[str, ...]) -> int:
    """How many schemas this one applies to one and the same value. Thirty that each use the next twice make 2^30."""
    if not isinstance(schema, dict):
        return 1
    parts = [schema[key] for key in ("not", "if", "then", "else") if key in schema]
    parts += [part for key in ("allOf", "anyOf", "oneOf") for part in schema.get(key, ())]
    parts += [part for key in ("dependentSchemas", "dependencies") for part in schema.get(key, {}).values()]
    size = 1 + sum(_unfolded_size(part, targets, sizes, (*trail, "")) for part in parts)
    if (ref := schema.get("$ref")) is not None:
        if ref in trail:
            raise InvalidArgument(msg("schema.ref_loop", ref=ref))
        if ref not in sizes and len(trail) < _LONGEST_CHAIN:
            sizes[ref] = _unfolded_size(targets[ref], targets, sizes, (*trail, ref))
        size += sizes.get(ref, _MOST_APPLIED)
    if size > _MOST_APPLIED:
        message = msg("schema.too_large", most=_MOST_APPLIED, chain=_LONGEST_CHAIN)
        raise InvalidArgument(message)
    return size


def target(root: JsonObject, ref: Json) -> Json:
    """What one `$ref` points at, which may have a `$ref` of its own."""
    if not isinstance(ref, str) or not (ref == "#" or ref.startswith("#/")):
        raise InvalidArgument(msg("schema.ref_remote", ref=str(ref)[:200]))
    from referencing import Registry
    from referencing.exceptions import Unresolvable
    from referencing.jsonschema import DRAFT202012

    try:
        return Registry().resolver_with_root(DRAFT202012.create_resource(root)).lookup(ref).contents
    except (Unresolvable, TypeError, ValueError):
        raise InvalidArgument(msg("schema.ref_dangling", ref=ref)) from None


def subschemas(schema: Json) -> Iterator[JsonObject]:
    if isinstance(schema, list):
        for part in schema:
            yield from subschemas(part)
    elif isinstance(schema, dict):
        yield schema
        for key, part in schema.items():
            if key in vocabulary.NAMED_SCHEMAS and isinstance(part, dict):
                yield from subschemas(list(part.values()))
            elif key not in _LITERALS:
                yield from subschemas(part)


@cache
def _formats() -> Any:
    from jsonschema import FormatChecker

    checker = FormatChecker(())
    for name in formats.EXAMPLES:
        checker.checks(name)(partial(_has_format, name))
    return checker
