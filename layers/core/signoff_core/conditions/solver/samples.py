"""Values for a sample input, and the rest of the input that its schema asks for."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from fractions import Fraction
from itertools import chain, count, islice

from signoff_core.conditions import numbers
from signoff_core.conditions.domains import PRESENT, Domain
from signoff_core.conditions.scope import ITEM
from signoff_core.conditions.shapes import DataShape
from signoff_core.conditions.solver.patterns import text_matching
from signoff_core.conditions.tree import Path
from signoff_core.model import exact, formats, limits, schemas
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json, JsonObject

_MOST_FILLED = 2000
_LONGEST_TEXT = 1000


def shown(value: Json) -> str:
    text = exact.dumps(value).decode()
    return text if len(text) <= 300 else f"{text[:297]}..."


def as_decimals(values: Iterable[Fraction]) -> Iterator[exact.Number]:
    """Those of the numbers that an input can hold."""
    for value in filter(numbers.is_decimal, values):
        with suppress(ArithmeticError):
            yield numbers.to_number(value)


def examples(path: Path, domain: Domain, shape: DataShape) -> Iterator[Json]:
    """Values in the domain that are likely to fit the field's schema too."""
    if domain.only is not None:
        listed = sorted(domain.only)
        yield from as_decimals(Fraction(value) for kind, value in listed if kind == "number")
        yield from (value for kind, value in listed if kind != "number")
    else:
        if "number" in domain.types:
            yield from as_decimals(islice(domain.numbers(), 6))
        if "string" in domain.types:
            yield from filter(domain.admits, islice(_texts(path, domain, shape), len(domain.never) + 4))
        yield from filter(domain.admits, (False, True))
    empties: tuple[Json, ...] = ([], {}, None)
    yield from filter(domain.admits, empties)


def _texts(path: Path, domain: Domain, shape: DataShape) -> Iterator[str]:
    parts = shape.schemas_at(path)
    yield from (text for part in parts for text in part.get("examples", ()) if isinstance(text, str))
    shortest = min(int(max((part.get("minLength", 0) for part in parts), default=0)), _LONGEST_TEXT)
    longest = int(min((part.get("maxLength", _LONGEST_TEXT) for part in parts), default=_LONGEST_TEXT))
    pattern = next((part["pattern"] for part in parts if "pattern" in part), None)
    for n in count():
        if domain.format in formats.EXAMPLES:
            yield formats.EXAMPLES[domain.format].format(n + 1)
        elif pattern is not None:
            yield text_matching(pattern, n, shortest)
        else:
            yield f"{n or ''}other".ljust(shortest, "x")[:longest]


def nested(values: Mapping[Path, Json]) -> JsonObject:
    data: JsonObject = {}
    absent = {path for path, value in values.items() if value is None}
    for path in sorted(values, key=len):
        if absent.isdisjoint(path[:length] for length in range(1, len(path) + 1)):
            holder = data
            for name in path[:-1]:
                if not isinstance(holder.get(name), dict):
                    holder[name] = {}
                holder = holder[name]
            holder[path[-1]] = deepcopy(values[path])
    return data


def completions(values: Mapping[Path, Json], shape: DataShape) -> Iterator[JsonObject]:
    """Valid data that holds the values, with the schema's defaults filled in as they are at a start."""
    if shape.schema is None:
        yield nested(values)
        return
    for generous in (False, True):
        data = _Filler(values, shape, generous).fill((), nested(values))
        # A field that a step adds is no part of the input, whose schema may well forbid it.
        given = {name: value for name, value in data.items() if shape.input in shape.sources((name,))}
        with suppress(InvalidArgument):
            given = schemas.with_defaults(shape.schema, given)
            schemas.validate(shape.schema, given, "sample")
            yield data | given
            return


class _Filler:
    def __init__(self, chosen: Mapping[Path, Json], shape: DataShape, generous: bool) -> None:
        """A generous filler also gives what only some branches of the schema require."""
        self._chosen, self._shape, self._generous = chosen, shape, generous
        self._room = _MOST_FILLED

    def fill(self, path: Path, value: Json) -> Json:
        if len(path) >= limits.JSON_DEPTH:
            return value
        if isinstance(value, list):
            least = int(max((part.get("minItems", 0) for part in self._shape.schemas_at(path)), default=0))
            rows = [self.fill((*path, ITEM), row) for row in value]
            return rows + [self._invent((*path, ITEM), n) for n in range(min(least - len(value), self._room))]
        if not isinstance(value, dict):
            return value
        filled = {name: self.fill((*path, name), child) for name, child in value.items()}
        for name in self._required(path):
            if name not in filled:
                filled[name] = None if (*path, name) in self._chosen else self._invent((*path, name), 0)
        return filled

    def _required(self, path: Path) -> Iterable[str]:
        if not self._generous:
            return self._shape.sources(path)[0].required_at(path)
        parts = self._shape.schemas_at(path)
        lists = (names for s in parts for names in (s.get("required", ()), *s.get("dependentRequired", {}).values()))
        return [name for name in chain.from_iterable(lists) if (*path, name) not in self._chosen] + [
            *self._shape.sources(path)[0].required_at(path)
        ]

    def _invent(self, path: Path, position: int) -> Json:
        self._room -= 1
        if self._room < 0:
            return None
        options = list(islice(examples(path, self._shape.domain(path) & PRESENT, self._shape), position + 1))
        return self.fill(path, options[-1]) if options else None
