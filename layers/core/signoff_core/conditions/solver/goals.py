"""What the search works on: terms confined to domains, joined by "all of" and "any of"."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from signoff_core.conditions import tree
from signoff_core.conditions.domains import Domain
from signoff_core.conditions.tree import Expr, Path

Variable: TypeAlias = tree.Field | tree.Fact | tree.Lookup


class Claim(NamedTuple):
    """That a condition evaluates, without failing, to this result."""

    expr: Expr
    result: bool
    unsure: frozenset[Path] = frozenset()
    """Fields that may hold something else when it is evaluated, so that the claim says nothing about them."""


class Term(Struct, frozen=True, cache_hash=True, dict=True):
    """A quantity that the input determines.

    value: a variable. sum: its parts, weighted. day, instant: where a variable lies in time.
    order: -1, 0 or 1 as one date lies to another. truth: a comparison that is not taken apart.
    """

    kind: Literal["value", "sum", "day", "instant", "order", "truth"]
    parts: tuple[Expr, ...]
    weights: tuple[Fraction, ...] = ()

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        return variables_of(self.parts)

    @cached_property
    def paths(self) -> frozenset[Path]:
        return frozenset[Path]().union(*map(tree.fields, self.parts))


State: TypeAlias = dict[Term, Domain]


@dataclass(frozen=True, eq=False, slots=True)
class Confine:
    term: Term
    domain: Domain


@dataclass(frozen=True, eq=False, slots=True)
class AllOf:
    parts: "tuple[Goal, ...]"


@dataclass(frozen=True, eq=False, slots=True)
class AnyOf:
    parts: "tuple[Goal, ...]"


Goal: TypeAlias = Confine | AllOf | AnyOf

ALWAYS = AllOf(())
NEVER = AnyOf(())


def all_of(*goals: Goal) -> Goal:
    parts = tuple(goal for goal in goals if goal is not ALWAYS)
    return NEVER if NEVER in parts else parts[0] if len(parts) == 1 else AllOf(parts) if parts else ALWAYS


def any_of(*goals: Goal) -> Goal:
    parts = tuple(goal for goal in goals if goal is not NEVER)
    return ALWAYS if ALWAYS in parts else parts[0] if len(parts) == 1 else AnyOf(parts) if parts else NEVER


def value_of(variable: Expr) -> Term:
    return Term("value", (variable,))


def variables_of(exprs: Iterable[Expr]) -> tuple[Variable, ...]:
    return tuple(dict.fromkeys(part for expr in exprs for part in tree.walk(expr) if isinstance(part, Variable)))


def overlaps(some: Iterable[Path], others: frozenset[Path]) -> bool:
    """Whether a field of one set is, holds or lies inside a field of the other."""
    return any(one[: len(other)] == other[: len(one)] for one in some for other in others)
