"""Sets of values. A domain may hold more than it should, never less, so an empty one is a proof."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import count, islice, takewhile
from math import ceil, floor, gcd, lcm
from typing import NamedTuple, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from signoff_core.conditions.evaluation import TYPE_NAMES, type_of
from signoff_core.model import limits
from signoff_core.model.exact import Json

TYPES = frozenset(TYPE_NAMES)
SCALARS = frozenset(["boolean", "number", "string"])

Scalar: TypeAlias = tuple[str, Json]
"""A value with its type, which keeps true apart from 1."""


class Bound(NamedTuple):
    value: Fraction
    open: bool


class Domain(Struct, frozen=True, cache_hash=True):
    types: frozenset[str] = TYPES
    """With "null" when the value may be absent."""
    only: frozenset[Scalar] | None = None
    """The scalars allowed. Says nothing of lists, objects or null."""
    never: frozenset[Scalar] = frozenset()
    low: Bound | None = None
    high: Bound | None = None
    step: Fraction | None = None
    """What every number is a multiple of."""
    format: str | None = None

    def admits(self, value: Json) -> bool:
        kind = type_of(value)
        if kind not in self.types or kind not in SCALARS:
            return kind in self.types
        if (kind, value) in self.never or (self.only is not None and (kind, value) not in self.only):
            return False
        return kind != "number" or (self.spans(value) and not (self.step and Fraction(value) % self.step))

    def spans(self, number: Fraction) -> bool:
        low, high = self.low, self.high
        return (low is None or number > low.value or (number == low.value and not low.open)) and (
            high is None or number < high.value or (number == high.value and not high.open)
        )

    def __and__(self, other: "Domain") -> "Domain":
        return Domain(
            self.types & other.types,
            other.only if self.only is None else self.only if other.only is None else self.only & other.only,
            self.never | other.never,
            max(filter(None, (self.low, other.low)), default=None),
            min(filter(None, (self.high, other.high)), key=lambda bound: (bound.value, not bound.open), default=None),
            _common_multiple(self.step, other.step),
            self.format or other.format,
        )._settled()

    def __or__(self, other: "Domain") -> "Domain":
        listed = [side.only for side in (self, other) if side.types & SCALARS]
        numeric = [side for side in (self, other) if "number" in side.types]
        formats = {side.format for side in (self, other) if "string" in side.types}
        lows, highs = [side.low for side in numeric], [side.high for side in numeric]
        steps = {side.step for side in numeric}
        return Domain(
            self.types | other.types,
            None if None in listed else frozenset(scalar for only in listed for scalar in only or ()),
            low=min(filter(None, lows)) if lows and all(lows) else None,
            high=max(filter(None, highs), key=lambda b: (b.value, not b.open)) if highs and all(highs) else None,
            step=steps.pop() if len(steps) == 1 else None,
            format=formats.pop() if len(formats) == 1 else None,
        )

    def numbers(self) -> Iterator[Fraction]:
        """A few of its numbers, round ones at a bound first, since that is where a person looks for a gap."""
        edge = self.low or self.high or Bound(Fraction(0), False)
        if self.admits(edge.value):
            yield edge.value
        for step in [self.step] if self.step else (Fraction(1, 10**n) for n in range(limits.NUMBER_DIGITS)):
            if self.low is None and self.high is not None:
                multiples = count(ceil(edge.value / step) - 1, -1)
            else:
                multiples = count(floor(edge.value / step) + 1)
            inside = takewhile(self.spans, (n * step for n in islice(multiples, len(self.never) + 2)))
            yield from filter(self.admits, inside)

    def _settled(self) -> "Domain":
        """Without the types of which no value is left."""
        if self.only is not None:
            only = frozenset(scalar for scalar in self.only if self.admits(scalar[1]))
            return Domain((self.types - SCALARS) | {kind for kind, _ in only}, only, format=self.format)
        spent = set()
        if "boolean" in self.types and not (self.admits(True) or self.admits(False)):
            spent.add("boolean")
        if "number" in self.types and not self._has_a_number():
            spent.add("number")
        return replace(self, types=self.types - spent) if spent else self

    def _has_a_number(self) -> bool:
        if self.low is None or self.high is None:
            return True
        if self.low.value >= self.high.value:
            return self.admits(self.low.value)
        return self.step is None or next(self.numbers(), None) is not None


ANY = Domain()
NOTHING = Domain(frozenset())
ABSENT = Domain(frozenset(["null"]))
PRESENT = Domain(TYPES - {"null"})


def of_type(*types: str) -> Domain:
    return Domain(frozenset(types))


def one_of(values: Iterable[Json]) -> Domain:
    typed = [(type_of(value), value) for value in values]
    return Domain(frozenset(kind for kind, _ in typed), frozenset(pair for pair in typed if pair[0] in SCALARS))


def none_of(kind: str, values: Iterable[Json]) -> Domain:
    return Domain(frozenset([kind]), never=frozenset((kind, value) for value in values))


def related(op: str, number: Fraction) -> Domain:
    """The numbers x for which `x op number` holds."""
    if op in ("==", "!="):
        return one_of([number]) if op == "==" else none_of("number", [number])
    bound = Bound(number, "=" not in op)
    return Domain(frozenset(["number"]), low=bound if ">" in op else None, high=bound if "<" in op else None)


def _common_multiple(one: Fraction | None, other: Fraction | None) -> Fraction | None:
    if one is None or other is None:
        return one or other
    return Fraction(lcm(one.numerator, other.numerator), gcd(one.denominator, other.denominator))
