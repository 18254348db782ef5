"""The `jsonschema` validator, changed so that its cost grows no faster than the data. It is slow to import."""

from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from jsonschema import Draft7Validator, Draft202012Validator, ValidationError, _keywords, _utils, validators
from referencing import Registry

from signoff_core.model import exact, patterns, schemas
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import msg

Keyword = Callable[[Any, Any, Json, JsonObject], Iterator[ValidationError]]

MOST_STEPS = 200_000
"""A step is one alternative or reference tried on one value, or one fault found."""
_BRANCHING = ("$ref", "allOf", "anyOf", "oneOf", "if", "not", "dependentSchemas", "patternProperties")
_ANNOTATED_CONST = {"const", "title", "description"}
_STANDARD: dict[str, Keyword] = dict(Draft202012Validator.VALIDATORS)


@dataclass
class _Work:
    steps: int = 0
    choices: dict[int, set[bytes]] = field(default_factory=dict)
    """The values that each list of choices allows, by the list's identity."""

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MOST_STEPS:
            raise InvalidArgument(msg("schema.too_much_work"))


_work: ContextVar[_Work] = ContextVar("validation")


def faults(schema: JsonObject, value: Json, formats: Any) -> list[ValidationError]:
    work, found = _Work(), []
    mark = _work.set(work)
    try:
        with patterns.shared_time_limit():
            # An empty registry fetches nothing.
            for fault in Validator(schema, format_checker=formats, registry=Registry()).iter_errors(value):
                work.spend(1)
                found.append(fault)
    finally:
        _work.reset(mark)
    return found


def _unique_items(validator: Any, wanted: bool, value: Json, schema: JsonObject) -> Iterator[ValidationError]:
    if wanted and isinstance(value, list) and len(set(map(exact.canonical, value))) < len(value):
        yield ValidationError("an item is repeated")


def _is_among(choices: list[Json], value: Json, values: Callable[[], list[Json]]) -> bool:
    known = _work.get().choices
    if id(choices) not in known:
        known[id(choices)] = set(map(exact.canonical, values()))
    return exact.canonical(value) in known[id(choices)]


def _enum(validator: Any, choices: list[Json], value: Json, schema: JsonObject) -> Iterator[ValidationError]:
    if not _is_among(choices, value, lambda: choices):
        yield ValidationError(f"it is not one of {choices[:20]!r}")


def _one_of(validator: Any, choices: list[Json], value: Json, schema: JsonObject) -> Iterator[ValidationError]:
    """Choices with titles are written as `oneOf`, and a table may hold one of hundreds in each row."""

    def distinct_constants() -> list[Json]:
        are_plain = all(isinstance(each, dict) and {"const"} <= each.keys() <= _ANNOTATED_CONST for each in choices)
        constants = [each["const"] for each in choices] if are_plain else []
        return constants if len(set(map(exact.canonical, constants))) == len(constants) else []

    if isinstance(value, dict | list) or not _is_among(choices, value, distinct_constants):
        yield from _counted(_STANDARD["oneOf"])(validator, choices, value, schema)


def _counted(keyword: Keyword) -> Keyword:
    def apply(validator: Any, setting: Any, value: Json, schema: JsonObject) -> Iterator[ValidationError]:
        _work.get().spend(len(setting) if isinstance(setting, list) else 1)
        return keyword(validator, setting, value, schema)

    return apply


def _as_set(find: Callable[..., list[Any]]) -> Callable[..., set[Any]]:
    return lambda *arguments: set(find(*arguments))


# Four keywords call `re.search`, and two look every item up in a list. The library has no setting for either.
vars(_utils)["re"] = vars(_keywords)["re"] = patterns
for _name in ("find_evaluated_item_indexes_by_schema", "find_evaluated_property_keys_by_schema"):
    vars(_keywords)[_name] = _as_set(vars(_utils)[_name])

_TYPES = Draft202012Validator.TYPE_CHECKER.redefine("integer", lambda _, value: schemas.is_kind(value, "INTEGER"))
_KEYWORDS = {name: _counted(_STANDARD[name]) for name in _BRANCHING} | {
    "dependencies": _counted(Draft7Validator.VALIDATORS["dependencies"]),
    "enum": _enum,
    "oneOf": _one_of,
    "uniqueItems": _unique_items,
}
Validator: Any = validators.extend(Draft202012Validator, _KEYWORDS, type_checker=_TYPES)  # type: ignore[no-untyped-call]
