"""Arithmetic as a weighted sum, so that `amount * 2 > 100` and `amount <= 50` are seen to speak of one thing."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

from signoff_core.conditions import numbers, tree
from signoff_core.conditions.domains import ANY, Bound, Domain
from signoff_core.conditions.solver.goals import State, Term, Variable, value_of
from signoff_core.conditions.text import to_text
from signoff_core.conditions.tree import Expr

Sum: TypeAlias = dict[Expr | None, Fraction]
"""The weight of each part, and under None the constant."""


def as_sum(expr: Expr) -> Sum:
    """A product or quotient of unknowns stays whole, as one part. Raises `ArithmeticError`."""
    if isinstance(expr, tree.Const) and isinstance(expr.value, Decimal):
        return {None: Fraction(expr.value)}
    if not isinstance(expr, tree.Arithmetic):
        return {expr: Fraction(1)}
    left, right, zero = as_sum(expr.left), as_sum(expr.right), Fraction(0)
    if expr.op in "+-":
        return {part: numbers.OPERATIONS[expr.op](left.get(part, zero), right.get(part, zero)) for part in left | right}
    if expr.op == "*" and left.keys() == {None}:
        left, right = right, left
    if right.keys() == {None}:
        return {part: numbers.calculate(expr.op, weight, right[None]) for part, weight in left.items()}
    if expr.op == "*":
        expr = tree.Arithmetic("*", *sorted((expr.left, expr.right), key=to_text))
    return {expr: Fraction(1)}


def numeric_fields(expr: Expr) -> Iterator[Variable]:
    """The fields that must hold numbers for the arithmetic to succeed."""
    if isinstance(expr, tree.Arithmetic):
        yield from numeric_fields(expr.left)
        yield from numeric_fields(expr.right)
    elif isinstance(expr, Variable):
        yield expr


def reach_of(term: Term, state: State) -> Domain:
    """The numbers that a sum can come to, given the bounds of its parts."""
    lows: list[Bound | None] = []
    highs: list[Bound | None] = []
    for part, weight in zip(term.parts, term.weights, strict=True):
        ends = [end and Bound(end.value * weight, end.open) for end in _ends(state.get(value_of(part), _widest(part)))]
        lows.append(ends[weight < 0])
        highs.append(ends[weight > 0])
    return Domain(low=_total(lows), high=_total(highs))


def _widest(part: Expr) -> Domain:
    is_count = isinstance(part, tree.Function) and part.name == "count"
    return Domain(low=Bound(Fraction(0), False)) if is_count else ANY


def _ends(domain: Domain) -> tuple[Bound | None, Bound | None]:
    listed = [Fraction(value) for kind, value in domain.only or () if kind == "number"]
    return (Bound(min(listed), False), Bound(max(listed), False)) if listed else (domain.low, domain.high)


def _total(ends: list[Bound | None]) -> Bound | None:
    known = [end for end in ends if end is not None]
    if len(known) < len(ends):
        return None
    return Bound(sum((end.value for end in known), Fraction(0)), any(end.open for end in known))
